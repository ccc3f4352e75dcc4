"""The readers behind every command: of a whole corpus, and of one in batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from textfeat.corpus.corpus import Corpus
from textfeat.corpus.labels import first_spellings
from textfeat.corpus.limits import WHOLE
from textfeat.corpus.partition import join_parts, split_corpus
from textfeat.corpus.parts import Part
from textfeat.corpus.tallies import Naming, Tally
from textfeat.steps import Columns


def read_corpus(
    source: Any,
    *,
    text: str | Sequence[str] | None = None,
    label: str | None = None,
    group: str | None = None,
    id: str | None = None,
    columns: Columns = None,
    profile: str | None = None,
    encoding: str | None = None,
    where: Sequence[str] = (),
    format: str | None = None,
    separator: str | None = None,
    quoted: bool | None = None,
    sheet: str | None = None,
) -> Corpus:
    """Read a file, a folder, "-" (standard input), several of these, a frame or a list of dicts.

    `text`, `label`, `group` and `id` name columns, which are otherwise found by their usual names;
    "none" turns any of the last three off, and several `text` columns are joined. `columns` are
    further ones to use as features: ["Age", "Town:category"], or {"Age": ["log", "bins=5"]}.
    `where` selects rows by "COLUMN=VALUE" or "COLUMN!=VALUE", and `profile` pools those that share
    a value of that column.

    The other options settle what a file leaves open: its `encoding`, its `format` (one of
    FORMATS), the `separator` of a CSV, whether its cells may be `quoted`, and a workbook's `sheet`.

    Raises InputError for input that cannot be used, and UsageError for a wrong option.
    """
    roles = {"text": text, "label": label, "group": group, "id": id, "columns": columns}
    rows = {"where": where, "profile": profile, "sheet": sheet}
    form = {"encoding": encoding, "format": format, "separator": separator, "quoted": quoted}
    return join_parts(split_corpus(source, WHOLE, **roles, **rows, **form))


def read_batches(source: Any, size: int = 2**22, **reading: Any) -> Iterator[Corpus]:
    """A corpus in runs of rows, from about `size` bytes of input each, without holding it all.

    Takes what `read_corpus` takes, and gives the same texts and ids. Errors come when their rows
    are reached, and warnings with the last batch. A label or group keeps the spelling that is
    commonest in the first batch that has it.
    """
    return _batches(split_corpus(source, size, **reading))


def _batches(parts: Iterable[Part]) -> Iterator[Corpus]:
    total, known = Tally(""), defaultdict[str, dict[str, str]](dict)
    files: tuple[Path, ...] = ()
    for part, following in pairwise(chain(parts, [None])):
        assert part
        batch = part.read()
        spellings = batch.tally.spellings.items()
        changes = {role: first_spellings(counts, known[role]) for role, counts in spellings}
        naming, files = Naming(total.rows, changes), files + part.sources
        total.name = part.name
        total.add(batch.tally)
        if following is None:  # Before the last batch, so a small input fails before any output.
            total.conclude()
        if batch.texts:
            yield Corpus(batch.texts, *naming(batch.cells), part.name, files)
