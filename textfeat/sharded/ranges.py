"""Cutting the alphabet into ranges that each start about as many n-grams."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged

Spelling = tuple[int, ...]

_SAMPLES_OF_A_RANGE, _FEWEST_SAMPLES = 16, 64
_CHARACTERS_AN_NGRAM = 3  # Joining so much of the lexicons takes the memory of one n-gram.
_LONGEST = 32  # A token's opening parts ranges as well as the whole would.


@dataclass(frozen=True)
class Sample:
    """First tokens at even steps through a shard's n-grams."""

    spellings: list[Spelling]
    step: float

    @classmethod
    def of(cls, ngrams: Ngrams, range_size: int, seed: int) -> "Sample":
        starts = ngrams.root_offsets() + ngrams.spellings.offsets // _CHARACTERS_AN_NGRAM
        count = max(_FEWEST_SAMPLES, _SAMPLES_OF_A_RANGE * int(starts[-1]) // range_size)
        # Shards are much alike, so with one phase they would all give the same tokens.
        places = (np.arange(count) + np.random.default_rng(seed).random()) * starts[-1] / count
        roots = np.searchsorted(starts, places, side="right") - 1 if starts[-1] else []
        return cls([_opening(ngrams.spellings, root) for root in roots], starts[-1] / count)


def range_starts(samples: Sequence[Sample], range_size: int, fewest: int) -> list[Spelling]:
    """Where each range but the first starts."""
    pooled = sorted((spelling, own.step) for own in samples for spelling in own.spellings)
    ends = np.cumsum([step for _, step in pooled])
    if not pooled:
        return []
    count = max(int(ends[-1] // range_size) + 1, fewest)
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1])
    return sorted({pooled[cut][0] for cut in cuts})


def within_ranges(spellings: Ragged, starts: Sequence[Spelling]) -> list[slice]:
    """The part of a sorted lexicon that is in each range."""
    tokens = range(len(spellings))
    cuts = [bisect_left(tokens, start, key=lambda at: _opening(spellings, at)) for start in starts]
    return [slice(*ends) for ends in pairwise([0, *cuts, len(spellings)])]


def _opening(spellings: Ragged, token: int) -> Spelling:
    start, end = spellings.offsets[token : token + 2]
    return tuple(spellings.values[start:end][:_LONGEST].tolist())
