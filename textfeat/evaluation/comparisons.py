"""Delta's distances for the texts that cross-validation scored."""

import numpy as np

from textfeat.evaluation.folds import SET_ASIDE
from textfeat.evaluation.training import Training
from textfeat.models.delta import Comparison
from textfeat.models.members import compared, fit_members


def held_out_comparison(training: Training) -> Comparison:
    """Each text against the works outside its fold, as when it was scored."""
    examples, folds = training.examples, training.folds
    [counted] = examples.counts

    def compare(fold: int) -> Comparison:
        rest = np.flatnonzero((folds != fold) & (folds != SET_ASIDE))
        known = examples.truth[rest], examples.relations.units[rest]
        members = fit_members(examples.recipe.learners, [counted.take(rest)], *known)
        comparison = compared(members, [counted.take(np.flatnonzero(folds == fold))])
        assert comparison
        return comparison

    stacked = Comparison.stack([compare(fold) for fold in range(folds.max() + 1)])
    return stacked.take(np.argsort(np.argsort(folds[folds >= 0], kind="stable")))
