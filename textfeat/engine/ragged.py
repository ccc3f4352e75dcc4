"""Rows of integers of unequal length: strings as code points, or texts as token ids."""

from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.threads import batches, in_threads

_BATCH = 2**19


def offsets_of(lengths: Array) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def string_offsets(strings: Sequence[Sized]) -> Offsets:
    return offsets_of(np.fromiter(map(len, strings), np.int64, len(strings)))


def code_points(text: str) -> Ids:
    return np.array([text]).view(np.int32)[: len(text)]


@dataclass(frozen=True, eq=False)
class Ragged:
    """Row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: Ids
    offsets: Offsets

    @classmethod
    def of_strings(cls, strings: Sequence[str]) -> "Ragged":
        return cls(code_points("".join(strings)), string_offsets(strings))

    @classmethod
    def of_singles(cls, values: Array) -> "Ragged":
        """A row for each value, empty where the value is negative."""
        present = values >= 0
        return cls(values[present].astype(np.int32), offsets_of(present))

    @classmethod
    def stack(cls, parts: Sequence["Ragged"]) -> "Ragged":
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: slice) -> "Ragged":
        offsets = self.offsets[rows.start : rows.stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    @property
    def lengths(self) -> Offsets:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def rows(self) -> Ids:
        """The row that each value is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def strings(self) -> list[str]:
        text = str(self.values.data, "utf-32-le", "surrogatepass")
        return [text[start:end] for start, end in pairwise(self.offsets.tolist())]

    def take(self, rows: Array) -> "Ragged":
        return Ragged(rows.astype(np.int32), np.arange(len(rows) + 1)).expand(self)

    def expand(self, table: "Ragged") -> "Ragged":
        """Replace each value by that row of the table."""
        parts = [self.offsets[b.start : b.stop + 1] for b in batches(self.offsets, _BATCH)]
        lengths = in_threads(lambda part: _lengths(self.values, part, table.offsets), parts)
        offsets = offsets_of(np.concatenate(lengths))
        values = np.empty(offsets[-1], np.int32)
        starts = offsets[string_offsets(lengths)[:-1]]

        def fill(index: int) -> None:
            rows = self.values[parts[index][0] : parts[index][-1]]
            _copy_rows(rows, table.values, table.offsets, values[starts[index] :])

        in_threads(fill, range(len(parts)))
        return Ragged(values, offsets)

    def rewrite(self, rule: Callable[[list[str]], Iterable[str]], where: Array) -> "Ragged":
        """These strings, with the flagged ones replaced by what the rule makes of them."""
        rows = where.nonzero()[0]
        if not len(rows):
            return self
        rewritten = Ragged.of_strings(list(rule(self.take(rows).strings())))
        order = np.arange(len(self))
        order[rows] = np.arange(len(self), len(self) + len(rows))
        return Ragged.stack([self, rewritten]).take(order)

    def sums(self, table: Array) -> Array:
        """For each row, the sum of the table's entries for its values."""
        return self.sums_of(table[self.values])

    def sums_of(self, amounts: Array) -> Offsets:
        """For each row, the sum of these whole amounts, one for each value."""
        return np.diff(offsets_of(amounts)[self.offsets])


@kernel
def _lengths(values: Ids, offsets: Offsets, table_offsets: Offsets) -> Offsets:
    lengths = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(lengths)):
        length = 0
        for value in values[offsets[row] : offsets[row + 1]]:
            length += table_offsets[np.uint32(value + 1)] - table_offsets[np.uint32(value)]
        lengths[row] = length
    return lengths


@kernel
def _copy_rows(rows: Ids, values: Ids, offsets: Offsets, out: Ids) -> None:
    filled = 0
    for row in rows:
        at, end = offsets[np.uint32(row)], offsets[np.uint32(row + 1)]
        while at < end:
            out[np.uint64(filled)] = values[np.uint64(at)]
            filled += 1
            at += 1
