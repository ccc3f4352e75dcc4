"""One fold under one view: features fitted on its training rows, for any number of learners."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.evaluation.scores import score
from textfeat.features.counted import Counted
from textfeat.features.shaped import ShapedView
from textfeat.models.blend import Blend, HeldOut, fit_blend
from textfeat.models.members import fit_members
from textfeat.models.neighbours import Neighbours
from textfeat.models.recipes import Recipe
from textfeat.models.rows import TrainingRows, class_shares


class FoldScore(NamedTuple):
    texts: int
    accuracy: float
    macro_f1: float
    log_loss: float


@dataclass(frozen=True, eq=False)
class Fold:
    known: TrainingRows
    matrix: csr_matrix  # of the rows to score, like the rest
    seen: Array
    truth: Array
    works: Array

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        counted: Counted,
        truth: Array,
        works: Array,
        sides: tuple[Array, Array],
        seed: int,
    ) -> "Fold":
        """`sides` are the rows to train on, which hold every class, and the rows to score."""
        rest, held = sides
        # A learner that only keeps what it is given: just what `classify` would train it on.
        keeper = replace(recipe.learners[0], fit=cast(Any, lambda rows: rows))
        [member] = fit_members([keeper], [counted.take(rest)], truth[rest], works[rest], seed)
        if isinstance(view := member.view, ShapedView):
            matrix, seen = view.read(counted.take(held))
        else:
            seen = view.seen(matrix := view.of(counted.take(held)))
        return cls(cast(TrainingRows, member.scorer), matrix, seen, truth[held], works[held])

    def outputs(self, recipes: Sequence[Recipe]) -> list[Floats]:
        """What each recipe's learner makes of the rows to score."""
        scorers = (recipe.learners[0].fit(self.known) for recipe in recipes)
        if all(recipe.name == "knn" for recipe in recipes):
            first = cast(Neighbours, next(scorers))
            counts = [first.k, *(cast(Neighbours, each).k for each in scorers)]
            return list(first.votes(self.matrix, counts))
        return [scorer.scores(self.matrix) for scorer in scorers]

    def score(self, recipe: Recipe, output: Floats, rows: slice = slice(None)) -> FoldScore:
        """As in `classify`, a text that gives no evidence gets the priors and is an error."""
        truth, works, seen = self.truth[rows], self.works[rows], self.seen[rows]
        priors = class_shares(self.known.classes)
        held = HeldOut(output[None, rows], truth, np.arange(len(truth)), works)
        probabilities = np.where(seen[:, None], _probabilities(recipe, held), priors)
        predicted = np.where(seen, probabilities.argmax(axis=1), -1)
        own = score(list(map(str, range(len(priors)))), truth, predicted, probabilities, works)
        return FoldScore(own.texts, own.accuracy, own.macro_f1, own.log_loss)


def _probabilities(recipe: Recipe, held: HeldOut) -> Floats:
    """Scores that are not log odds get a temperature: each half of the works from the other."""
    if not recipe.calibrates:
        plain = Blend(np.ones(1), np.zeros(held.scores.shape[2]))
        return plain.probabilities(plain.logits(held.scores))
    probabilities, start = np.empty(held.scores.shape[1:]), np.array([recipe.learners[0].weight])
    odd = np.unique(held.works, return_inverse=True)[1] % 2 == 1
    for half in odd, ~odd:
        blend = fit_blend(held.take(~half), start, offsets=False, firmness=0.5)
        probabilities[half] = blend.probabilities(blend.logits(held.scores[:, half]))
    return probabilities
