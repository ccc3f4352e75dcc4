"""N-grams as a tree of integers: each is its prefix and one more token."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.engine.renumbering import shifted
from textfeat.errors import InputError

MOST_COLUMNS = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Trie:
    """Each order's n-grams are numbered in sorted order; the 1-grams are the roots.

    `levels[k]` has a row for each (k+1)-gram: the sorted tokens that extend it. A value's index
    is the number of that (k+2)-gram. So no key outgrows 32 bits, however long the n-grams are.
    """

    levels: tuple[Ragged, ...]
    columns: tuple[Ids, ...]  # for each order, each n-gram's column, or -1

    @cached_property
    def width(self) -> int:
        return max(int(columns.max(initial=-1)) for columns in self.columns) + 1

    def by_column(self, by_order: Sequence[Array]) -> Array:
        """One value for each column, from one for each n-gram of each order."""
        values = np.zeros(self.width + 1, by_order[0].dtype)
        for columns, of_order in zip(self.columns, by_order, strict=True):
            values[columns] = of_order
        return values[:-1]

    @cached_property
    def orders(self) -> Array:
        return self.by_column([np.full(len(c), n, np.int8) for n, c in enumerate(self.columns, 1)])

    def root_offsets(self) -> Offsets:
        """Where each root would start in a list of all n-grams, each after its prefix."""
        total = firsts = np.arange(len(self.columns[0]) + 1)
        for level in self.levels:
            firsts = level.offsets[firsts]
            total = total + firsts
        return total

    def branch(self, roots: slice) -> "Trie":
        """The n-grams that start with these roots. Their columns are a run, numbered from 0."""
        levels, columns = [], [self.columns[0][roots]]
        for level, of_order in zip(self.levels, self.columns[1:], strict=True):
            levels.append(level[roots])
            roots = slice(level.offsets[roots.start], level.offsets[roots.stop])
            columns.append(of_order[roots])
        first = min(int(own.view(np.uint32).min(initial=MOST_COLUMNS)) for own in columns)
        return Trie(tuple(levels), tuple(shifted(own, -first) for own in columns))

    def paths(self, first_root: int, shift: int) -> Ragged:
        """Each column's root, counted from `first_root`, then its other tokens plus `shift`."""
        offsets = offsets_of(self.orders)
        values = np.zeros(offsets[-1], np.int32)
        parents = [level.rows for level in self.levels]
        for depth, columns in enumerate(self.columns):
            ngrams: Array = np.flatnonzero(columns >= 0)
            starts = offsets[columns[ngrams]]
            for step in reversed(range(depth)):
                values[starts + step + 1] = self.levels[step].values[ngrams] + shift
                ngrams = parents[step][ngrams]
            values[starts] = ngrams + first_root
        return Ragged(values, offsets)


def columns_in_order(levels: Sequence[Ragged], roots: int, lowest: int) -> tuple[Ids, ...]:
    """Columns for the n-grams from order `lowest` up, each after its prefix."""
    check_width(roots + sum(len(level.values) for level in levels))
    # An n-gram's column is the number of columns in the subtrees to its left.
    spans = [np.ones(len(levels[-1].values) if levels else roots, np.int32)]
    for order in range(len(levels), 0, -1):
        spans.insert(0, _spans(levels[order - 1].offsets, spans[0], int(order >= lowest)))
    columns = [np.cumsum(spans[0], dtype=np.int32) - spans[0]]
    for order, level in enumerate(levels, 1):
        _place(level.offsets, columns[-1], int(order >= lowest), spans[order])
        columns.append(spans[order])
    for unused in columns[: lowest - 1]:
        unused[:] = -1
    return tuple(columns)


def check_width(ngrams: int) -> None:
    if ngrams > MOST_COLUMNS:
        raise InputError(
            f"{ngrams:,} n-grams are over the limit of {MOST_COLUMNS:,}. "
            "Use fewer orders or --hash, or --min-df with --memory."
        )


def find(level: Ragged, prefixes: Ids, tokens: Ids) -> Ids:
    """The number of each prefix extended by its token, or -1 where the level lacks it."""
    return _find(level.values, level.offsets, prefixes, tokens)


def number(prefixes: Ids, tokens: Ids, by_token: Ids, prefix_count: int) -> tuple[Ragged, Ids]:
    """The level that holds these pairs, and each pair's number in it (-1 without a prefix).

    `by_token` is `stable_order(tokens)`. One more counting sort then orders the pairs.
    """
    order, offsets = stable_order(prefixes, prefix_count, by_token)
    numbers = np.full(len(tokens), -1, np.int32)
    extensions = _number(tokens, order, offsets, numbers)
    return Ragged(extensions.copy(), offsets), numbers


def stable_order(keys: Ids, key_count: int, places: Ids | None = None) -> tuple[Ids, Offsets]:
    """The places sorted by their keys, less those with key -1, and where each key starts."""
    if places is None:
        check_width(len(keys))
        places = np.arange(len(keys), dtype=np.int32)
    offsets = np.zeros(key_count + 3, np.int64)
    order = _counting_sort(keys, places, offsets)
    return order[offsets[1] :], offsets[1:-1] - offsets[1]


@kernel
def _counting_sort(keys: Ids, places: Ids, offsets: Offsets) -> Ids:
    for key in keys:
        offsets[np.uint64(key + 3)] += 1
    for at in range(1, len(offsets)):
        offsets[at] += offsets[at - 1]
    order = np.empty(len(places), np.int32)
    for place in places:
        cursor = np.uint64(keys[np.uint32(place)] + 2)
        order[np.uint64(offsets[cursor])] = place
        offsets[cursor] += 1
    return order


@kernel
def _number(tokens: Ids, order: Ids, offsets: Offsets, numbers: Ids) -> Ids:
    """Also turns `offsets` from places in `order` to places in the result."""
    extensions = np.empty(len(order) + 1, np.int32)
    distinct = start = 0
    for prefix in range(len(offsets) - 1):
        last, end = -1, offsets[prefix + 1]
        for at in range(start, end):
            place = np.uint32(order[np.uint64(at)])
            token = tokens[place]
            extensions[np.uint64(distinct)] = token
            distinct += token != last
            numbers[place] = distinct - 1
            last = token
        offsets[prefix + 1], start = distinct, end
    return extensions[:distinct]


@kernel
def _find(extensions: Ids, offsets: Offsets, prefixes: Ids, tokens: Ids) -> Ids:
    numbers = np.empty(len(tokens), np.int32)
    for at, prefix in enumerate(prefixes):
        numbers[at] = -1
        if prefix < 0 or offsets[prefix] == offsets[prefix + 1]:
            continue
        low, size, token = offsets[prefix], offsets[prefix + 1] - offsets[prefix], tokens[at]
        while size > 1:
            half = size >> 1
            low += half & -np.int64(extensions[np.uint64(low + half)] <= token)
            size -= half
        if extensions[low] == token:
            numbers[at] = low
    return numbers


@kernel
def _spans(offsets: Offsets, child_spans: Ids, own: int) -> Ids:
    spans = np.empty(len(offsets) - 1, np.int32)
    for parent in range(len(spans)):
        span = own
        for child in range(offsets[parent], offsets[parent + 1]):
            span += child_spans[child]
        spans[parent] = span
    return spans


@kernel
def _place(offsets: Offsets, parent_columns: Ids, own: int, children: Ids) -> None:
    """Turns the children's spans into their columns."""
    for parent, parent_column in enumerate(parent_columns):
        column = parent_column + own
        for child in range(offsets[parent], offsets[parent + 1]):
            children[child], column = column, column + children[child]
