"""Ridge regression of authors on slices of text, in the dual, where holding a work out is free."""

from dataclasses import dataclass

import numpy as np

from textfeat.engine.compiled import Array, Floats

_PENALTY = 0.3  # for rows of length about 1


@dataclass(frozen=True, eq=False)
class Ridge:
    """A slice aims at 1 for its own class and 0 for the others, less the mean of those aims.

    So a text that is like no class more than another scores about 0 for each. Classes weigh alike,
    however many slices they have.
    """

    inverse: Floats
    aims: Floats
    duals: Floats

    @classmethod
    def fit(cls, gram: Floats, classes: Array) -> "Ridge":
        """`gram` has the slices' dot products. Classes are numbered from 0, with none missing."""
        count = classes.max() + 1
        aims = np.eye(count)[classes] - 1 / count
        penalties = _PENALTY / (len(classes) * balanced(classes))
        inverse = np.linalg.inv(gram + 1 + np.diag(penalties))  # the 1 is the intercept's column
        return cls(np.asarray(inverse, float), aims, inverse @ aims)

    def held_out(self, works: Array) -> Floats:
        """Each slice's scores from the fit without its work. Work -1 is never held out."""
        scores = self.aims.copy()
        for work in np.unique(works[works >= 0]):
            own = np.flatnonzero(works == work)
            scores[own] -= np.linalg.solve(self.inverse[np.ix_(own, own)], self.duals[own])
        return scores


def balanced(classes: Array) -> Floats:
    """Weights that sum to 1, with the same total for each class."""
    weights = 1 / np.bincount(classes)[classes]
    return np.asarray(weights / weights.sum())
