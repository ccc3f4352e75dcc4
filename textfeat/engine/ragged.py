"""Rows of integers of unequal length: strings as code points, or texts as token ids."""

from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.threads import batches, in_threads

_BATCH = 2**19


def offsets_of(lengths: Array) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def string_offsets(strings: Sequence[Sized]) -> Offsets:
    return np.fromiter(accumulate(map(len, strings), initial=0), np.int64, len(strings) + 1)


def code_points(text: str) -> Ids:
    return np.array([text]).view(np.int32)[: len(text)]


def text_of(codes: Ids) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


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
        values = [part.values for part in parts]
        starts = accumulate(map(len, values))
        later = (part.offsets[1:] + start for part, start in zip(parts[1:], starts, strict=False))
        return cls(np.concatenate(values), np.concatenate([parts[0].offsets, *later]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: slice) -> "Ragged":
        offsets = self.offsets[rows.start : rows.stop + 1]
        if len(offsets) == len(self.offsets) and not offsets[0] and offsets[-1] == len(self.values):
            return self
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    @property
    def lengths(self) -> Offsets:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def rows(self) -> Ids:
        """The row that each value is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def strings(self) -> list[str]:
        text = text_of(self.values)
        return [text[start:end] for start, end in pairwise(self.offsets.tolist())]

    def take(self, rows: Array) -> "Ragged":
        return self._gathered(np.ascontiguousarray(rows, np.int32), np.arange(len(rows) + 1))

    def expand(self, table: "Ragged") -> "Ragged":
        """Replace each value by that row of the table."""
        return table._gathered(self.values, self.offsets)

    def _gathered(self, rows: Ids, groups: Offsets) -> "Ragged":
        """These rows, with those of each group joined into one."""
        offsets = np.empty(len(groups), np.int64)
        values = np.empty(_measure(rows, groups, self.offsets, offsets), np.int32)

        def copy(part: slice) -> None:
            own, out = groups[part.start : part.stop + 1], values[offsets[part.start] :]
            _copy_rows(rows, own, self.values, self.offsets, out)

        if len(values) > _BATCH:
            in_threads(copy, batches(offsets, _BATCH))
        else:
            copy(slice(0, len(groups)))
        return Ragged(values, offsets)

    def rewrite(self, rule: Callable[[list[str]], Iterable[str]], where: Array) -> "Ragged":
        """These strings, with the flagged ones replaced by what the rule makes of them."""
        return self.revise(lambda own: Ragged.of_strings(list(rule(own.strings()))), where)

    def revise(self, rule: Callable[["Ragged"], "Ragged"], where: Array) -> "Ragged":
        """The same by a rule that takes and gives rows."""
        rows = where.nonzero()[0]
        if not len(rows):
            return self
        if len(rows) == len(self):
            return rule(self)
        order = np.arange(len(self), dtype=np.int32)
        order[rows] = np.arange(len(self), len(self) + len(rows))
        return Ragged.stack([self, rule(self.take(rows))]).take(order)

    def sums(self, table: Array) -> Array:
        """For each row, the sum of the table's entries for its values."""
        return self.sums_of(table[self.values])

    def sums_of(self, amounts: Array) -> Offsets:
        """For each row, the sum of these whole amounts, one for each value."""
        return np.diff(offsets_of(amounts)[self.offsets])


@kernel
def _measure(rows: Ids, groups: Offsets, offsets: Offsets, out: Offsets) -> int:
    total = out[0] = 0
    for group in range(len(groups) - 1):
        for at in range(groups[group], groups[group + 1]):
            row = rows[np.uint64(at)]
            total += offsets[np.uint32(row + 1)] - offsets[np.uint32(row)]
        out[group + 1] = total
    return total


@kernel
def _copy_rows(rows: Ids, groups: Offsets, values: Ids, offsets: Offsets, out: Ids) -> None:
    filled = 0
    for place in range(groups[0], groups[-1]):
        row = rows[np.uint64(place)]
        at, end = offsets[np.uint32(row)], offsets[np.uint32(row + 1)]
        while at < end:
            out[np.uint64(filled)] = values[np.uint64(at)]
            filled += 1
            at += 1
