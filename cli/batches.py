"""Input for the commands that treat each text alone, and so need not hold them all."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from textfeat.cli.files import text_sources
from textfeat.cli.options import Given

if TYPE_CHECKING:
    from textfeat.corpus import Corpus

_THREAD_BYTES = 2**21
_FEWEST_THREADS = 2


def batch_size() -> int:
    """Enough to keep every thread busy."""
    from textfeat.engine.threads import thread_count

    return _THREAD_BYTES * max(thread_count(), _FEWEST_THREADS)


def read_in_batches(paths: Sequence[Path], reading: Given) -> Iterator["Corpus"]:
    from textfeat.corpus import read_batches

    # Spellings of labels and groups would pile up unused. A profile must have one label, though.
    unused = {} if reading.get("profile") else {"label": "none", "group": "none"}
    return read_batches(text_sources(paths), batch_size(), **unused | reading)
