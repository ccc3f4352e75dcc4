"""The ranking as a table, for the terminal and the page."""

from collections.abc import Sequence

from textfeat.settings import METRICS
from textfeat.tuning.axes import spelled, written
from textfeat.tuning.trial import Trial

TITLES = {"log_loss": "Log loss", "accuracy": "Accuracy", "macro_f1": "Macro-F1"}


def setting_names(trials: Sequence[Trial]) -> list[str]:
    return list(dict.fromkeys(name for trial in trials for name in trial.settings))


def ranking_table(ranking: Sequence[Trial], metric: str) -> tuple[list[str], list[list[object]]]:
    """The header, and a row for each trial that ran on all folds."""
    complete = [trial for trial in ranking if trial.state == "complete"]
    names, others = setting_names(complete), [name for name in METRICS if name != metric]
    header = ["Rank", *map(written, names), TITLES[metric], "±", *(TITLES[m] for m in others)]
    return header, [
        [
            rank,
            *(spelled(trial.settings[name]) if name in trial.settings else "" for name in names),
            trial.score(metric),
            trial.spread(metric),
            *map(trial.score, others),
        ]
        for rank, trial in enumerate(complete, 1)
    ]
