"""From members' scores to probabilities that are as sure as held-out works allow."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax, softmax

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ragged import offsets_of

# How far the fit is expected to move from the defaults: standard deviations of normal priors.
_TEMPERATURE_SPREAD = 0.25  # in logarithms, like the next
_WEIGHT_SPREAD = 0.9
_OFFSET_SPREAD = 0.3
_POOLING, _POOLING_SPREAD = 1.3, 0.3
_MOST_SCORES = 2**22  # of one member, in a fit


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Passages' scores from members that were not trained on their works."""

    scores: Floats  # by member, passage and class; NaN for a class that training lacked
    classes: Array
    texts: Array  # the text that each passage is from, in order
    works: Array

    def take(self, rows: Array) -> "HeldOut":
        return HeldOut(self.scores[:, rows], self.classes[rows], self.texts[rows], self.works[rows])

    @property
    def worth(self) -> float:
        """The number of independent observations: Kish's count of works."""
        sizes = np.unique(self.works, return_counts=True)[1]
        return float(sizes.sum() ** 2 / (sizes**2).sum()) if len(sizes) else 0.0


@dataclass(frozen=True, eq=False)
class Blend:
    weights: Floats  # for each member
    offsets: Floats  # for each class
    pooling: float = 1.0  # how much surer endless passages make a text than their mean would
    doubt: float = 0.0  # the probability that is spread evenly, whatever the scores

    def logits(self, scores: Floats) -> Floats:
        """Log odds by passage and class."""
        logits = np.einsum("m,mrc->rc", self.weights, scores) + self.offsets
        return np.where(np.isnan(logits), -np.inf, logits)

    def pooled(self, logits: Floats, texts: Array) -> Floats:
        """Log odds by text and class, given the text that each passage is from, in order."""
        counts = np.unique(texts, return_counts=True)[1]
        gains = 1 + (self.pooling - 1) * (1 - 1 / counts)
        totals = np.add.reduceat(logits, offsets_of(counts)[:-1])
        return np.asarray(totals * (gains / counts)[:, None])

    def probabilities(self, logits: Floats) -> Floats:
        return np.asarray((1 - self.doubt) * softmax(logits, axis=1) + self.doubt / logits.shape[1])


def fit_blend(held: HeldOut, defaults: Floats, *, offsets: bool, firmness: float = 1.0) -> Blend:
    """The likeliest blend, under priors centred on the default weights.

    Passages of one work count as one observation together. So a corpus of few works keeps the
    defaults, where a free fit would learn the accidents of its folds.
    """
    from scipy.optimize import minimize  # slow to import, and predicting needs none of it

    members, rows, class_count = held.scores.shape
    doubt = 0.25 / (len(np.unique(held.works)) + 4)
    blend = Blend(defaults, np.zeros(class_count), _POOLING, doubt)
    if not rows:
        return blend
    sample = held.take(np.arange(0, rows, 1 + rows * class_count // _MOST_SCORES))
    scores, truth = np.nan_to_num(sample.scores), (np.arange(len(sample.classes)), sample.classes)
    # A class that is never held out is never the answer here, which must not count against it.
    untested = np.bincount(sample.classes, minlength=class_count) == 0
    absent = np.where(np.isnan(sample.scores[0]) | untested, -np.inf, 0)
    spreads = np.repeat(
        [_TEMPERATURE_SPREAD / firmness, _WEIGHT_SPREAD, _OFFSET_SPREAD * offsets],
        [1, members, class_count],
    )
    worth = min(held.worth, len(sample.classes))

    def blend_at(point: Floats) -> Blend:
        moves = point * spreads
        weights = defaults * np.exp((moves[0] + moves[1 : 1 + members]).clip(-20, 20))
        return replace(blend, weights=weights, offsets=moves[1 + members :])

    def loss(point: Floats) -> tuple[float, Floats]:
        trial = blend_at(point)
        log_probabilities = log_softmax(trial.logits(scores) + absent, axis=1)
        errors = np.exp(log_probabilities)
        errors[truth] -= 1
        by_weight = np.einsum("mrc,rc->m", scores, errors) * trial.weights
        slopes = np.concatenate([[by_weight.sum()], by_weight, errors.sum(axis=0)])
        value = point @ point / 2 - worth * log_probabilities[truth].mean()
        return value, point + slopes * spreads * worth / len(errors)

    best = minimize(loss, np.zeros(len(spreads)), jac=True, method="L-BFGS-B", tol=1e-7).x
    return _with_pooling(blend_at(best), held)


def _with_pooling(blend: Blend, held: HeldOut) -> Blend:
    from scipy.optimize import minimize_scalar

    _, firsts, counts = np.unique(held.texts, return_index=True, return_counts=True)
    if counts.max() == 1:
        return blend
    long = held.take(np.repeat(counts > 1, counts))
    logits = blend.logits(long.scores)
    classes = held.classes[firsts[counts > 1]]
    worth = held.take(firsts[counts > 1]).worth

    def loss(move: float) -> float:
        trial = replace(blend, pooling=_POOLING * np.exp(move * _POOLING_SPREAD))
        probabilities = trial.probabilities(trial.pooled(logits, long.texts))
        return float(
            move**2 / 2 - worth * np.log(probabilities[np.arange(len(classes)), classes]).mean()
        )

    move = minimize_scalar(loss, bounds=(-4, 4), method="bounded").x
    return replace(blend, pooling=float(_POOLING * np.exp(move * _POOLING_SPREAD)))
