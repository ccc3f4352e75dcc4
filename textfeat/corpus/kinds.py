"""From a table column's cells to its kind and its values."""

import logging
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textfeat.corpus.dates import is_date, read_dates
from textfeat.corpus.labels import fold_name
from textfeat.corpus.listing import listing
from textfeat.corpus.numbers import CellError, is_number, read_numbers
from textfeat.corpus.values import NUMERIC, Values, key_of, with_partners
from textfeat.errors import InputError
from textfeat.steps import Column

log = logging.getLogger(__name__)

_MISSING = frozenset(
    ["", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null"]
) | {"\\n", "н/д", "нет данных", "缺失"}
# These can be categories, but never numbers.
_NO_NUMBER = _MISSING | {"none", "nil", "missing", "unknown", "нет", "无", "未知"}
_BETWEEN_TAGS = "[|;,\n、，；]"
_SAMPLE = 500  # different cells, which tell the kind


def read_values(
    columns: Sequence[Column],
    cells_of: Callable[[str], list[str]],
    place: Callable[[int], str],
    typed: bool,
) -> Values:
    """`cells_of` gives a column by its name, and `place` words a row's position for a message.

    The columns come back with their kinds, and with what their cells showed of decimal marks and
    date orders, which settles the same doubts in later files.
    """
    named = [c._replace(kind=_kind(c, cells_of(c.name))) for c in columns]
    arrays, settled = {}, {}
    for key, column in with_partners(named).items():
        cells = [cell.strip() for cell in cells_of(column.name)]
        try:
            arrays[key], shown = _values(column, cells, typed)
        except CellError as error:
            cell, reason = error.args
            raise InputError(
                f"{place(cells.index(cell))}, column {column.name}: {listing([cell])!r} {reason}."
            ) from None
        settled[key] = column._replace(steps=tuple(dict.fromkeys([*column.steps, *shown])))
    log.info("Table columns: %s.", ", ".join(f"{c.name} ({c.kind})" for c in named))
    return Values(tuple(settled[key_of(column)] for column in named), arrays)


def _kind(column: Column, cells: list[str]) -> str:
    """What most cells are. So a slip among numbers is an error, and does not make categories."""
    if len(kinds := column.kinds) == 1:
        return kinds[0]
    filled = [cell for cell in dict.fromkeys(map(str.strip, cells)) if _is_value(cell)]
    sample = filled[:: len(filled) // _SAMPLE + 1]
    # Years alone are numbers, and among full dates they are dates.
    others = [cell for cell in sample if not is_number(cell)]
    suits = {
        "date": any(map(is_date, others)) and 2 * sum(map(is_date, sample)) > len(sample),
        "number": 2 * len(others) < len(sample) or not sample,
        "tags": 4 * sum("|" in cell or "\n" in cell for cell in sample) > len(sample),
        "category": True,
    }
    return next((kind for kind, fits in suits.items() if fits and kind in kinds), kinds[0])


def _is_value(cell: str) -> bool:
    return fold_name(cell) not in _NO_NUMBER


def _values(column: Column, cells: list[str], typed: bool) -> tuple[NDArray[Any], list[str]]:
    if column.kind == "words":
        return np.array(cells, object), []
    distinct = dict.fromkeys(cells)
    if column.kind in NUMERIC:
        filled = filter(_is_value, distinct)
        numbers, shown = (
            read_dates(filled, column)
            if column.kind == "date"
            else read_numbers(filled, column, typed)
        )
        return np.array([numbers.get(cell, np.nan) for cell in cells], float), shown
    if column.kind == "tags":
        between = "|".join(map(re.escape, column.arguments("separator"))) or _BETWEEN_TAGS
        names = {cell: join_tags(map(level, re.split(between, cell))) for cell in distinct}
    else:
        names = {cell: level(cell) for cell in distinct}
    return np.array([names[cell] for cell in cells], object), []


def level(cell: str) -> str:
    """One spelling of a category: no letter case, stray spaces or full stop, and 3 for 3.0."""
    name = fold_name(cell)
    return "" if name in _MISSING else re.sub(r"^(-?\d+)[.,]0$", r"\1", name.rstrip(".。") or name)


def join_tags(tags: Any) -> str:
    """A line for each, as no level holds a line break."""
    return "\n".join(sorted(set(filter(None, tags))))
