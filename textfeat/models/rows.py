"""What a learner is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.sparse import csr
from textfeat.features.counted import Counter
from textfeat.features.view import View


@dataclass(frozen=True, eq=False)
class TrainingRows:
    matrix: csr_matrix
    classes: Array  # numbered from 0, with none missing
    works: Array  # rows with the same number are from one work
    view: View  # what made the matrix
    counter: Counter
    seed: int = 0
    categorical: Sequence[int] = ()  # the columns that hold level numbers

    @property
    def class_count(self) -> int:
        return int(self.classes.max()) + 1

    @cached_property
    def class_totals(self) -> csr_matrix:
        return totals_by(self.classes, self.matrix)

    def blocks(self) -> Iterator[tuple[csr_matrix, Array]]:
        """The matrix and the classes, in the parts in which they fit in memory."""
        yield self.matrix, self.classes


def class_shares(classes: Array) -> Floats:
    return np.asarray(np.bincount(classes) / len(classes))


def totals_by(keys: Array, matrix: csr_matrix) -> csr_matrix:
    """A row for each key: the sum of the rows with that key."""
    members = csr(np.ones(len(keys)), keys, np.arange(len(keys) + 1), int(keys.max()) + 1)
    return members.T.tocsr() @ matrix
