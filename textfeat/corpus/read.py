"""The one reader behind every command."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.columns import listing, pick_columns
from textfeat.corpus.corpus import Corpus
from textfeat.corpus.decoding import check_encoding
from textfeat.corpus.files import reading
from textfeat.corpus.formats import FORMATS
from textfeat.corpus.labels import merge_spellings
from textfeat.corpus.options import Options
from textfeat.corpus.sources import read_source
from textfeat.corpus.table import Table
from textfeat.corpus.where import parse_where, select_rows
from textfeat.errors import InputError, UsageError, unknown_name

log = logging.getLogger(__name__)

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


def read_corpus(
    source: Any,
    *,
    text: str | None = None,
    label: str | None = None,
    group: str | None = None,
    id: str | None = None,
    encoding: str | None = None,
    where: Sequence[str] = (),
    format: str | None = None,
    separator: str | None = None,
    quoted: bool | None = None,
    sheet: str | None = None,
) -> Corpus:
    """Read a file, a folder, "-" (standard input), several of these, or a pandas or Polars frame.

    `text`, `label`, `group` and `id` name columns, which are otherwise found by their usual names;
    "none" turns any of the last three off. `where` selects rows by "COLUMN=VALUE" or
    "COLUMN!=VALUE". The other options settle what a file leaves open: its `encoding`, its `format`
    (one of FORMATS), the `separator` of a CSV, whether its cells may be `quoted`, and a
    workbook's `sheet`.

    Raises InputError for input that cannot be used, and UsageError for a wrong option.
    """
    check_encoding(encoding)
    if format is not None and format not in FORMATS:
        raise unknown_name("--format", format, FORMATS)
    options = Options(
        text, label, group, id, encoding, format, _separator(separator), quoted, sheet
    )
    conditions = parse_where(where)

    name, tables, files = read_source(source, options)
    with reading(name, "a readable table"):
        corpus = _join([_as_corpus(table, options) for table in tables])
        corpus = replace(corpus, name=name, sources=tuple(files))
        if not corpus.texts:
            raise InputError(f"{name} holds no texts.")
        if conditions:
            corpus = corpus.take(select_rows(tables, conditions, name))
    _check_texts(corpus)
    return replace(
        corpus,
        labels=corpus.labels and merge_spellings(corpus.labels, "label", name),
        groups=corpus.groups and merge_spellings(corpus.groups, "group", name),
    )


def _separator(written: str | None) -> str | None:
    if written is None:
        return None
    mark = _SEPARATOR_NAMES.get(written.lower(), written)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise UsageError(f"--separator takes one ASCII character or 'tab', not {written!r}.")
    return mark


def _as_corpus(table: Table, options: Options) -> Corpus:
    """The chosen columns of one table. Ids stay empty where it has none."""
    picked = pick_columns(table, options)
    choice = ", ".join(f"{role} from {table.header[at]!r}" for role, at in picked.items())
    if table.headed:
        log.info("%s: %s.", table.name, choice)

    def names(role: str) -> list[str] | None:
        return table.names(picked[role]) if role in picked else None

    ids = list(map(str.strip, names("id") or []))
    return Corpus(table.cells(picked["text"]), ids, names("label"), names("group"))


def _join(parts: list[Corpus]) -> Corpus:
    """One corpus, in which a row without an id goes by its number."""

    def joined(field: str) -> list[str] | None:
        columns = [getattr(part, field) for part in parts]
        if not any(columns):
            return None
        cells: list[str] = []
        for part, column in zip(parts, columns, strict=True):
            cells += column or [""] * len(part)
        return cells

    texts, ids = joined("texts") or [], joined("ids")
    if ids is None:
        ids = [f"{row}" for row in range(1, len(texts) + 1)]
    elif not all(ids):
        ids = [cell or f"{row}" for row, cell in enumerate(ids, 1)]
    return Corpus(texts, ids, joined("labels"), joined("groups"))


def _check_texts(corpus: Corpus) -> None:
    limits.check_document(max(map(len, corpus.texts)), f"A text of {corpus.name}")
    if not all(corpus.texts) or any(map(str.isspace, corpus.texts)):
        rows = zip(corpus.ids, corpus.texts, strict=True)
        empty = [id for id, text in rows if not text.strip()]
        log.warning(
            "%s: %s empty text(s), id %s.", corpus.name, f"{len(empty):,}", listing(empty, 5)
        )
