"""Vocabulary richness."""

import math

import numpy as np

from textfeat.engine.compiled import Floats, Ids, Offsets, kernel
from textfeat.engine.threads import batches, in_threads
from textfeat.features.style.prose import Prose
from textfeat.features.style.tally import Columns, ratio

_WINDOW = 50  # words, of the moving measures; also the least for MTLD
_DRAWS = 42  # the sample of HD-D
_THRESHOLD = 0.72  # the type-token ratio that completes a factor of MTLD
_BATCH = 2**18

# A word's part in a window's entropy, by its count there.
_BITS = np.array([0, *(n / _WINDOW * math.log2(_WINDOW / n) for n in range(1, _WINDOW + 1))])


def richness_measures(prose: Prose) -> Columns:
    def measure(rows: slice) -> Floats:
        texts, vocabulary = prose.words.ids[rows], len(prose.words.spellings)
        words, offsets = texts.values, texts.offsets
        spectrum, moving = np.zeros((len(texts), 4)), np.zeros((len(texts), 3))
        factors = np.zeros((2, len(texts)))
        _spectrum(words, offsets, np.zeros(vocabulary, np.int32), spectrum)
        _windows(words, offsets, np.zeros(vocabulary, np.int32), _BITS, moving)
        _factors(words, offsets, np.zeros(vocabulary, np.int32), factors[0])
        backwards = words[::-1].copy(), offsets[-1] - offsets[::-1]
        _factors(*backwards, np.zeros(vocabulary, np.int32), factors[1])
        return np.column_stack([spectrum, moving, factors[0], factors[1, ::-1]])

    sums = np.vstack(in_threads(measure, batches(prose.words.ids.offsets, _BATCH))).T
    pairs, hapaxes, bits, drawn, moving_types, moving_hapaxes, moving_bits, *factors = sums
    size = prose.word_counts.astype(np.float64)
    windows = size - _WINDOW + 1
    return {
        "mattr": ratio(moving_types, windows * _WINDOW),
        "mtld": ratio(size, np.array(factors) * (size >= _WINDOW)).mean(axis=0),
        "hdd": ratio(drawn, _DRAWS * (size >= _DRAWS)),
        "yule_k": ratio(10_000 * pairs, size**2 * (size > 1)),
        "simpson_d": ratio(pairs, size * (size - 1)),
        "hapax_share": ratio(hapaxes, size),
        "entropy": bits,
        "moving_hapax_share": ratio(moving_hapaxes, windows * _WINDOW),
        # Sliding leaves a rounding error, which must not take a window of one word below zero.
        "moving_entropy": ratio(moving_bits, windows).clip(0),
    }


@kernel
def _spectrum(words: Ids, offsets: Offsets, counts: Ids, sums: Floats) -> None:
    """Sums over each text's distinct words, in order of appearance, so that rounding repeats."""
    for text in range(len(sums)):
        start, end = offsets[text], offsets[text + 1]
        size = end - start
        for at in range(start, end):
            counts[words[at]] += 1
        for at in range(start, end):
            count = counts[words[at]]
            if count:
                counts[words[at]] = 0
                # The hypergeometric chance of missing the word is symmetric in count and draws.
                fewer, more = (count, _DRAWS) if count < _DRAWS else (_DRAWS, count)
                missed = 1.0
                for taken in range(fewer):
                    missed *= (size - more - taken) / (size - taken)
                sums[text, 0] += count * (count - 1.0)
                sums[text, 1] += count == 1
                sums[text, 2] += count / size * math.log2(size / count)
                sums[text, 3] += 1 - missed


@kernel
def _windows(words: Ids, offsets: Offsets, counts: Ids, bits_of: Floats, sums: Floats) -> None:
    """The distinct words, the hapaxes and the entropy, each summed over a text's windows."""
    for text in range(len(sums)):
        start, end = offsets[text], offsets[text + 1]
        types, hapaxes, bits = 0, 0, 0.0
        # The window slides past the end, which leaves the counts at zero for the next text.
        for at in range(start, end + _WINDOW if end - start >= _WINDOW else start):
            for place, change in ((at - _WINDOW, -1), (at, 1)):
                if start <= place < end:
                    old = counts[words[place]]
                    counts[words[place]] = new = old + change
                    types += (old == 0) - (new == 0)
                    hapaxes += (new == 1) - (old == 1)
                    bits += bits_of[new] - bits_of[old]
            if start + _WINDOW - 1 <= at < end:
                sums[text, 0] += types
                sums[text, 1] += hapaxes
                sums[text, 2] += bits


@kernel
def _factors(words: Ids, offsets: Offsets, seen_in: Ids, factors: Floats) -> None:
    """MTLD's number of factors, the last of them partial."""
    stretch = 0
    for text in range(len(factors)):
        stretch, types, size = stretch + 1, 0, 0
        for at in range(offsets[text], offsets[text + 1]):
            types += seen_in[words[at]] != stretch
            seen_in[words[at]] = stretch
            size += 1
            if types / size <= _THRESHOLD:
                factors[text] += 1
                stretch, types, size = stretch + 1, 0, 0
        if size:
            factors[text] += (1 - types / size) / (1 - _THRESHOLD)
