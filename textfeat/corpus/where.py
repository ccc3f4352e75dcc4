"""Selecting rows with COLUMN=VALUE and COLUMN!=VALUE."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

from textfeat.corpus.columns import find_column, listing
from textfeat.corpus.labels import fold_name
from textfeat.corpus.table import Table
from textfeat.errors import InputError, UsageError

log = logging.getLogger(__name__)


class Condition(NamedTuple):
    column: str
    operator: str
    value: str


def parse_where(where: str | Sequence[str]) -> list[Condition]:
    conditions = []
    for written in [where] if isinstance(where, str) else where:
        match = re.fullmatch(r"\s*(.+?)\s*(!=|=)=?(.*)", written, re.DOTALL)
        if match is None:
            raise UsageError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not {written!r}.")
        conditions.append(Condition(*match.groups()))
    return conditions


def select_rows(tables: list[Table], conditions: list[Condition], name: str) -> list[int]:
    """The rows that meet every condition, where several = on one column are alternatives."""
    wanted: dict[int, set[int]] = {}
    unwanted: set[int] = set()
    for column, operator, value in conditions:
        positions = [find_column(table, column, "--where") for table in tables]
        cells = [cell for t, at in zip(tables, positions, strict=True) for cell in t.names(at)]
        distinct = dict.fromkeys(cells)
        same = {cell for cell in distinct if fold_name(cell) == fold_name(value)}
        if not same:
            # A slip of the finger would otherwise lose an author, or keep one, unnoticed.
            problem = f"{name}: no row has {column}={value} (found: {listing(distinct, 10)})."
            if operator == "=":
                raise InputError(f"{problem} Check --where.")
            log.warning("%s", problem)
        rows = wanted.setdefault(positions[0], set()) if operator == "=" else unwanted
        rows.update(row for row, cell in enumerate(cells) if cell in same)
    kept = sorted(set(range(len(cells))).intersection(*wanted.values()) - unwanted)
    if not kept:
        raise InputError(f"{name}: no row meets every --where.")
    log.info("%s: --where keeps %s of %s rows.", name, f"{len(kept):,}", f"{len(cells):,}")
    return kept
