"""The features that a trained model leans on for each class."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.evaluation.examples import Examples
from textfeat.exploration.distinctive import log_odds
from textfeat.exploration.naming import names_of, origins
from textfeat.exploration.sampling import balanced_sample
from textfeat.features.counted import Counted
from textfeat.models.frequent import WordList
from textfeat.models.linear import Linear
from textfeat.models.model import Model
from textfeat.models.rows import totals_by

_PASSAGES = 4000
_TOP, _CANDIDATES = 12, 60

_Scored = tuple[int, str, dict[str, float]]  # a class, a unit, and some features' scores


@dataclass(frozen=True)
class Reliance:
    weighed: bool  # or else the model has no weights, and these are what each class overuses
    features: dict[str, dict[str, list[str]]]  # by class and by unit: word, char, style or column


def find_reliance(model: Model, examples: Examples, classes: list[int]) -> Reliance:
    """For these classes, the features that add most to the class's lead in its own texts.

    That is a feature's weight above the average class's, times its excess in the class's texts.
    """
    truth = examples.truth[examples.sources]
    rows = balanced_sample(truth, max(_PASSAGES, len(model.classes)), seed=0)
    counts, truth = [counted.take(rows) for counted in examples.counts], truth[rows]
    weighed = list(_by_weight(model, counts, truth, classes))
    sums: dict[int, dict[str, Counter[str]]] = {index: {} for index in classes}
    for index, unit, scores in weighed or _by_use(counts[0], truth, classes):
        sums[index].setdefault(unit, Counter()).update(scores)
    return Reliance(
        bool(weighed),
        {
            model.classes[index]: {unit: _distinct(own, unit) for unit, own in units.items()}
            for index, units in sums.items()
        },
    )


def _by_weight(
    model: Model, counts: list[Counted], truth: Array, classes: list[int]
) -> Iterator[_Scored]:
    for member, share in zip(model.members, model.blend.weights, strict=True):
        scorer, view, counted = member.scorer, member.view, counts[member.source]
        # A language model's weights are corrections to shorter n-grams', and mean nothing alone.
        if not isinstance(scorer, Linear) or scorer.damping or isinstance(view, WordList):
            continue
        gains = share * _gains(scorer, view.of(counted), truth, classes)
        for unit, (columns, places) in origins(view).items():
            block = gains[:, columns]
            best = [_highest(own) for own in block]
            names = names_of(unit, places[np.concatenate(best)], counted.counter, view)
            for index, own, chosen in zip(classes, block, best, strict=True):
                if scores := {names[places[at]]: float(own[at]) for at in chosen}:
                    yield index, unit, scores


def _gains(scorer: Linear, matrix: csr_matrix, truth: Array, classes: list[int]) -> Array:
    """A row for each of the classes, and a column for each feature."""
    means = csr_matrix(totals_by(truth, matrix).multiply(1 / np.bincount(truth)[:, None]))
    usual = np.asarray(means.mean(axis=0)).ravel()
    usual_weights = np.asarray(scorer.weights.mean(axis=1)).ravel()
    slopes = scorer.slopes - scorer.slopes.mean()
    gains = np.zeros((len(classes), matrix.shape[1]), np.float32)
    for own, index in zip(gains, classes, strict=True):
        columns, values = means[index].indices, means[index].data
        weights = scorer.weights[columns][:, index].toarray().ravel() - usual_weights[columns]
        weights += scorer.mass[columns] * slopes[index]
        own[columns] = weights.clip(0) * (values - usual[columns]).clip(0)
    return gains


def _by_use(counted: Counted, truth: Array, classes: list[int]) -> Iterator[_Scored]:
    for unit, counts in counted.blocks.items():
        contrasts = [
            (index, contrast, contrast.best(_CANDIDATES))
            for index, contrast in enumerate(log_odds(abs(counts), truth))
            if index in classes
        ]
        wanted = np.concatenate([contrast.columns[best] for _, contrast, best in contrasts])
        names = names_of(unit, wanted, counted.counter)
        for index, contrast, best in contrasts:
            yield index, unit, {names[contrast.columns[at]]: contrast.scores[at] for at in best}


def _highest(scores: Array) -> Array:
    places = np.flatnonzero(scores)
    return places[np.argsort(-scores[places], kind="stable")[:_CANDIDATES]]


def _distinct(scores: Counter[str], unit: str) -> list[str]:
    """The best, less those that hold a better one or are held in it: they say the same."""
    gap, chosen = " " * (unit == "word"), list[str]()
    for name, _ in scores.most_common():
        pairs = (sorted([gap + name + gap, gap + other + gap], key=len) for other in chosen)
        repeats = unit in ("word", "char") and any(part in whole for part, whole in pairs)
        if name.strip() and not repeats:
            chosen.append(name)
    return chosen[:_TOP]
