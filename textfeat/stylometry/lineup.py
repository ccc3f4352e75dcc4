"""One author among imposters, and how well slices of one length tell them apart."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.counting import Counts
from textfeat.engine.tokens import Tokens
from textfeat.models.ridge import Ridge, balanced
from textfeat.models.slices import Slices
from textfeat.stylometry.habits import Habits

ORDERS, _FEATURES = (1, 3), 3000
_LONE_WORK = 0.55  # a new work's score, as a share of what one work's parts give each other
_WIDEST_GAP = 4  # standard deviations: few trials can look cleaner than new texts will be
_LEARNING = 0.25  # the score grows as this power of the known text, while there is little
_HALF_TRUST = 3.5  # works, at which the author's own trials count as much as everyone's
_KNEE = 2.5  # log odds past this grow slowly, as the tails are not normal
_WORK_SHARE = 0.6  # of a slice's variance, which further slices of the text do not average out


@dataclass(frozen=True, eq=False)
class Lineup:
    """Class 0 is the author. Scores become probabilities by two kinds of trial on known slices.

    In a true trial, one of the author's works is held out. In a false one, a whole imposter is,
    and so stands for a writer of whom nothing is known.
    """

    habits: Habits
    weights: Floats
    bias: float
    true_mean: float
    false_mean: float
    variance: float

    @classmethod
    def fit(cls, counts: Counts, slices: Slices, named: bool) -> "Lineup":
        """`named` says that the corpus names its works, and they are not merely its rows."""
        habits, rows = Habits.of_counts(counts, _FEATURES)
        gram = rows @ rows.T
        ridge, imposters = Ridge.fit(gram, slices.classes), int(slices.classes.max())
        true_mean, variance = _true_trials(ridge, slices if named else slices.in_families(gram))
        false_mean = 0.0
        if imposters > 1:
            false_mean, false_variance = _false_trials(ridge, slices.classes)
            variance = (variance + false_variance) / 2
        return cls(
            habits,
            rows.T @ ridge.duals[:, 0],
            ridge.duals[:, 0].sum(),
            true_mean,
            false_mean,
            max(variance, ((true_mean - false_mean) / _WIDEST_GAP) ** 2, 1e-4),
        )

    def scores(self, tokens: Tokens) -> Floats:
        return self.habits.of(tokens) @ self.weights + self.bias

    def probabilities(self, scores: Floats, slices: Array) -> Floats:
        """At even prior odds, from each text's mean score over so many slices."""
        gap = max(self.true_mean - self.false_mean, 0)
        variances = self.variance * (_WORK_SHARE + (1 - _WORK_SHARE) / slices)
        log_ratios = gap * (scores - (self.true_mean + self.false_mean) / 2) / variances
        return np.asarray(expit(_KNEE * np.arcsinh(log_ratios / _KNEE)))


def _true_trials(ridge: Ridge, slices: Slices) -> tuple[float, float]:
    """An author of few works has too few trials, so the imposters' true trials count too."""
    classes, works = slices.classes, slices.works
    scores = ridge.held_out(works)[np.arange(len(works)), classes]
    # Without a work, its author gets a smaller share by chance, and is known less well.
    left = 1 - np.bincount(works)[works] / np.bincount(classes)[classes]
    scores += 1 / (classes.max() + 1) - left / (classes.max() + left)
    expected = scores * np.where(slices.lone[classes], _LONE_WORK, left.clip(0.5) ** -_LEARNING)
    own, others = (flags & slices.testable for flags in (classes == 0, classes >= 0))
    mean, usual = (_moments(expected[flags], works[flags])[0] for flags in (own, others))
    trust = 1 / (1 + (_HALF_TRUST / slices.work_counts[0]) ** 2)
    doubt = trust * (1 - trust) * (mean - usual) ** 2
    return trust * mean + (1 - trust) * usual, _moments(scores[own], works[own])[1] + doubt


def _false_trials(ridge: Ridge, classes: Array) -> tuple[float, float]:
    scores, count = ridge.held_out(classes - 1)[classes > 0, 0], classes.max() + 1
    # With one class fewer, chance gives the author a larger share.
    mean, variance = _moments(scores - (1 / (count - 1) - 1 / count), classes[classes > 0])
    return max(mean, 0), variance  # a stranger may be nearer than these few happen to be


def _moments(scores: Floats, sources: Array) -> tuple[float, float]:
    """The mean and the variance, with every source counting alike."""
    shares = balanced(sources)
    mean = shares @ scores
    return float(mean), float(shares @ (scores - mean) ** 2)
