"""A linear SVM for each class against the rest, by dual coordinate descent (Hsieh et al. 2008).

liblinear has the method, but copies the matrix at twice the size, keeps all classes' weights dense,
and shares one random generator among threads, which would make results depend on `--jobs`.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix, vstack

from textfeat.engine.compiled import Array, Floats, Ids, Offsets, kernel
from textfeat.engine.sparse import csr, parts_of
from textfeat.engine.threads import in_threads
from textfeat.models.linear import Linear
from textfeat.models.rows import TrainingRows

_MOST_PASSES = 200
_MOST_WEIGHTS = 2**23  # of all classes together; each keeps its largest
_MOST_RIVALS = 64  # with more classes, each meets a sample of rows the size of so many

# For a class, how much less each feature's weight is penalized than usual.
Emphasis = Callable[[int], Array]


def svm(
    rows: TrainingRows,
    cost: float,
    emphasis: Callable[[TrainingRows], Emphasis] | None = None,
    tolerance: float = 0.1,
) -> Linear:
    """Squared hinge loss. A class's own rows cost more the fewer they are."""
    values, columns, offsets = parts_of(rows.matrix)
    matrix = values.astype(np.float32), columns, offsets
    costs = cost * len(rows.classes) / rows.class_count / np.bincount(rows.classes)
    most = _MOST_WEIGHTS // rows.class_count
    scales_for = emphasis(rows) if emphasis else lambda _: np.ones(rows.matrix.shape[1])

    def against_the_rest(index: int) -> tuple[csr_matrix, float]:
        own = rows.classes == index
        scales = scales_for(index).astype(np.float32)
        weights = np.zeros_like(scales)
        drawn = np.random.default_rng(index).random(len(own)) < _MOST_RIVALS / rows.class_count
        signs, row_costs = np.where(own, 1.0, -1.0), np.where(own, costs[index], cost)
        bias = _descend(
            *matrix, np.flatnonzero(own | drawn), signs, row_costs, scales, tolerance, weights
        )
        used = np.flatnonzero(weights != 0)
        if len(used) > most:
            used = np.sort(used[np.argpartition(np.abs(weights[used]), -most)[-most:]])
        return csr(weights[used].astype(float), used, np.array([0, len(used)]), len(weights)), bias

    weights, biases = zip(*in_threads(against_the_rest, range(rows.class_count)), strict=True)
    return Linear.plain(vstack(weights).T.tocsr(), np.array(biases))


@kernel
def _descend(
    values: Array,
    columns: Ids,
    offsets: Offsets,
    order: Offsets,
    signs: Floats,
    costs: Floats,
    scales: Array,
    tolerance: float,
    weights: Array,
) -> float:
    """Fills `weights` and returns the bias. Weight j is penalized by its square over scales[j]."""
    rows = len(order)
    duals, curvatures = np.zeros(len(signs)), np.zeros(len(signs))
    bias, active, threshold, state = 0.0, rows, np.inf, 1
    for _ in range(_MOST_PASSES):
        highest, lowest, at = -np.inf, np.inf, 0
        while at < active:
            state = state * 6364136223846793005 + 1442695040888963407
            drawn = at + (state >> 33 & 0x7FFFFFFF) % (active - at)
            row = order[drawn]
            order[drawn], order[at] = order[at], row
            start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
            score = bias + _dot(values, columns, start, end, weights)
            gradient = signs[row] * score - 1 + duals[row] / (2 * costs[row])
            if duals[row] == 0 and gradient > threshold:
                # Far on the right side: passed over until the others have settled.
                active -= 1
                order[at], order[active] = order[active], row
                continue
            at += 1
            projected = gradient if duals[row] else min(gradient, 0.0)
            highest, lowest = max(highest, projected), min(lowest, projected)
            if projected == 0:
                continue
            if curvatures[row] == 0:
                curvatures[row] = 1 + 1 / (2 * costs[row])
                for entry in range(start, end):
                    curvatures[row] += values[entry] ** 2 * scales[np.uint32(columns[entry])]
            change = max(-gradient / curvatures[row], -duals[row])
            duals[row] += change
            step = np.float32(change * signs[row])
            bias += change * signs[row]
            for entry in range(start, end):
                column = np.uint32(columns[entry])
                weights[column] += step * values[entry] * scales[column]
        threshold = highest if highest > 0 else np.inf
        if highest - lowest <= tolerance:
            if active == rows:
                break
            active, threshold = rows, np.inf
    return bias


@kernel
def _dot(values: Array, columns: Ids, start: np.uint64, end: np.uint64, weights: Array) -> float:
    # Two sums, so that an addition need not wait for the one before.
    even = odd = np.float32(0)
    one, two = np.uint64(1), np.uint64(2)
    while start + one < end:
        even += values[start] * weights[np.uint32(columns[start])]
        odd += values[start + one] * weights[np.uint32(columns[start + one])]
        start += two
    if start < end:
        even += values[start] * weights[np.uint32(columns[start])]
    return float(even + odd)
