"""Finding texts that are the same, or nearly."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import connected_components

from textfeat.engine.compiled import Array, Flags, Ids, Offsets, kernel
from textfeat.engine.counting import count
from textfeat.engine.sparse import parts_of
from textfeat.engine.threads import in_threads
from textfeat.engine.tokenizer import Tokenizer
from textfeat.settings import TokenSettings

# Jaccard similarity of word 2- and 3-grams: changing one word in ten leaves about 0.63.
_ALIKE_PHRASES = 0.5
# Stored features may be single words, or a few common ones, in which all texts are somewhat alike.
_ALIKE_FEATURES = 0.9
# An excerpt has this share of its word 5-grams in a longer text, and more than a saying has.
_EXCERPT_SHARE, _EXCERPT_LEAST = 0.6, 12
_BANDS = 16  # of two MinHashes each: a pair at 0.5 meets in one with probability 0.99


def duplicate_texts(texts: Sequence[str]) -> Ids:
    """A number for each text, shared by the texts that are near-duplicates or excerpts."""
    words = Tokenizer(texts, TokenSettings()).words()
    alike = _alike(count(words.between_ends(), (2, 3), " ").matrix, _ALIKE_PHRASES)
    first, second = np.hstack([alike, _excerpts(count(words, (5, 5), " ").matrix)])
    return connected(first, second, len(texts))


def duplicate_rows(counts: csr_matrix) -> Ids:
    """The same for near-duplicates, from stored counts."""
    first, second = _alike(abs(counts), _ALIKE_FEATURES)
    return connected(first, second, counts.shape[0])


def connected(first: Array, second: Array, size: int) -> Ids:
    """A number for each of `size` items, shared by those that these pairs link."""
    links = coo_matrix((np.ones(len(first), bool), (first, second)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1])


def _excerpts(phrases: csr_matrix) -> Array:
    """Pairs of an excerpt and its source. A phrase belongs to the longest text that has it."""
    sizes = np.diff(phrases.indptr)
    by_size = np.argsort(sizes, kind="stable")
    rows, columns = np.repeat(by_size, sizes[by_size]), phrases[by_size].indices
    owners = np.empty(phrases.shape[1], int)
    owners[columns] = rows
    sources = owners[columns]
    borrowed = sources != rows
    keys, shared = np.unique(rows[borrowed] * len(sizes) + sources[borrowed], return_counts=True)
    pairs = np.array(np.divmod(keys, len(sizes)))
    return pairs[:, shared >= np.maximum(_EXCERPT_SHARE * sizes[pairs[0]], _EXCERPT_LEAST)]


def _alike(counts: csr_matrix, threshold: float) -> Array:
    """Pairs of rows whose Jaccard similarity reaches the threshold."""
    data, indices, offsets = parts_of(counts)
    filled = np.flatnonzero(np.diff(offsets))

    def links(band: int) -> Array:
        keys = _min_hashes(indices, offsets, band)
        order = filled[np.argsort(keys[filled], kind="stable")]
        pairs = np.array([order[:-1], order[1:]])[:, np.diff(keys[order]) == 0]
        first, second = np.ascontiguousarray(pairs)
        return pairs[:, _are_alike(data, indices, offsets, first, second, threshold)]

    return np.hstack(in_threads(links, range(_BANDS)))


@kernel
def _min_hashes(indices: Ids, offsets: Offsets, band: int) -> Offsets:
    keys = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(keys)):
        first = second = 2**32 - 1
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            digest = (indices[at] + (band << 32)) * 0x5851F42D4C957F2D
            digest = (digest ^ digest >> 29) * 0x2545F4914F6CDD1D
            first, second = min(first, digest >> 32 & 0xFFFFFFFF), min(second, digest & 0xFFFFFFFF)
        keys[row] = first << 31 ^ second
    return keys


@kernel
def _are_alike(
    counts: Ids, indices: Ids, offsets: Offsets, first: Offsets, second: Offsets, threshold: float
) -> Flags:
    alike = np.empty(len(first), np.bool_)
    for pair in range(len(alike)):
        shared = total = 0
        other, end = offsets[second[pair]], offsets[second[pair] + 1]
        for at in range(other, end):
            total += counts[at]
        for at in range(offsets[first[pair]], offsets[first[pair] + 1]):
            total += counts[at]
            while other < end and indices[other] < indices[at]:
                other += 1
            if other < end and indices[other] == indices[at]:
                shared += min(counts[at], counts[other])
        alike[pair] = shared >= threshold * (total - shared)
    return alike
