"""Choosing the folds, and saying what they cannot show."""

from collections.abc import Sequence

import numpy as np

from textfeat.corpus.listing import first_few
from textfeat.corpus.splits import ALWAYS_TRAIN, assign_folds, units_per_class
from textfeat.engine.compiled import Array
from textfeat.evaluation.leaks import Relations

SET_ASIDE = -2  # the fold of a row that cross-validation neither trains on nor scores
FOLDS = 5


def choose_folds(truth: Array, relations: Relations, folds: int | None, seed: int) -> Array:
    """Each text's fold. By default, no more folds than the typical class has works for."""
    units = units_per_class(truth, relations.units)
    if folds is None:
        folds = min(int(np.median(units[units > 1])), FOLDS) if (units > 1).any() else FOLDS
    assigned = assign_folds(truth, relations.units, folds, seed)
    aside = relations.straddling(assigned)
    # A class must keep rows in two folds, or it could not be learned when one is held out.
    pairs = np.unique([truth[~aside], assigned[~aside]], axis=1)
    sides = np.bincount(pairs[0], minlength=len(units))
    assigned[(sides < 2)[truth]] = ALWAYS_TRAIN
    assigned[aside] = SET_ASIDE
    held = assigned >= 0
    assigned[held] = np.unique(assigned[held], return_inverse=True)[1]
    return assigned


def fold_notes(
    classes: Sequence[str], truth: Array, relations: Relations, folds: Array
) -> list[str]:
    """What a reader of the cross-validated score should know."""
    units, count = units_per_class(truth, relations.units), folds.max() + 1
    unit = "work" if relations.has_works else "text"
    scored = np.bincount(truth[folds >= 0], minlength=len(classes)) > 0
    notes = []
    if not scored.all():
        notes.append(
            f"With only one {unit}, {listed(classes, ~scored)} cannot be tested on another: "
            "trained on in every fold, and left out of the score."
        )
    if (short := scored & (units < count)).any():
        notes.append(
            f"With fewer {unit}s than the {count} folds, {listed(classes, short)} is held out in "
            "only some folds, and trained on in all."
        )
    if scored.any() and np.median(units[scored]) <= 3:
        notes.append(
            f"Classes have so few {unit}s that a fold takes much of their training text away. "
            "Read the score as a lower bound: the final model learns from all of it."
        )
    if shared := int(((folds == ALWAYS_TRAIN) & scored[truth]).sum()):
        notes.append(
            f"{shared:,} texts were trained on in every fold, and not scored: their works, by "
            "title, also hold a class that could not be learned without them."
        )
    if aside := int((folds == SET_ASIDE).sum()):
        notes.append(f"{aside:,} texts have a copy in another work and took no part in the folds.")
    return notes


def listed(names: Sequence[str], flags: Array, most: int = 12) -> str:
    return first_few([name for name, flag in zip(names, flags, strict=True) if flag], most)
