"""Decision trees as arrays, which predict without the library that grew them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats, Ids, Offsets, kernel
from textfeat.engine.sparse import csr, parts_of

LEAF = -1  # in place of a feature
_LEAVES_AT_ONCE = 2**22


@dataclass(frozen=True, eq=False)
class Trees:
    """A row's scores are the sum of its leaves' values. Children come after their parents.

    A row goes left if its feature is at most the threshold or, at a node that has `levels`, if
    the feature is one of them.
    """

    roots: Ids
    features: Ids  # for each node, like the next four
    thresholds: Floats
    children: Ids  # left and right
    levels: csr_matrix  # a column for each level number
    values: csr_matrix  # a column for each class
    priors: Floats  # if not empty, the sums are shares, and a score is the log of share over prior

    def scores(self, matrix: csr_matrix) -> Floats:
        step = max(_LEAVES_AT_ONCE // len(self.roots), 1)
        starts = range(0, max(matrix.shape[0], 1), step)
        sums = np.vstack([self._sums(matrix[start : start + step]) for start in starts])
        # The floor keeps a class that no leaf has from being ruled out.
        return np.log(sums / self.priors + 0.05) if len(self.priors) else sums

    def _sums(self, matrix: csr_matrix) -> Array:
        leaves = np.empty((matrix.shape[0], len(self.roots)), np.int32)
        nodes = self.roots, self.features, self.thresholds, self.children
        _, levels, starts = parts_of(self.levels)
        data, columns, ends = parts_of(matrix)
        _descend(data, columns, ends, *nodes, levels, starts, np.zeros(matrix.shape[1]), leaves)
        offsets = np.arange(len(leaves) + 1) * len(self.roots)
        reached = csr(np.ones(leaves.size), leaves.ravel(), offsets, len(self.features))
        return np.asarray((reached @ self.values).toarray())


@kernel
def _descend(
    values: Floats,
    columns: Ids,
    offsets: Offsets,
    roots: Ids,
    features: Ids,
    thresholds: Floats,
    children: Ids,
    levels: Ids,
    starts: Offsets,
    dense: Floats,
    leaves: Ids,
) -> None:
    for row in range(len(leaves)):
        for at in range(offsets[row], offsets[row + 1]):
            dense[columns[at]] = values[at]
        for tree in range(len(roots)):
            node = roots[tree]
            while features[node] != LEAF:
                value = dense[features[node]]
                goes_left = starts[node] == starts[node + 1] and value <= thresholds[node]
                for at in range(starts[node], starts[node + 1]):
                    goes_left |= levels[at] == value
                node = children[node, 0 if goes_left else 1]
            leaves[row, tree] = node
        for at in range(offsets[row], offsets[row + 1]):
            dense[columns[at]] = 0
