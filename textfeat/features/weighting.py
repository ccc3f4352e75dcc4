"""From counts to weights. docs/features.md has the formulas."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats, Ids, Offsets, kernel
from textfeat.engine.sparse import csr, parts_of
from textfeat.engine.threads import batches, in_threads
from textfeat.settings import Settings

BM25_K1, BM25_B = 1.5, 0.75

_RAW, _BINARY, _LOGARITHMIC, _SATURATING = range(4)
# The term frequency, IDF and norm of each weight, where the settings say "auto".
_SCHEMES = {
    "count": (_RAW, None, None),
    "binary": (_BINARY, None, None),
    "tfidf": (_RAW, "smooth", "l2"),
    "sublinear": (_LOGARITHMIC, "smooth", "l2"),
    "bm25": (_SATURATING, "bm25", None),
}
_POWERS = {None: 0, "l1": 1, "l2": 2}
_LOGARITHMS = 1 + np.log(np.arange(256).clip(1))
_BATCH = 2**19


@dataclass(frozen=True, eq=False)
class Weighting:
    weight: str
    norm: str | None
    idf: Floats  # empty where there is none
    mean_length: float  # BM25's

    @classmethod
    def fit(cls, counts: csr_matrix, frequencies: Array, settings: Settings) -> "Weighting":
        """`frequencies` are the numbers of texts that the columns occur in."""
        length = int(counts.data.sum()) if settings.weight == "bm25" else 0
        return cls.of(frequencies, counts.shape[0], length, settings)

    @classmethod
    def of(cls, frequencies: Array, texts: int, length: int, settings: Settings) -> "Weighting":
        """`length` is the sum of all counts."""
        _, idf, norm = _SCHEMES[settings.weight]
        return cls(
            settings.weight,
            norm if settings.norm == "auto" else settings.norm,
            _idf(idf if settings.idf == "auto" else settings.idf, frequencies, texts),
            length / texts if settings.weight == "bm25" else 0.0,
        )

    def apply(self, counts: csr_matrix) -> csr_matrix:
        """The weights, which share the counts' indices."""
        data, indices, offsets = parts_of(counts)
        values = np.empty(len(data))
        scheme = _SCHEMES[self.weight][0], self.idf, self.mean_length, _POWERS[self.norm]
        in_threads(
            lambda rows: _weigh(
                data, indices, offsets[rows.start : rows.stop + 1], *scheme, values
            ),
            batches(offsets, _BATCH),
        )
        return csr(values, indices, offsets, counts.shape[1])


def _idf(kind: str | None, frequencies: Array, texts: int) -> Floats:
    if kind is None:
        return np.empty(0)
    if (highest := frequencies.max(initial=0)) + 1 < len(frequencies):  # Most share a few values.
        return np.asarray(_idf(kind, np.arange(highest + 1), texts)[frequencies])
    if kind == "bm25":
        return np.asarray(np.log1p((texts - frequencies + 0.5) / (frequencies + 0.5)))
    ratios = (texts + 1) / (frequencies + 1) if kind == "smooth" else texts / frequencies.clip(1)
    return np.asarray(np.log(ratios) + 1)


@kernel
def _weigh(
    counts: Ids,
    indices: Ids,
    offsets: Offsets,
    frequency: int,
    idf: Floats,
    mean_length: float,
    power: int,
    values: Floats,
) -> None:
    for row in range(len(offsets) - 1):
        start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        length = size = 0.0
        if frequency == _SATURATING:
            for at in range(start, end):
                length += counts[at]
        for at in range(start, end):
            value = float(counts[at])
            if frequency == _BINARY:
                value = 1.0
            elif frequency == _LOGARITHMIC:
                value = _LOGARITHMS[counts[at]] if 0 <= value < 256 else 1 + np.log(value)
            elif frequency == _SATURATING:
                damping = BM25_K1 * (1 - BM25_B + BM25_B * length / mean_length)
                value *= (BM25_K1 + 1) / (value + damping)
            if len(idf):
                value *= idf[np.uint32(indices[at])]
            values[at] = value
            size += value * value if power == 2 else abs(value)
        if power and size:
            size = np.sqrt(size) if power == 2 else size
            for at in range(start, end):
                values[at] /= size
