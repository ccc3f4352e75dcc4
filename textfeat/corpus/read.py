"""The one reader behind every command."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.columns import find_column, fold, listing, pick_columns
from textfeat.corpus.corpus import Corpus
from textfeat.corpus.decoding import check_encoding
from textfeat.corpus.files import reading
from textfeat.corpus.formats import FORMATS
from textfeat.corpus.kinds import read_values
from textfeat.corpus.labels import merge_spellings
from textfeat.corpus.options import Options
from textfeat.corpus.profiles import profiles
from textfeat.corpus.sources import read_source
from textfeat.corpus.table import Table
from textfeat.corpus.values import Values, with_partners, with_table
from textfeat.corpus.where import parse_where, select_rows
from textfeat.errors import InputError, UsageError, unknown_name
from textfeat.steps import Column, Columns, parse_columns

log = logging.getLogger(__name__)

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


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
    check_encoding(encoding)
    if format is not None and format not in FORMATS:
        raise unknown_name("--format", format, FORMATS)
    texts, named = [text] if isinstance(text, str) else list(text or ()), parse_columns(columns)
    if len(set(map(fold, texts))) < len(texts):
        raise UsageError(f"--text names one column twice: {listing(texts)}.")
    first = texts[0] if texts else None
    options = Options(
        first, label, group, id, encoding, format, _separator(separator), quoted, sheet
    )
    conditions = parse_where(where)

    name, tables, files = read_source(source, options)
    with reading(name, "a readable table"):
        corpus = _join([_as_corpus(table, options, texts[1:], named) for table in tables])
        corpus = replace(corpus, name=name, sources=tuple(files))
        if not corpus.texts:
            raise InputError(f"{name} holds no texts.")
        rows = select_rows(tables, conditions, name) if conditions else range(len(corpus))
        corpus = corpus.take(rows) if conditions else corpus

        def cells_of(column: str, option: str = "--with") -> list[str]:
            cells = [c for t in tables for c in t.names(find_column(t, column, option))]
            return [cells[row] for row in rows]

        def place(at: int) -> str:
            row, id = f"{rows[at] + 1}", corpus.ids[at]
            return f"{name}, data row {row}" + (f" (id {listing([id])})" if id != row else "")

        if named or texts[1:]:
            typed = all(table.typed for table in tables)
            values = read_values(named, cells_of, place, typed) if named else Values()
            values = values.with_texts({each: cells_of(each, "--text") for each in texts})
            corpus = replace(corpus, texts=with_table(corpus.texts, values))
        keys = merge_spellings(cells_of(profile, "--profile"), "profile", name) if profile else []
    corpus = replace(
        corpus,
        labels=corpus.labels and merge_spellings(corpus.labels, "label", name),
        groups=corpus.groups and merge_spellings(corpus.groups, "group", name),
    )
    if profile:
        corpus = profiles(corpus, keys, profile)
        log.info("%s: --profile pools %s rows into %s.", name, f"{len(keys):,}", f"{len(corpus):,}")
    _check_texts(corpus)
    return corpus


def _separator(written: str | None) -> str | None:
    if written is None:
        return None
    mark = _SEPARATOR_NAMES.get(written.lower(), written)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise UsageError(f"--separator takes one ASCII character or 'tab', not {written!r}.")
    return mark


def _as_corpus(
    table: Table, options: Options, more_texts: list[str], columns: Sequence[Column]
) -> Corpus:
    """The chosen columns of one table. Ids stay empty where it has none."""
    further = [find_column(table, name, "--text") for name in more_texts]
    used = [find_column(table, c.name, "--with") for c in with_partners(columns).values()]
    picked = pick_columns(table, options, further + used)
    if picked.get("label") in further + used:
        raise UsageError(
            f"{table.header[picked['label']]} is the label, so it cannot also be a feature. "
            "Leave it out of --text and --with."
        )
    shown = {role: repr(table.header[at]) for role, at in picked.items()}
    shown["text"] += "".join(f" and {table.header[at]!r}" for at in further)
    choice = ", ".join(f"{role} from {header}" for role, header in shown.items())
    if table.headed:
        log.info("%s: %s.", table.name, choice)

    def names(role: str) -> list[str] | None:
        return table.names(picked[role]) if role in picked else None

    ids = list(map(str.strip, names("id") or []))
    texts = table.cells(picked["text"])
    if further:
        parts = zip(texts, *map(table.cells, further), strict=True)
        texts = ["\n\n".join(filter(str.strip, own)) for own in parts]
    return Corpus(texts, ids, names("label"), names("group"))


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
