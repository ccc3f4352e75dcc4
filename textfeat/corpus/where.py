"""Selecting rows with COLUMN=VALUE and COLUMN!=VALUE."""

import logging
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from textfeat.corpus.labels import fold_name
from textfeat.corpus.listing import listing
from textfeat.corpus.options import Condition
from textfeat.errors import InputError, UsageError

log = logging.getLogger(__name__)

_SHOWN = 10


class Search(NamedTuple):
    """Whether any row had a condition's value, and the first values that rows did have."""

    condition: Condition
    hit: bool
    found: list[str]

    def joined(self, other: "Search") -> "Search":
        found = list(dict.fromkeys(self.found + other.found))
        return Search(self.condition, self.hit or other.hit, found[: _SHOWN + 1])


def parse_where(where: str | Sequence[str]) -> list[Condition]:
    conditions = []
    for written in [where] if isinstance(where, str) else where:
        match = re.fullmatch(r"\s*(.+?)\s*(!=|=)=?(.*)", written, re.DOTALL)
        if match is None:
            raise UsageError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not {written!r}.")
        conditions.append(Condition(*match.groups()))
    return conditions


def select_rows(
    columns: Mapping[str, list[str]], positions: Mapping[str, int], conditions: Sequence[Condition]
) -> tuple[list[int], list[Search]]:
    """The rows that meet every condition, where several = on one column are alternatives."""
    wanted: dict[int, set[int]] = {}
    unwanted: set[int] = set()
    searches = []
    for condition in conditions:
        column, operator, value = condition
        cells, folded = columns[column], fold_name(value)
        distinct = dict.fromkeys(cells)
        same = {cell for cell in distinct if fold_name(cell) == folded}
        found = [listing([cell]) for cell in islice(filter(None, distinct), _SHOWN + 1)]
        searches.append(Search(condition, bool(same), found))
        rows = wanted.setdefault(positions[column], set()) if operator == "=" else unwanted
        rows.update(row for row, cell in enumerate(cells) if cell in same)
    return sorted(set(range(len(cells))).intersection(*wanted.values()) - unwanted), searches


def check_searches(searches: Sequence[Search], name: str, kept: int, rows: int) -> None:
    """A slip of the finger would otherwise lose an author, or keep one, unnoticed."""
    for (column, operator, value), hit, found in searches:
        if not hit:
            shown = listing(found[:_SHOWN]) + " and more" * (len(found) > _SHOWN)
            problem = f"{name}: no row has {column}={value} (found: {shown})."
            if operator == "=":
                raise InputError(f"{problem} Check --where.")
            log.warning("%s", problem)
    if not kept:
        raise InputError(f"{name}: no row meets every --where.")
    if searches:
        log.info("%s: --where keeps %s of %s rows.", name, f"{kept:,}", f"{rows:,}")
