"""A merged block's ranges as the arrays of one trie, for the output to take piece by piece."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.renumbering import ranks_of, renumbered, shifted
from textfeat.sharded.merge import KeptRange, Merged
from textfeat.sharded.workers import Workers
from textfeat.store.chunks import Chunks, Spilled
from textfeat.store.feature_file import StoredBlock
from textfeat.store.parts import ragged_chunks, trie_tree, weighting_tree


def stored_block(workers: Workers, block: Merged, ranges: Sequence[KeptRange]) -> StoredBlock:
    # A token stays if any range needs it, as the first of an n-gram or as a later one.
    needed = np.zeros(block.token_starts[-1], bool)
    for number in range(len(ranges)):
        needed[block.scratch.about("kept").get(number)] = True
    block.scratch.about("needed").put(0, needed)
    parts = workers.map(partial(_pieces, block), range(len(ranges)), "Joining the vocabulary")
    values, lengths, columns = (list(zip(*own, strict=True)) for own in zip(*parts, strict=True))
    spellings, *levels = map(ragged_chunks, values, lengths)
    idf = Chunks.joined([own.idf for own in ranges], np.float64)
    return StoredBlock(
        trie_tree(spellings, levels, [Chunks.joined(own, np.int32) for own in columns]),
        weighting_tree(block.weighting(np.empty(0, int))) | {"idf": idf},
        [items for own in ranges for items in own.names],
        block.width,
    )


def _pieces(block: Merged, number: int) -> list[list[Spilled]]:
    """The values and the row lengths of the spellings and each level, and each order's columns."""
    scratch, (start, stop) = block.scratch, block.token_starts[number : number + 2]
    needed = scratch.about("needed").get(0)
    ngrams: Ngrams = scratch.about("kept").get(number, 1)
    tokens, roots = ngrams.spellings.values, np.flatnonzero(needed[start:stop])
    spellings: Ragged = scratch.about("lexicon").get(number).take(roots)
    own = slice(*np.searchsorted(tokens, [start, stop]))

    def by_root(values: Array, otherwise: int) -> Array:
        whole = np.full(len(roots), otherwise, values.dtype)
        whole[np.searchsorted(roots, tokens[own] - start)] = values[own]
        return whole

    final = ranks_of(needed)[tokens]
    values = [spellings.values, *(renumbered(level.values, final) for level in ngrams.levels)]
    lengths = [level.lengths for level in ngrams.levels]
    lengths = [spellings.lengths, *(by_root(first, 0) for first in lengths[:1]), *lengths[1:]]
    columns = [by_root(ngrams.columns[0], -1), *ngrams.columns[1:]]
    columns = [shifted(of_order, block.column_starts[number]) for of_order in columns]
    return [list(map(scratch.keep, arrays)) for arrays in (values, lengths, columns)]
