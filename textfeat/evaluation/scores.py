"""How good predictions are."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, stdtrit

from textfeat.engine.compiled import Array, Floats

_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class ClassScores:
    precision: float
    recall: float
    f1: float
    texts: int


@dataclass(frozen=True)
class Scores:
    """A text with no prediction counts as an error, and stands in no column of the confusion."""

    texts: int
    accuracy: float
    accuracy_interval: tuple[float, float]  # 95%
    macro_f1: float
    log_loss: float
    calibration_error: float
    mean_confidence: float
    majority_baseline: float
    unpredicted: int
    classes: list[str]
    per_class: dict[str, ClassScores]
    confusion: list[list[int]]  # a row for each true class, a column for each predicted one


def score(
    classes: list[str], truth: Array, predicted: Array, probabilities: Floats, units: Array
) -> Scores:
    """`truth` and `predicted` index the classes (-1: no prediction). A unit's rows are related."""
    size, right = len(classes), truth == predicted
    made = predicted >= 0
    cells = np.bincount(truth[made] * size + predicted[made], minlength=size * size)
    confusion = cells.reshape(size, size)
    hits, support, chosen = (
        confusion.diagonal(),
        np.bincount(truth, minlength=size),
        confusion.sum(0),
    )
    f1 = 2 * hits / np.maximum(support + chosen, 1)
    columns = hits / np.maximum(chosen, 1), hits / np.maximum(support, 1), f1, support
    of_truth = probabilities[np.arange(len(truth)), truth]
    confidence = probabilities.max(axis=1)
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return Scores(
        texts=len(truth),
        accuracy=float(right.mean()),
        accuracy_interval=share_interval(right, units),
        macro_f1=float(f1[support + chosen > 0].mean()),
        log_loss=float(-np.log(of_truth.clip(np.finfo(float).eps)).mean()),
        calibration_error=float(np.abs(np.bincount(bins, confidence - right)).sum() / len(truth)),
        mean_confidence=float(confidence.mean()),
        majority_baseline=float(support.max() / len(truth)),
        unpredicted=int((~made).sum()),
        classes=classes,
        per_class={
            name: ClassScores(*values)
            for name, *values in zip(classes, *(c.tolist() for c in columns), strict=True)
        },
        confusion=confusion.tolist(),
    )


def share_interval(flags: Array, units: Array) -> tuple[float, float]:
    """Clopper-Pearson, on the sample size that the units are worth (Korn and Graubard)."""
    units = np.unique(units, return_inverse=True)[1]
    count, rows, share = int(units.max()) + 1, len(flags), float(flags.mean())
    if count < 2:
        return 0.0, 1.0
    variance = (np.bincount(units, flags - share) ** 2).sum() / rows**2 * count / (count - 1)
    worth = min(share * (1 - share) / variance, rows) if variance > 1e-15 else count
    worth *= (stdtrit(rows - 1, 0.975) / stdtrit(count - 1, 0.975)) ** 2
    sizes = np.bincount(units)
    worth = max(worth, rows**2 / (sizes**2).sum())  # A unit is worth one observation at least.
    hits, misses = share * worth, (1 - share) * worth
    low = betaincinv(hits, misses + 1, 0.025) if hits else 0.0
    high = betaincinv(hits + 1, misses, 0.975) if misses else 1.0
    return float(low), float(high)
