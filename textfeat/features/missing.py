"""Measures that a short text cannot support are missing. Matrices hold the training median."""

import numpy as np

from textfeat.engine.compiled import Floats


def medians(measures: Floats) -> Floats:
    """Each column's median, and 0 for a column with no value at all."""
    known = (column[~np.isnan(column)] for column in measures.T)
    return np.array([np.median(column) if len(column) else 0.0 for column in known])


def filled(measures: Floats, fill: Floats) -> Floats:
    return np.where(np.isnan(measures), fill, measures)
