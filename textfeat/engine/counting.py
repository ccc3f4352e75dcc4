"""Counting n-grams: shard by shard, then merged exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.merging import merge, sorted_lexicon
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.renumbering import renumbered
from textfeat.engine.sparse import csr, stack_rows
from textfeat.engine.threads import batches, in_threads
from textfeat.engine.tokens import Tokens
from textfeat.engine.trie import find, number, stable_order
from textfeat.settings import Orders

SHARD = 2**19  # tokens
_KNOWN_SHARD = 2**16  # These need no merging.
_SORTED_AT_ONCE = 2**14


@dataclass(frozen=True, eq=False)
class Counts:
    ngrams: Ngrams
    matrix: csr_matrix  # a row for each text, with sorted indices


def count(tokens: Tokens, orders: Orders, joiner: str) -> Counts:
    """All n-grams of these orders, with their columns in the order of their tokens."""
    spellings, ranks = sorted_lexicon(tokens)

    def count_shard(rows: slice) -> Counts:
        texts = tokens.ids[rows]
        ids = renumbered(texts.values, ranks)
        levels, numbers = _levels(Ragged(ids, texts.offsets), len(ranks), orders[1])
        ngrams = Ngrams.of_levels(spellings, levels, orders[0], joiner)
        return Counts(ngrams, _tally(ngrams, numbers, texts.offsets))

    shards = in_threads(
        count_shard, batches(tokens.ids.offsets, max(SHARD, len(ranks))), "Counting"
    )
    ngrams, new_columns = merge([shard.ngrams for shard in shards])
    matrices = [shard.matrix for shard in shards]
    del shards
    return Counts(ngrams, stack_rows(matrices, ngrams.width, new_columns if matrices[1:] else None))


def _levels(texts: Ragged, token_count: int, highest: int) -> tuple[list[Ragged], list[Ids]]:
    """The trie's levels and, for each order, the number of the n-gram that ends at each place."""
    ids = texts.values
    levels: list[Ragged] = []
    numbers = [ids]
    by_token = stable_order(ids, token_count)[0] if highest > 1 else ids
    for _ in range(1, highest):
        prefix_count = len(levels[-1].values) if levels else token_count
        level, of_order = number(_prefixes(numbers[-1], texts.offsets), ids, by_token, prefix_count)
        levels.append(level)
        numbers.append(of_order)
    return levels, numbers


def count_known(tokens: Tokens, ngrams: Ngrams) -> csr_matrix:
    """The counts of a fixed vocabulary's n-grams."""
    known_ids = np.fromiter(map(ngrams.token_ids.get, tokens.lexicon, repeat(-1)), np.int32)
    shards = batches(tokens.ids.offsets, _KNOWN_SHARD)
    count_shard = partial(_count_known, tokens.ids, known_ids, ngrams)
    return stack_rows(in_threads(count_shard, shards, "Counting"), ngrams.width)


def _count_known(ids: Ragged, known_ids: Ids, ngrams: Ngrams, rows: slice) -> csr_matrix:
    texts = ids[rows]
    numbers = [renumbered(texts.values, known_ids)]
    for level in ngrams.levels:
        numbers.append(find(level, _prefixes(numbers[-1], texts.offsets), numbers[0]))
    return _tally(ngrams, numbers, texts.offsets)


def _prefixes(numbers: Ids, offsets: Offsets) -> Ids:
    """From the n-gram that ends at each place, the one that ends just before it in its text."""
    prefixes = np.empty(len(numbers) + 1, np.int32)
    prefixes[1:] = numbers
    prefixes[offsets] = -1
    return prefixes[:-1]


def _tally(ngrams: Ngrams, numbers: Sequence[Ids], offsets: Offsets) -> csr_matrix:
    """Count by sorting: the row and the column of each occurrence make one 32-bit key."""
    used = list(zip(numbers, ngrams.columns, strict=True))[ngrams.lowest - 1 :]
    rows, ends = len(offsets) - 1, offsets * len(used)
    bits = ngrams.width.bit_length()
    # NumPy sorts short runs of narrow keys fastest, so a key holds the row within a run only.
    run = max(min(1 << (32 - bits), _SORTED_AT_ONCE * rows // max(int(ends[-1]), 1)), 1)
    keys = np.empty(ends[-1], np.uint32)
    for index, (of_order, columns) in enumerate(used):
        _write_keys(of_order, columns, offsets, index, len(used), run, bits, keys)
    for row in range(0, rows, run):
        keys[ends[row] : ends[min(row + run, rows)]].sort()
    counts = np.empty(len(keys), np.int32)
    _count_runs(keys, ends, (1 << bits) - 1, counts)
    keys.resize(ends[-1], refcheck=False)
    counts = counts[: ends[-1]]
    # Shards wait in memory until all are counted, and most counts fit in a byte or two.
    narrow = np.min_scalar_type(counts.max(initial=0))
    return csr(counts.astype(narrow), keys.view(np.int32), ends, ngrams.width)


@kernel
def _write_keys(
    numbers: Ids,
    columns: Ids,
    offsets: Offsets,
    index: int,
    orders: int,
    run: int,
    bits: int,
    keys: Array,
) -> None:
    mask = (1 << bits) - 1  # as a column it means none, and sorts last in its row
    for row in range(len(offsets) - 1):
        row_key = (row % run) << bits
        for at in range(offsets[row], offsets[row + 1]):
            ngram = numbers[np.uint64(at)]
            column = columns[np.uint32(ngram)] if ngram >= 0 else -1
            keys[np.uint64(at * orders + index)] = row_key | (column & mask)


@kernel
def _count_runs(keys: Array, ends: Offsets, mask: int, counts: Ids) -> None:
    """Leaves each row's distinct columns at the front of `keys`, and their places in `ends`."""
    filled = start = 0
    for row in range(len(ends) - 1):
        last, repeats, end = -1, 0, ends[row + 1]
        for at in range(start, end):
            column = keys[np.uint64(at)] & mask
            is_new = int(column != last)
            filled += is_new
            repeats = (repeats & (is_new - 1)) + 1
            keys[np.uint64(filled - 1)] = column
            counts[np.uint64(filled - 1)] = repeats
            last = column
        filled -= last == mask
        ends[row + 1], start = filled, end
