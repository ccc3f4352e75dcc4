"""The rate of each punctuation mark."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from textfeat.engine.characters import APOSTROPHE, HYPHEN
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.features.style.gaps import unwrapped
from textfeat.features.style.prose import Prose
from textfeat.features.style.schema import MARK_RATES, MARKS
from textfeat.features.style.tally import Columns, histograms

_MARK = re.compile("|".join(f"({pattern})" for pattern in MARKS.values()))
_IN_NUMBER = re.compile(r"(?<=\d)[.,．](?=\d)")


def mark_measures(prose: Prose) -> Columns:
    pieces, spellings = prose.pieces, prose.written.spellings
    marked = np.flatnonzero(pieces.is_gap | (pieces.kinds & (APOSTROPHE | HYPHEN) > 0))
    found = list(map(_marks, spellings.take(marked).strings()))
    counts = np.zeros(len(spellings), np.int64)
    counts[marked] = list(map(len, found))
    marks = Ragged(
        np.array([mark for some in found for mark in some], np.int32), offsets_of(counts)
    )
    rates = prose.rates(histograms(prose.written.ids, marks, len(MARKS)))
    return dict(zip(MARK_RATES, rates, strict=True))


@lru_cache(maxsize=2**12)
def _marks(piece: str) -> list[int]:
    return [
        match.lastindex - 1
        for match in _MARK.finditer(_IN_NUMBER.sub("", unwrapped(piece)))
        if match.lastindex
        and (match.lastindex < len(MARKS) or unicodedata.category(match[0])[0] == "P")
    ]
