"""Which settings the scores of a search depended on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textfeat.engine.compiled import Floats
from textfeat.tuning.axes import is_number, spelled
from textfeat.tuning.table import setting_names
from textfeat.tuning.trial import Trial


def levels(trials: Sequence[Trial], name: str) -> tuple[list[str], Floats]:
    """A setting's values in order, and each trial's place among them: NaN if it has none."""
    values = [trial.settings[name] for trial in trials if name in trial.settings]
    numeric = all(map(is_number, values))
    names = list(dict.fromkeys(map(spelled, sorted(values, key=None if numeric else spelled))))
    places = [
        names.index(spelled(trial.settings[name])) if name in trial.settings else np.nan
        for trial in trials
    ]
    return names, np.array(places, float)


def varied(trials: Sequence[Trial]) -> list[str]:
    return [name for name in setting_names(trials) if len(levels(trials, name)[0]) > 1]


def importances(trials: Sequence[Trial], metric: str, seed: int) -> dict[str, float]:
    """Each setting's share in a random forest that predicts the trials' ranks, the largest first.

    Ranks, since one hopeless trial would outweigh all others; on the folds that all trials had.
    """
    from scipy.stats import rankdata
    from sklearn.ensemble import RandomForestRegressor

    folds, names = min(len(trial.folds) for trial in trials), varied(trials)
    ranks = rankdata([replace(trial, folds=trial.folds[:folds]).loss(metric) for trial in trials])
    if not names or not np.ptp(ranks):
        return {}
    table = np.column_stack([levels(trials, name)[1] for name in names])
    generator = np.random.default_rng(seed)
    for column in table.T:
        # Or else having a parameter at all would stand in for the model that has it.
        absent = np.isnan(column)
        column[absent] = generator.choice(column[~absent], absent.sum())
    shares = RandomForestRegressor(random_state=seed % 2**31).fit(table, ranks).feature_importances_
    return dict(sorted(zip(names, shares.tolist(), strict=True), key=lambda pair: -pair[1]))
