"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from textfeat.steps import Column

_SPACING = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_CURRENCY = re.compile(r"\s*[$€£¥₽₹元]\s*")
_NUMBER = re.compile(r"([+-]?) ?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)? ?(%?)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3})*?([.,])\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_OTHER_MARK = {".": ",", ",": "."}
_LARGEST = 1e100  # Its square, and its product with another, are still finite.


class CellError(ValueError):
    """Has a cell that cannot be read, and the rest of a sentence that says why."""


def is_number(cell: str) -> bool:
    match = _matched(cell)
    return bool(match and _marks(match[2]) is not None)


def read_numbers(
    cells: Iterable[str], column: Column, typed: bool
) -> tuple[dict[str, float], list[str]]:
    """Each cell's number, and as steps, what the cells showed their points and commas to mean.

    1,234 is read as the column's other cells suggest, or else as its steps say. In a `typed`
    table, a point is a decimal point unless they say otherwise.
    """
    matches, shown = {}, set[tuple[str, str]]()
    for cell in cells:
        match = _matched(cell)
        if not match or (marks := _marks(match[2])) is None:
            raise CellError(
                cell, f"is not a number. Correct or empty it, or use --with {column.name}:category"
            )
        matches[cell] = match
        if not _EITHER_WAY.fullmatch(match[2]) or match[3]:
            shown.update(marks.items())
    numbers, used = {}, set(shown)
    for cell, match in matches.items():
        marks = _marks(match[2]) or {}
        if (either := _EITHER_WAY.fullmatch(match[2])) and not match[3]:
            marks = {either[1]: _meaning(either[1], cell, shown, column, typed)}
            used.update(marks.items())
        digits = match[2].translate({ord(m): "." * (r == "decimal") for m, r in marks.items()})
        numbers[cell] = float(match[1] + digits + (match[3] or "")) / (100 if match[4] else 1)
        if not math.fabs(numbers[cell]) <= _LARGEST:
            raise CellError(cell, "is too large a number. Correct or empty it")
    return numbers, sorted(f"{role}={mark}" for mark, role in used)


def _matched(cell: str) -> re.Match[str] | None:
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    plain = _SPACING.sub("", _CURRENCY.sub("", plain))
    if plain[:1] + plain[-1:] == "()":  # as accountants write a loss
        plain = f"-{plain[1:-1]}"
    return _NUMBER.fullmatch(plain)


def _marks(digits: str) -> dict[str, str] | None:
    """What each mark in these digits is, if they are a number at all."""
    marks = [mark for mark in digits if mark in ".,"]
    if len(marks) < 2:
        return dict.fromkeys(marks, "decimal")
    has_fraction = marks[-1] != marks[0]
    whole = digits.rpartition(marks[-1])[0] if has_fraction else digits
    if not _GROUPED.fullmatch(whole) or _OTHER_MARK[marks[0]] in whole:
        return None
    return {marks[0]: "thousands"} | ({marks[-1]: "decimal"} if has_fraction else {})


def _meaning(mark: str, cell: str, shown: set[tuple[str, str]], column: Column, typed: bool) -> str:
    opposite = {"decimal": "thousands", "thousands": "decimal"}
    for roles in (
        {role for other, role in shown if other == mark},
        {opposite[role] for other, role in shown if other != mark},
        {role for role in opposite if mark in column.arguments(role)},
        {"decimal"} if typed and mark == "." else set(),
    ):
        if len(roles) == 1:
            return roles.pop()
    raise CellError(
        cell,
        f"may have a decimal mark or a thousands separator. Write it as {cell.replace(mark, '')} "
        f"or {cell}0, or train with --with '{column.name}:decimal={mark}' or "
        f"'{column.name}:thousands={mark}'",
    )
