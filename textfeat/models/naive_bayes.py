"""Multinomial naive Bayes."""

import numpy as np

from textfeat.models.linear import Linear
from textfeat.models.rows import TrainingRows, class_shares


def naive_bayes(rows: TrainingRows, alpha: float) -> Linear:
    """P(feature | class) = (the class's total + α) / (all its totals + α × features)."""
    totals = rows.class_totals.T.tocsr()
    masses, features = np.asarray(totals.sum(axis=0))[0], totals.shape[0]
    slopes = np.log(alpha / (masses + alpha * features))
    priors = np.log(class_shares(rows.classes))
    return Linear((totals / alpha).log1p(), np.ones(features, bool), slopes, priors)
