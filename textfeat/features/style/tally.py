"""Adding up, for each text, what was worked out once for each distinct token."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from textfeat.engine.compiled import Array, Floats, Ids, Offsets, kernel
from textfeat.engine.ragged import Ragged

Columns = dict[str, Array]


def totals(rows: Ragged, amounts: Array) -> Offsets:
    """`rows.sums(amounts)` in one pass, with no array as long as the corpus."""
    sums = np.empty(len(rows), np.int64)
    _add_up(rows.values, rows.offsets, amounts.astype(np.int64), sums)
    return sums


def histograms(rows: Ragged, kinds: Ragged, width: int) -> Array:
    """For each of `width` kinds, its count in each row. `kinds` lists those of each token."""
    found = rows.expand(kinds)
    counts = np.zeros((len(rows), width), np.int32)
    _count_kinds(found.values, found.offsets, counts)
    return counts.T


def numbered(names: Iterable[str | None], known: Sequence[str]) -> Ragged:
    """A row for each name: its place among the known ones, or nothing."""
    places: dict[str | None, int] = {name: place for place, name in enumerate(known)}
    return Ragged.of_singles(np.fromiter((places.get(name, -1) for name in names), np.int32))


def judged(ids: Ids, spellings: Ragged, rule: Callable[[str], int]) -> Ids:
    """What the rule says of each of these tokens, asking once about each distinct one."""
    verdicts = np.zeros(len(spellings), np.int32)
    verdicts[ids] = 1
    distinct = np.flatnonzero(verdicts)
    verdicts[distinct] = list(map(rule, spellings.take(distinct).strings()))
    return verdicts[ids]


def ratio(amounts: Array, wholes: Array) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(amounts / np.where(wholes > 0, wholes, np.nan))


@kernel
def _add_up(values: Ids, offsets: Offsets, amounts: Offsets, sums: Offsets) -> None:
    for row in range(len(sums)):
        total = 0
        for at in range(offsets[row], offsets[row + 1]):
            total += amounts[np.uint32(values[np.uint64(at)])]
        sums[row] = total


@kernel
def _count_kinds(kinds: Ids, offsets: Offsets, counts: Ids) -> None:
    for row in range(len(counts)):
        for at in range(offsets[row], offsets[row + 1]):
            counts[row, np.uint32(kinds[np.uint64(at)])] += 1
