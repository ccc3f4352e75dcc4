"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from textfeat.corpus.columns import fold, listing, roles_named
from textfeat.corpus.options import Options
from textfeat.corpus.table import Table, as_text
from textfeat.errors import InputError

_SPACE = re.compile(r"[\s\ufeff]*")


def read_json(text: str, name: str, options: Options, *, lines: bool) -> Table:
    """Read one JSON value or a run of them, so that either ending may hold either layout."""
    values = list(_values(text, name))
    whole = len(values) == 1 and not (lines and _has_text(values[0], options))
    records = _records(values[0], name, options) if whole else values
    rows = []
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict | str):
            raise InputError(f'{name}, record {number}: expected an object like {{"text": "..."}}.')
        rows.append(dict(_fields(record)) if isinstance(record, dict) else {"text": record})
    # "Text" in one record and "text" in the next are one column, unless a record has both.
    columns: dict[str, list[str]] = {}
    for key in dict.fromkeys(key for row in rows for key in row):
        twins = columns.setdefault(fold(key), [])
        if twins and any(key in row and twins[0] in row for row in rows):
            twins = columns.setdefault(f" {key}", [])
        twins.append(key)
    spellings = list(columns.values())

    def cells(column: int) -> list[str]:
        keys = spellings[column]
        return [as_text(next((row[key] for key in keys if key in row), None)) for row in rows]

    return Table(name, [keys[0].strip() for keys in spellings], cells)


def _values(text: str, name: str) -> Iterator[Any]:
    # Decimals stay as they were written, so that an id such as 1.10 is not rounded.
    decoder = json.JSONDecoder(strict=False, parse_float=_number)
    position = 0
    while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InputError(f"{name}, line {error.lineno}: broken JSON ({error.msg}).") from None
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
