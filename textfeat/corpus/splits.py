"""Folds that keep each work whole and hold out a share of every class."""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer]

ALWAYS_TRAIN = -1  # the fold of a row that is never held out


def units_per_class(classes: Integers, units: Integers) -> Integers:
    """How many different units each class has rows in."""
    pairs = np.unique(classes.astype(np.int64) * (int(units.max()) + 1) + units)
    return np.bincount(pairs // (int(units.max()) + 1))


def assign_folds(classes: Integers, units: Integers, folds: int, seed: int) -> Integers:
    """Each row's fold. Rows of one unit (a work, a set of duplicates, or one row) share a fold.

    Every fold holds out about the same share of every class. A class's few works are dealt out in
    turn, largest first. Its many units go in runs, in the order of the file: neighbours there
    tend to share a date or a subject, which new texts will not. A class's only unit is never held
    out, since nothing would be left to learn the class from.
    """
    _, first_rows, units, sizes = np.unique(units, True, True, True)
    # A unit with rows of several classes is dealt with the class that has the fewest units.
    counts = units_per_class(classes, units)
    scarcest_last = np.argsort(-counts[classes], kind="stable")
    unit_classes = np.empty(len(sizes), int)
    unit_classes[units[scarcest_last]] = classes[scarcest_last]
    # One order of works for every labelling would lift shuffled labels a little above chance.
    generator = np.random.default_rng([seed, crc32(classes.astype("<i8").tobytes())])
    chance = generator.random(len(sizes))
    unit_folds, dealt = np.full(len(sizes), ALWAYS_TRAIN), 0
    by_class = np.lexsort((first_rows, unit_classes))
    for own in np.split(by_class, np.cumsum(np.bincount(unit_classes))[:-1]):
        if len(own) < 2:
            continue
        if len(own) > 2 * folds and sizes[own].max() <= sizes[own].sum() / folds:
            own = np.roll(own, generator.integers(len(own)))
            unit_folds[own] = (np.cumsum(sizes[own]) - sizes[own] / 2) * folds // sizes[own].sum()
        else:
            turns = (dealt + np.arange(len(own))) % folds
            unit_folds[own[np.lexsort((chance[own], -sizes[own]))]] = turns
            dealt += len(own)
    row_folds = unit_folds[units]
    # Shared units can still put all of a class in one fold.
    for lonely in np.flatnonzero(units_per_class(classes, row_folds + 1) == 1):
        row_folds[np.isin(units, units[classes == lonely])] = ALWAYS_TRAIN
    return row_folds


def assign_holdout(
    classes: Integers, units: Integers, share: float, seed: int
) -> NDArray[np.bool_]:
    """Flags for about this share of each class's rows, in whole units, and never all of them."""
    units = np.unique(units, return_inverse=True)[1]
    chance = np.random.default_rng(seed).random(int(units.max()) + 1)
    decided, held = np.zeros(len(chance), bool), np.zeros(len(chance), bool)
    for index in np.argsort(units_per_class(classes, units), kind="stable"):
        own, sizes = np.unique(units[classes == index], return_counts=True)
        wanted = share * sizes.sum() - sizes[held[own]].sum()
        free = np.flatnonzero(~decided[own])
        free = free[np.argsort(chance[own[free]])]
        count = int((np.cumsum(sizes[free]) - sizes[free] / 2 < wanted).sum())
        count = min(max(count, not held[own].any()), len(free) - 1)
        held[own[free[: max(count, 0)]]] = True
        decided[own] = True
    return held[units]
