"""The one reader behind every command."""

from collections.abc import Sequence
from typing import Any

from textfeat.corpus.corpus import Corpus
from textfeat.corpus.limits import WHOLE
from textfeat.corpus.parts import join_parts, split_corpus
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
