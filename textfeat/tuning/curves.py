"""How the winner's score moves with more texts, or with another value of one setting."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import in_threads
from textfeat.errors import InputError, UsageError
from textfeat.models.slices import places
from textfeat.tuning.axes import Point, Range, is_number
from textfeat.tuning.bench import Bench

_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)
_MOST_VALUES, _MOST_FOLDS = 7, 3


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    values: list[Any]
    training: Floats  # scores by value and fold, like the next
    held_out: Floats

    @classmethod
    def of(cls, name: str, scores: Sequence[tuple[Any, Floats]]) -> "Curve":
        both = np.array([own for _, own in scores])
        return cls(name, [value for value, _ in scores], both[:, :, 0], both[:, :, 1])


def curve_folds(bench: Bench) -> range:
    """Curves cost a fit for each value and fold, so they use only the first folds."""
    return range(min(bench.fold_count, _MOST_FOLDS))


def learning_curve(bench: Bench, point: Point, metric: str) -> Curve:
    """Scores by the number of training texts, which grow work by work in every class."""
    scores = {}
    for share in _SHARES:
        sides = [bench.sides(fold) for fold in curve_folds(bench)]
        sides = [(_part(bench, rest, share), held) for rest, held in sides]
        with suppress(InputError):  # Too few texts for a frequency limit or a reduction.
            size = round(float(np.mean([len(rest) for rest, _ in sides])))
            scores[size] = _scores(bench, point, sides, metric)
    return Curve.of("Training texts", list(scores.items()))


def validation_curve(bench: Bench, point: Point, name: str, metric: str) -> Curve:
    """Scores by the value of one setting, with the others as in the point."""
    axis, own = bench.space.axes(point["model"])[name], point[name]
    values = list(axis.spread(4) if isinstance(axis, Range) else axis)
    values = values[:: -(-len(values) // _MOST_VALUES)]
    values += [] if own in values else [own]
    sides, scores = [bench.sides(fold) for fold in curve_folds(bench)], []
    for value in sorted(values) if all(map(is_number, values)) else values:
        with suppress(InputError, UsageError):
            scores.append((value, _scores(bench, {**point, name: value}, sides, metric)))
    return Curve.of(name, scores)


def _part(bench: Bench, rows: Array, share: float) -> Array:
    chance = np.random.default_rng(bench.seed).random(bench.works.max() + 1)
    rows = rows[np.lexsort((chance[bench.works[rows]], bench.truth[rows]))]
    classes = bench.truth[rows]
    return np.sort(rows[places(classes) < share * np.bincount(classes)[classes]])


def _scores(
    bench: Bench, point: Point, sides: Sequence[tuple[Array, Array]], metric: str
) -> Floats:
    """For each fold, the score on as many training texts as are held out, and on those."""
    recipe = bench.space.recipe(point)
    bench.counts.of(recipe)

    def both(side: tuple[Array, Array]) -> list[float]:
        rest, held = side
        sample = np.random.default_rng(bench.seed).permutation(rest)[: len(held)]
        fold = bench.fold(recipe, (rest, np.concatenate([sample, held])))
        [output] = fold.outputs([recipe])
        parts = slice(len(sample)), slice(len(sample), None)
        return [getattr(fold.score(recipe, output, part), metric) for part in parts]

    return np.array(in_threads(both, sides, "Drawing curves"))
