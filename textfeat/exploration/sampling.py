"""Choosing rows from a corpus that is too large to show."""

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.models.slices import places


def balanced_sample(classes: Array, most: int, seed: int) -> Array:
    """At most so many rows, in order. The classes take turns, so that small ones stay whole."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    return np.sort(shuffled[np.argsort(places(classes[shuffled]), kind="stable")[:most]])
