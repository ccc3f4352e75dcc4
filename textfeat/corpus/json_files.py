"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice, permutations
from typing import Any

from textfeat.corpus.columns import fold, roles_named
from textfeat.corpus.listing import listing
from textfeat.corpus.options import Options
from textfeat.corpus.pieces import Source, held
from textfeat.corpus.table import Table, as_text
from textfeat.corpus.text_files import Chunk, LongRowError, Text, TextRows
from textfeat.errors import InputError

_SPACE = re.compile(r"[\s\ufeff]*")
_Row = dict[str, Any]


class _UnfinishedError(InputError):
    """The text ends within a value."""


@dataclass(frozen=True)
class JsonLines(TextRows):
    spellings: list[list[str]]  # each column's keys

    def table(self) -> Table:
        name = self.chunk.name
        return _table(list(_rows(_values_of(self.chunk), name)), self.spellings, name)


def open_json(text: Text, options: Options, size: int, *, lines: bool) -> Source:
    """Read one JSON value or a run of them, so that either ending may hold either layout."""
    name = text.name
    with suppress(_UnfinishedError):
        if source := _open_lines(text, size):
            return source
    values = list(_values(text.read().decode(), lambda line: f"{name}, line {line}"))
    whole = len(values) == 1 and not (lines and _has_text(values[0], options))
    rows = list(_rows(_records(values[0], name, options) if whole else values, name))
    return held(_table(rows, _spellings(rows), name), size)


def _open_lines(text: Text, size: int) -> Source | None:
    """For several chunks of records. A first pass finds the columns, as any record may add one."""
    try:
        if len(list(islice(text.chunks(size), 2))) < 2:
            return None
    except LongRowError:  # One value on one line may hold many rows.
        return None
    values = _streamed(text.chunks(size))
    first = list(islice(values, 2))
    if len(first) < 2:
        return None
    spellings = _spellings(_rows(chain(first, values), text.name))

    def pieces(_: object) -> Iterator[JsonLines]:
        return (JsonLines(chunk, spellings) for chunk in text.chunks(size))

    return Source(_table([], spellings, text.name), pieces)


def _rows(records: Iterable[Any], name: str) -> Iterator[_Row]:
    for number, record in enumerate(records, 1):
        if isinstance(record, dict):
            yield dict(_fields(record)) if dict in map(type, record.values()) else record
        elif isinstance(record, str):
            yield {"text": record}
        else:
            raise InputError(f'{name}, record {number}: expected an object like {{"text": "..."}}.')


def _spellings(rows: Iterable[_Row]) -> list[list[str]]:
    """`Text` in one record and `text` in the next are one column, unless a record has both."""
    folded: dict[str, str] = {}
    together: set[tuple[str, ...]] = set()
    for keys, _ in groupby(map(tuple, rows)):
        alike: dict[str, list[str]] = {}
        for key in keys:
            if key not in folded:
                folded[key] = fold(key)
            alike.setdefault(folded[key], []).append(key)
        together.update(pair for twins in alike.values() for pair in permutations(twins, 2))
    columns: dict[str, list[str]] = {}
    for key, plain in folded.items():
        twins = columns.setdefault(plain, [])
        if twins and (key, twins[0]) in together:
            twins = columns.setdefault(f" {key}", [])
        twins.append(key)
    return list(columns.values())


def _table(rows: list[_Row], spellings: list[list[str]], name: str) -> Table:
    def cells(column: int) -> list[str]:
        keys = spellings[column]
        if len(keys) == 1:
            return [as_text(row.get(keys[0])) for row in rows]
        return [as_text(next((row[key] for key in keys if key in row), None)) for row in rows]

    return Table(name, [keys[0].strip() for keys in spellings], cells)


def _streamed(chunks: Iterator[Chunk]) -> Iterator[Any]:
    for chunk in chunks:
        try:
            yield from _values_of(chunk)
        except _UnfinishedError as error:
            if next(chunks, None):
                raise
            raise InputError(error) from None  # The file was cut off: reading it whole is no use.


def _values_of(chunk: Chunk) -> Iterator[Any]:
    return _values(chunk.read().decode(), chunk.place)


def _values(text: str, place: Callable[[int], str]) -> Iterator[Any]:
    # Decimals stay as they were written, so that an id such as 1.10 is not rounded.
    decoder = json.JSONDecoder(strict=False, parse_float=_number)
    position = 0
    while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            unfinished = error.pos == len(text) or error.msg.startswith("Unterminated")
            kind = _UnfinishedError if unfinished else InputError
            raise kind(f"{place(error.lineno)}: broken JSON ({error.msg}).") from None
        yield value


def _number(written: str) -> str:
    return written.removesuffix(".0")


def _has_text(value: Any, options: Options) -> bool:
    return isinstance(value, dict) and "text" in roles_named(value, options)


def _records(value: Any, name: str, options: Options) -> list[Any]:
    """The records of a list, of an object of columns, or of an object that wraps a list."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if value.keys() >= {"columns", "data"}:
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    lists = [
        key for key, part in value.items() if isinstance(part, list) and dict in map(type, part[:1])
    ]
    if len(lists) > 1:
        raise InputError(f"{name} holds several lists of records ({listing(lists)}). Keep one.")
    if lists:
        return list(value[lists[0]])
    if all(isinstance(part, list) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if all(isinstance(part, dict) for part in parts):
        if not _has_text(value, options):
            return parts
        rows = dict.fromkeys(row for part in parts for row in part)
        return [{key: part.get(row) for key, part in value.items()} for row in rows]
    return [value]


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects become columns such as user.name."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
