"""The one form that naive Bayes, SVMs, logistic regression and language models all take."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix, diags

from textfeat.engine.compiled import Array, Flags, Floats, Ids, Offsets, kernel
from textfeat.engine.sparse import parts_of
from textfeat.engine.threads import batches, in_threads

_BATCH = 2**19


@dataclass(frozen=True, eq=False)
class Linear:
    """Class c scores `x · (weights[:, c] + mass × slopes[c]) + biases[c]`.

    The slopes carry what smoothing gives to every feature, so the weights stay sparse.
    """

    weights: csr_matrix  # a row for each feature
    mass: Array  # a flag for each feature
    slopes: Floats
    biases: Floats
    damping: float = 0.0  # the scores are divided by the row's mass to this power

    @classmethod
    def plain(cls, weights: csr_matrix, biases: Floats) -> "Linear":
        return cls(weights, np.zeros(weights.shape[0], bool), np.zeros_like(biases), biases)

    def scores(self, matrix: csr_matrix) -> Floats:
        values, columns, offsets = parts_of(matrix)
        masses, scores = np.empty(matrix.shape[0]), np.empty((matrix.shape[0], len(self.biases)))
        # Nothing here may pass over all the features: that would be most of a short text's time.
        weights = self.weights.data, self.weights.indices, self.weights.indptr
        model = *weights, self.mass, self.slopes, self.biases

        def score(rows: slice) -> None:
            _score(values, columns, offsets[rows.start :], *model, masses[rows], scores[rows])

        in_threads(score, batches(offsets, _BATCH))
        return scores / np.maximum(masses, 1)[:, None] ** self.damping if self.damping else scores

    def centred(self, class_totals: csr_matrix, damping: float) -> "Linear":
        """With each class's scores measured from what it gives the other classes' texts.

        A generative model of much or of plain text finds every text likelier than the others do.
        Texts that it was not trained on show by how much.
        """
        masses = class_totals @ self.mass
        per_token = diags(1 / np.maximum(masses, 1e-9)) @ class_totals
        everyone = self.weights.T @ np.asarray(per_token.sum(axis=0))[0]
        own = np.asarray(per_token.sorted_indices().multiply(self.weights.T).sum(axis=1))[:, 0]
        slopes = (own - everyone) / (len(masses) - 1)
        return replace(self, slopes=slopes, biases=np.zeros_like(slopes), damping=damping)


@kernel
def _score(
    values: Floats,
    columns: Ids,
    offsets: Offsets,
    weights: Floats,
    classes: Ids,
    starts: Ids,
    mass: Flags,
    slopes: Floats,
    biases: Floats,
    masses: Floats,
    scores: Floats,
) -> None:
    for row in range(len(scores)):
        start, end, total = np.uint64(offsets[row]), np.uint64(offsets[row + 1]), 0.0
        for at in range(start, end):
            total += values[at] * mass[np.uint32(columns[at])]
        masses[row] = total
        for own in range(len(biases)):
            scores[row, own] = total * slopes[own] + biases[own]
        for at in range(start, end):
            value, column = values[at], np.uint32(columns[at])
            for entry in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
                scores[row, np.uint32(classes[entry])] += value * weights[entry]
