"""An Optuna search: TPE proposes the settings, and Hyperband stops poor ones after a few folds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from zlib import crc32

from textfeat.engine.threads import in_threads, running, thread_count
from textfeat.errors import from_extra
from textfeat.tuning.axes import Axis, Point, Range
from textfeat.tuning.bench import Bench
from textfeat.tuning.space import Space
from textfeat.tuning.trial import Trial

_REDUCTION = 3  # One trial in so many goes on to so many times the folds.
_RANDOM_TRIALS = 5  # in each of Hyperband's brackets, before TPE learns from them


def library() -> Any:
    return from_extra("optuna", "--trials")


def search(bench: Bench, count: int, metric: str) -> list[Trial]:
    """Trials run one after another, so that each learns from the same ones under any `--jobs`."""
    optuna, folds, jobs = library(), bench.fold_count, thread_count()
    rungs = [_REDUCTION**power for power in range(folds) if _REDUCTION**power < folds]
    finished: list[Trial] = []

    def attempt(_: int) -> Trial:
        asked = study.ask()
        point = _suggested(asked, bench.space)
        for rung in [*rungs, folds]:
            with running(jobs):
                [trial] = bench.run([point], rung)
            if trial.error:
                study.tell(asked, float("inf"))  # TPE would propose a mere failure again
                return trial
            asked.report(trial.loss(metric), rung)
            # Nothing is pruned until there is a winner.
            if rung < folds and asked.should_prune() and finished:
                study.tell(asked, state=optuna.trial.TrialState.PRUNED)
                return replace(trial, pruned=True)
        study.tell(asked, trial.loss(metric))
        finished.append(trial)
        return trial

    seed = crc32(str(bench.seed).encode())
    with _silenced(optuna), running(1):
        study = optuna.create_study(
            study_name="textfeat",  # Hyperband deals trials into brackets by the name.
            sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS),
            pruner=optuna.pruners.HyperbandPruner(1, folds, _REDUCTION),
        )
        return in_threads(attempt, range(count), "Searching")


def _suggested(asked: Any, space: Space) -> Point:
    def draw(name: str, axis: Axis) -> Any:
        if not isinstance(axis, Range):
            return axis[asked.suggest_categorical(name, range(len(axis)))]
        suggest = asked.suggest_int if axis.is_whole else asked.suggest_float
        return axis.rounded(suggest(name, axis.low, axis.high, log=axis.is_logarithmic))

    model = draw("model", tuple(space.models))
    features = {name: draw(name, axis) for name, axis in space.features.items()}
    params = {name: draw(f"{model} {name}", axis) for name, axis in space.models[model].items()}
    return {"model": model, **features, **params}


@contextmanager
def _silenced(optuna: Any) -> Iterator[None]:
    earlier = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(earlier)
