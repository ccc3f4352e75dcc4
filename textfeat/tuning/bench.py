"""Scoring points of a space on the same folds, with nothing computed twice that can be shared."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.engine.threads import in_threads
from textfeat.errors import InputError, UsageError
from textfeat.evaluation.folds import SET_ASIDE
from textfeat.models.recipes import Recipe
from textfeat.settings import Settings
from textfeat.tuning.axes import Point, described
from textfeat.tuning.counts import Counts
from textfeat.tuning.fold import Fold, FoldScore
from textfeat.tuning.space import Space
from textfeat.tuning.study import Study, digest
from textfeat.tuning.trial import Trial

_KEPT_FOLDS = 60


@dataclass(frozen=True, eq=False)
class Bench:
    space: Space
    counts: Counts
    classes: list[str]
    truth: Array  # for each text, like the next two
    works: Array
    folds: Array
    seed: int
    study: Study
    _narrowed: dict[object, Fold] = field(default_factory=dict)

    @cached_property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    def sides(self, fold: int) -> tuple[Array, Array]:
        """The rows to train on, and those to score."""
        held = self.folds == fold
        # A class whose every text has a copy in another work has no other rows to be learned from.
        aside = self.folds == SET_ASIDE
        aside &= np.isin(self.truth, self.truth[~held & ~aside])
        return np.flatnonzero(~held & ~aside), np.flatnonzero(held)

    def fold(self, recipe: Recipe, sides: tuple[Array, Array]) -> Fold:
        fold = Fold.of(recipe, self.counts.of(recipe), self.truth, self.works, sides, self.seed)
        return replace(fold, seen=fold.seen & self.counts.readable(recipe)[sides[1]])

    def run(
        self, points: Sequence[Point], folds: int | None = None, stage: str | None = None
    ) -> list[Trial]:
        """Each point on the first so many folds. One that cannot run is a failed trial."""
        numbers = range(folds or self.fold_count)
        keys = [f"{described(point)} #{digest(point)[:8]}" for point in points]
        errors: dict[str, str] = {}
        by_view: dict[object, dict[str, Recipe]] = {}
        for key, point in zip(keys, points, strict=True):
            try:
                recipe = self.space.recipe(point)
                if not all(self.study.get(key, fold) for fold in numbers):
                    self.counts.of(recipe)  # here, where they have all the threads
                    self.counts.readable(recipe)
                    by_view.setdefault(view_of(recipe), {})[key] = recipe
            except (InputError, UsageError) as error:
                errors[key] = str(error)
        tasks = list(product(by_view.values(), numbers))
        for failed in in_threads(lambda task: self._score(*task), tasks, stage):
            errors = failed | errors  # A trial keeps its first error.

        def scores(key: str) -> list[FoldScore]:
            return list(filter(None, (self.study.get(key, fold) for fold in numbers)))

        return [
            Trial(point, error=errors[key]) if key in errors else Trial(point, scores(key))
            for key, point in zip(keys, points, strict=True)
        ]

    def _score(self, alike: dict[str, Recipe], number: int) -> dict[str, str]:
        """Put the scores of recipes with one view on record. Returns the errors."""
        alike = {key: own for key, own in alike.items() if not self.study.get(key, number)}
        if not (recipes := list(alike.values())):
            return {}
        try:
            fold = self._prepared(recipes[0], number)
            outputs = fold.outputs(recipes)
        except (InputError, UsageError) as error:
            return dict.fromkeys(alike, str(error))
        for (key, recipe), output in zip(alike.items(), outputs, strict=True):
            self.study.add(key, number, fold.score(recipe, output))
        return {}

    def _prepared(self, recipe: Recipe, number: int) -> Fold:
        """Selected and reduced features are slow to fit and small, so later trials reuse them."""
        key, view = (view_of(recipe), number), recipe.learners[0].view
        fold = self._narrowed.get(key) or self.fold(recipe, self.sides(number))
        is_narrow = isinstance(view, Settings) and (view.reduce or view.select)
        if is_narrow and len(self._narrowed) < _KEPT_FOLDS:
            self._narrowed[key] = fold
        return fold


def view_of(recipe: Recipe) -> object:
    """The same for recipes whose learners can be given the same matrix."""
    learner = recipe.learners[0]
    # As text, since max_df=1 and max_df=1.0 are equal numbers and different settings.
    return repr((recipe.sources, learner.view)), recipe.sources[0].shapes and learner.form
