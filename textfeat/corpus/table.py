"""Named columns of text cells: what every format is read into."""

import datetime
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from textfeat.corpus.formulas import unescape


@dataclass(frozen=True)
class Table:
    """`cells(i)` gives column i. It is a function so that unused columns cost nothing.

    `escaped` says that cells may carry the formula escape, and `headed` that the user wrote the
    header, which we make up for a folder. In a `typed` table, numbers were numbers and not text.
    `encodings` were detected, file by file, by a reader that may run where nothing is printed.
    """

    name: str
    header: list[str]
    cells: Callable[[int], list[str]]
    escaped: bool = False
    headed: bool = True
    typed: bool = False
    encodings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def made_up(cls, name: str, columns: dict[str, list[str]]) -> "Table":
        """Of columns that we named."""
        return cls(name, list(columns), list(columns.values()).__getitem__, headed=False)

    def names(self, column: int) -> list[str]:
        """A column of ids, labels or the like, without the formula escape."""
        cells = self.cells(column)
        if self.escaped and "'" in "".join(cells):
            return list(map(unescape, cells))
        return cells

    def without_empty_rows(self) -> "Table":
        """In a grid, a row with nothing in any column is layout rather than data."""
        cells = cache(self.cells)
        if all(map(str.strip, cells(0))):
            return replace(self, cells=cells)
        empty: Sequence[int] = range(len(cells(0)))
        for column in range(len(self.header)):
            empty = [row for row in empty if not cells(column)[row].strip()]
        dropped = set(empty)
        return replace(
            self, cells=lambda i: [cell for row, cell in enumerate(cells(i)) if row not in dropped]
        )


def as_text(value: object) -> str:
    """A typed value as a CSV would show it: 1984 rather than 1984.0, and nothing for a gap."""
    match value:
        case str():
            return value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bytes():
            return as_text(value.decode())
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
        case list() | tuple():
            return "\n".join(map(as_text, value))
    return str(value)
