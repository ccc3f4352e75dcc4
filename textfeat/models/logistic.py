"""Multinomial logistic regression, by dual coordinate ascent (Shalev-Shwartz and Zhang 2013).

Choosing C inside every fold takes about a hundred fits. scikit-learn's solvers pass over all the
weights at each step, where this one touches only those of one row.
"""

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Floats, Ids, Offsets, kernel
from textfeat.engine.sparse import parts_of
from textfeat.models.linear import Linear
from textfeat.models.rows import TrainingRows

_MOST_PASSES = 100
_TOLERANCE = 0.02  # the mean change of a row's log odds in a pass


def logistic_regression(rows: TrainingRows, cost: float) -> Linear:
    """Minimizes C × log loss + ½‖weights and biases‖²."""
    states, features = [], 0
    for matrix, classes in rows.blocks():
        # At the optimum these are the model's probabilities for its training rows.
        duals = np.zeros((len(classes), rows.class_count))
        duals[np.arange(len(classes)), classes] = 1
        states.append((np.asarray(matrix.power(2).sum(axis=1))[:, 0] + 1, float(cost), duals))
        features = matrix.shape[1]
    weights = np.zeros((features + 1, rows.class_count))
    generator = np.random.default_rng(0)
    for _ in range(_MOST_PASSES):
        distances, biases = [], []
        for (matrix, classes), state in zip(rows.blocks(), states, strict=True):
            order = generator.permutation(len(classes))
            distances.append(_ascend(*parts_of(matrix), order, *state, weights))
            biases.append(weights[-1].copy())
        if np.mean(distances) < _TOLERANCE:
            break
    # Every row pulls at the biases, so they sway from block to block long after the rest settles.
    return Linear.plain(csr_matrix(weights[:-1]), np.mean(biases, axis=0))


@kernel
def _ascend(
    values: Floats,
    columns: Ids,
    offsets: Offsets,
    order: Offsets,
    lengths: Floats,
    cost: float,
    duals: Floats,
    weights: Floats,
) -> float:
    """One pass over the rows. Returns how far they were from the optimum."""
    class_count = duals.shape[1]
    scores, fresh = np.empty(class_count), np.empty(class_count)
    distance = moved = 0.0
    for row in order:
        for k in range(class_count):
            scores[k] = weights[-1, k]
        for at in range(offsets[row], offsets[row + 1]):
            value, column = values[at], np.uint32(columns[at])
            for k in range(class_count):
                scores[k] += value * weights[column, k]
        stiffness = cost * lengths[row]
        _settle(scores, duals[row], stiffness, fresh)
        for k in range(class_count):
            change = duals[row, k] - fresh[k]
            mass = fresh[k] * (1 - fresh[k])
            distance += abs(change) * (1 + stiffness * mass)
            moved += mass
            duals[row, k], scores[k] = fresh[k], cost * change
            weights[-1, k] += scores[k]
        for at in range(offsets[row], offsets[row + 1]):
            value, column = values[at], np.uint32(columns[at])
            for k in range(class_count):
                weights[column, k] += value * scores[k]
    return distance / (moved + 1e-12)


@kernel
def _settle(scores: Floats, old: Floats, stiffness: float, fresh: Floats) -> None:
    """Solve fresh = softmax(scores + stiffness × (old - fresh)). Overwrites the scores.

    For a given log normalizer each class has an equation of its own, log p + stiffness × p = x.
    Their sum is convex in the normalizer, which Newton's method finds.
    """
    normalizer = -np.inf
    for k in range(len(scores)):
        if old[k] * len(old) > 0.99:
            normalizer = max(normalizer, scores[k] - np.log(old[k]))
        scores[k] += stiffness * old[k]
    for _ in range(50):
        total = slope = 0.0
        for k in range(len(scores)):
            fresh[k] = _lambert(scores[k] - normalizer + np.log(stiffness)) / stiffness
            total += fresh[k]
            slope += fresh[k] / (1 + stiffness * fresh[k])
        if abs(total - 1) < 1e-3 * slope:
            break
        normalizer += max((total - 1) / slope, -1 - stiffness)
    for k in range(len(scores)):
        fresh[k] -= (total - 1) / slope * fresh[k] / (1 + stiffness * fresh[k])


@kernel
def _lambert(x: float) -> float:
    """The w with w + log w = x."""
    if x < -12:
        return float(np.exp(x))
    w = x - np.log(x) if x > 1 else np.exp(x) / (1 + np.exp(x))
    for _ in range(3):
        w *= (1 + x - np.log(w)) / (1 + w)
    return float(w)
