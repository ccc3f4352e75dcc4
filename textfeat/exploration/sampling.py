"""Choosing rows from a corpus that is too large to show."""

import numpy as np

from textfeat.engine.compiled import Array


def balanced_sample(classes: Array, most: int, seed: int) -> Array:
    """At most so many rows, in order. The classes take turns, so that small ones stay whole."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    return np.sort(shuffled[np.argsort(places_in_class(classes[shuffled]), kind="stable")[:most]])


def places_in_class(classes: Array) -> Array:
    """For each row, how many earlier rows have its class."""
    order = np.argsort(classes, kind="stable")
    places = np.empty(len(classes), int)
    places[order] = np.arange(len(classes)) - np.searchsorted(classes[order], classes[order])
    return places
