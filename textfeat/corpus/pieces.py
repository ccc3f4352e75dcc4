"""What every format is opened as: a header at once, and its rows in pieces that are read later."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from textfeat.corpus.layout import Layout
from textfeat.corpus.limits import WHOLE
from textfeat.corpus.table import Table


class Piece(Protocol):
    """Whole rows of one input. It can be pickled, and read in another process."""

    @property
    def size(self) -> int: ...

    @property
    def carried(self) -> bool:
        """Whether it holds its rows, rather than knowing where they are."""

    def table(self) -> Table: ...


@dataclass(frozen=True)
class Source:
    """`top` has the name and the header, and need have no rows.

    `pieces` takes the columns that will be asked for. It gives at least one piece, and can be
    called again for another pass.
    """

    top: Table
    pieces: Callable[[Layout], Iterator[Piece]]
    files: tuple[Path, ...] = ()

    def tables(self) -> Iterator[Table]:
        """Every column, piece by piece."""
        every = {str(at): at for at in range(len(self.top.header))}
        for piece in self.pieces(Layout({}, [], [], every)):
            yield piece.table()


@dataclass(frozen=True)
class Held:
    """Rows that are in memory."""

    rows: Table
    size: int
    carried = True

    def table(self) -> Table:
        return self.rows


def held(table: Table, size: int) -> Source:
    """A table that had to be read whole."""
    return Source(table, lambda layout: cut_table(table, layout.columns, size))


def cut_table(table: Table, wanted: Sequence[int], size: int) -> Iterator[Held]:
    if size == WHOLE:
        yield Held(table, 0)
        return
    columns = {at: table.cells(at) for at in wanted}
    lengths = np.sum([list(map(len, cells)) for cells in columns.values()], axis=0)
    for rows, length in runs(lengths.tolist(), size):
        own = {at: cells[rows] for at, cells in columns.items()}
        yield Held(replace(table, cells=own.__getitem__), length)


def runs(lengths: Sequence[int], size: int) -> Iterator[tuple[slice, int]]:
    """Runs of items that fit in `size`, or stand alone, and their lengths. No items are one run."""
    start = total = 0
    for at, length in enumerate(lengths):
        if total and total + length > size:
            yield slice(start, at), total
            start, total = at, 0
        total += length
    yield slice(start, len(lengths)), total
