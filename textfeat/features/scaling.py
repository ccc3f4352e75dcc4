"""Min-max scaling that keeps a sparse matrix sparse."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.sparse import csr


@dataclass(frozen=True, eq=False)
class UnitRange:
    """The chosen columns run from 0 to 1 in training, and are clipped to that afterwards."""

    chosen: Array  # a flag for each column
    low: Floats
    span: Floats

    @classmethod
    def fit(cls, matrix: csr_matrix, chosen: Array | bool = True) -> "UnitRange":
        flags = np.full(matrix.shape[1], chosen)
        low, high = (ends(axis=0).toarray().ravel() for ends in (matrix.min, matrix.max))
        return cls(flags, low * flags, np.where(flags & (high > low), high - low, 1.0))

    @property
    def width(self) -> int:
        return len(self.chosen)

    def names(self, names: Array) -> Array:
        return names

    def apply(self, matrix: csr_matrix) -> csr_matrix:
        # Only a column whose least value is not 0 fills up, and such a one is mostly full already.
        if self.low.any():
            matrix = matrix - csr_matrix(np.ones((matrix.shape[0], 1))) @ csr_matrix(self.low)
        values = matrix.data / self.span[matrix.indices]
        values = np.where(self.chosen[matrix.indices], values.clip(0, 1), values)
        return csr(values, matrix.indices, matrix.indptr, self.width).sorted_indices()
