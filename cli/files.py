"""A command's inputs and outputs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from textfeat.cli.config import SOURCE
from textfeat.cli.options import Given

from textfeat.errors import InputError, UsageError

if TYPE_CHECKING:
    from textfeat.corpus import Corpus
    from textfeat.features.space import Features


def check_outputs(
    outputs: Iterable[Path | None], inputs: Iterable[Path | None], tokens: Given | None = None
) -> None:
    """Before any work: each output can be written, and is neither an input nor another output."""
    from textfeat.store.atomic import check_output, is_stream

    sources, taken = files_read(inputs, tokens), set()
    for path in filter(None, outputs):
        check_output(path, sources)
        if path.resolve() in taken and not is_stream(path):
            raise UsageError(f"Two outputs are both named {path}. Name another file for one.")
        taken.add(path.resolve())


def files_read(inputs: Iterable[Path | None], tokens: Given | None) -> list[Path]:
    """The inputs, with the word lists and the file of options."""
    lists = [
        Path(path) for name, path in (tokens or {}).items() if name in ("stop_words", "user_dict")
    ]
    return [*filter(None, [*inputs, click.get_current_context().meta.get(SOURCE)]), *lists]


def read_texts(paths: Sequence[Path], reading: Given) -> "Corpus":
    from textfeat.corpus import read_corpus

    return read_corpus(text_sources(paths), **reading)


def text_sources(paths: Sequence[Path]) -> list[str]:
    from textfeat.store.archive import is_saved

    for path in filter(is_saved, paths):
        if path.exists():
            raise InputError(f"{path} is a feature or model file, and this needs the texts.")
        raise InputError(f"Cannot read {path}: there is no such file. An output is named with -o.")
    return [str(path) for path in paths]


def read_texts_or_features(
    paths: Sequence[Path], reading: Given, features: Given | None = None
) -> "Corpus | Features":
    """A corpus is read with the table columns that the `features` options name."""
    from textfeat.store.archive import is_saved
    from textfeat.store.saved import load_features

    if len(paths) == 1 and is_saved(paths[0]):
        return load_features(paths[0])
    return read_texts(paths, {"columns": (features or {}).get("columns")} | reading)


def reading_like(data: "Corpus | Features", reading: Given) -> Given:
    """The options that read another table as the training data was read."""
    from textfeat.corpus import Corpus

    return ({"columns": data.columns} if isinstance(data, Corpus) else data.reading) | reading
