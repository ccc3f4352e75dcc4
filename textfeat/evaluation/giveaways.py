"""Table columns that all but determine the label."""

from collections.abc import Sequence

import numpy as np

from textfeat.corpus.values import NUMERIC, Values
from textfeat.engine.compiled import Array

_LEAST_ROWS = 10
_LEAST_JUDGED = 0.25  # of all rows
_ERRORS_LEFT = 0.1  # of those of always naming the commonest class
_MOST_BINS = 256


def giveaways(table: Values, labels: Sequence[str]) -> list[str]:
    """A warning for each column whose value alone tells a row's label from the other rows'."""
    warnings = []
    for column in (column for column in table.columns if column.kind != "words"):
        classes, values = np.unique(labels, return_inverse=True)[1], table[column]
        tries = [values, _binned(values)] if column.kind in NUMERIC else [values]
        if found := max(filter(None, (_hits(keys, classes) for keys in tries)), default=None):
            warnings.append(
                f"The column {column.name} all but determines the label: alone it gives the right "
                f"one for {found[0]:,} of the {found[1]:,} rows that share a value or a range with "
                "another. If new texts will not have it, the score is too high: leave it out."
            )
    return warnings


def _binned(values: Array) -> Array:
    known = np.sort(values[~np.isnan(values)])
    step = max(len(known) // _MOST_BINS, 4)
    return np.where(np.isnan(values), -1, np.searchsorted(known[step::step], values, "right"))


def _hits(values: Array, classes: Array) -> tuple[int, int] | None:
    """The rows whose class has a majority of the others with their value, of those judged."""
    keys = np.unique(values, return_inverse=True)[1]
    pairs = np.unique(keys * (classes.max() + 1) + classes, return_inverse=True)[1]
    others, alike = np.bincount(keys)[keys] - 1, np.bincount(pairs)[pairs] - 1
    judged, hits = int((others > 0).sum()), int((2 * alike > others).sum())
    if judged < max(_LEAST_ROWS, _LEAST_JUDGED * len(keys)):
        return None
    by_guessing = judged - np.bincount(classes[others > 0]).max()
    return (hits, judged) if judged - hits < _ERRORS_LEFT * by_guessing else None
