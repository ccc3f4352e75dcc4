"""Nearest neighbours by cosine similarity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, diags

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import in_threads
from textfeat.models.linear import Linear
from textfeat.models.rows import TrainingRows

_SIMILARITIES_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A class scores its share of the similarity of the k nearest training rows."""

    known: csr_matrix  # a column of length 1 for each training row
    classes: Array
    k: int

    @classmethod
    def fit(cls, rows: TrainingRows, k: float) -> "Neighbours":
        lengths = np.sqrt(np.asarray(rows.matrix.power(2).sum(axis=1))[:, 0])
        known = (diags(1 / lengths.clip(1e-12)) @ rows.matrix).T.tocsr()
        return cls(known, rows.classes.astype(np.int32), min(int(k), len(lengths)))

    def scores(self, matrix: csr_matrix) -> Floats:
        return np.asarray(self.votes(matrix, [self.k])[0])

    def votes(self, matrix: csr_matrix, counts: Sequence[int]) -> Floats:
        """The scores with each of these numbers of neighbours. Measuring is most of the work."""
        products = Linear.plain(self.known, np.zeros(len(self.classes)))
        step = max(_SIMILARITIES_AT_ONCE // len(self.classes), 1)

        def vote(start: int) -> Floats:
            similarities = products.scores(matrix[start : start + step])
            rows = np.arange(len(similarities))[:, None]
            votes = np.zeros((len(counts), len(rows), self.classes.max() + 1))
            for own, k in zip(votes, counts, strict=True):
                nearest = np.argpartition(similarities, -k, axis=1)[:, -k:]
                np.add.at(own, (rows, self.classes[nearest]), similarities[rows, nearest].clip(0))
            return np.asarray(votes / votes.sum(axis=2, keepdims=True).clip(1e-12))

        return np.hstack(in_threads(vote, range(0, max(matrix.shape[0], 1), step)))
