"""Dates as people and spreadsheets write them, as days since 1970."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from textfeat.corpus.numbers import CellError
from textfeat.steps import Column

_EPOCH = datetime(1970, 1, 1)
_SERIAL, _SERIAL_EPOCH = re.compile(r"\d{5}([.,]\d+)?"), datetime(1899, 12, 30)  # a spreadsheet's
_YEAR_LAST = re.compile(r"(\d\d?)(?:[/.]|-(?=\d\d?-\d{4}))(\d\d?)[-/.](\d{4}|\d\d)(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?!\d)(.*))?)?")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_NAMED_MONTH = re.compile(r"(?=.*[a-z]{3})(?:.*\d{4}|\d\d?-[a-z]+-\d\d$)")
_RUSSIAN_MONTHS = "янв фев мар апр ма[йя] июн июл авг сен окт ноя дек"
_ENGLISH_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_RESPELLINGS = [
    *zip(
        [rf"\b{m}[а-я]*\.?" for m in _RUSSIAN_MONTHS.split()], _ENGLISH_MONTHS.split(), strict=True
    ),
    (r"\s*г(?:ода|\.)?(?!\w)|\s*月$|\s*年$", ""),
    (r"\s*[年月]\s*", "-"),
    (r"\s*[日号]", " "),
]


def is_date(cell: str) -> bool:
    return any(_moment(_plain(cell), order) for order in ("dmy", "mdy"))


def read_dates(cells: Iterable[str], column: Column) -> tuple[dict[str, float], list[str]]:
    """Each cell's day, and as a step, the order of day and month that the cells showed.

    01/02/2024 is read as the column's other cells suggest, or else as its steps say.
    """
    readings, shown = {}, set[str]()
    for cell in cells:
        plain = _plain(cell)
        orders = ("dmy", "mdy") if _YEAR_LAST.fullmatch(plain) else ("",)
        readings[cell] = {order: at for order in orders if (at := _moment(plain, order))}
        if not readings[cell]:
            raise CellError(cell, "is not a date. Write it like 2024-12-31, or empty it")
        if len(readings[cell]) == 1:
            shown.update(filter(None, readings[cell]))
    known = shown or set(column.arguments("order"))
    days = {}
    for cell, own in readings.items():
        moments = {own[order] for order in known if order in own} or set(own.values())
        if len(moments) > 1:
            fix = f", or train with --with '{column.name}:order=dmy' or '{column.name}:order=mdy'"
            raise CellError(
                cell,
                f"may be {own['dmy']:%Y-%m-%d} or {own['mdy']:%Y-%m-%d}"
                f"{', and the column has both orders' if shown else ''}. "
                f"Write it in one of those ways{'' if shown else fix}",
            )
        days[cell] = (moments.pop() - _EPOCH) / timedelta(days=1)
    return days, [f"order={order}" for order in sorted(shown)]


def _plain(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell).lower()
    if not plain.isascii():
        for pattern, replacement in _RESPELLINGS:
            plain = re.sub(pattern, replacement, plain)
    return plain.strip()


def _moment(plain: str, order: str) -> datetime | None:
    """The time as the clock showed it, in whatever zone. A year or a month is its first day."""
    if _SERIAL.fullmatch(plain):
        return _SERIAL_EPOCH + timedelta(days=float(plain.replace(",", ".")))
    if match := _YEAR_LAST.fullmatch(plain):
        day, month = (match[1], match[2]) if order == "dmy" else (match[2], match[1])
        year = match[3] if match[3][2:] else datetime.strptime(match[3], "%y").year
        plain = f"{year}-{month:0>2}-{day:0>2}{match[4]}"
    elif match := _YEAR_FIRST.fullmatch(plain):
        plain = f"{match[1]}-{match[2] or 1:0>2}-{match[3] or 1:0>2}{match[4] or ''}"
    elif match := _MONTH_AND_YEAR.fullmatch(plain):
        plain = f"{match[2]}-{match[1]:0>2}-01"
    with suppress(ValueError):
        return datetime.fromisoformat(plain.upper()).replace(tzinfo=None)
    with suppress(ValueError, OverflowError):
        # dateutil would swap an impossible month with the day, so it gets only valid ones.
        if datetime.fromisoformat(plain[:10]) if match else _NAMED_MONTH.match(plain):
            from dateutil.parser import parse

            moment: datetime = parse(plain.upper(), default=_EPOCH, ignoretz=True)
            return moment
    return None
