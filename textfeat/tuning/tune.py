"""The whole job: search, score the winner on texts that the search never saw, and train it."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.splits import assign_holdout, units_per_class
from textfeat.corpus.values import table_of, with_table
from textfeat.engine.compiled import Array
from textfeat.errors import InputError, UsageError, require_type, unknown_name
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.evaluation.examples import Examples, numbered
from textfeat.evaluation.folds import choose_folds, fold_notes
from textfeat.evaluation.giveaways import giveaways
from textfeat.evaluation.leaks import Relations
from textfeat.evaluation.scores import Scores
from textfeat.evaluation.testing import Evaluation, tested
from textfeat.evaluation.training import Training
from textfeat.features.options import chosen_table
from textfeat.models.model import Model
from textfeat.settings import METRICS, check_count
from textfeat.store.atomic import check_output
from textfeat.stylometry.options import unknown_labels
from textfeat.tuning import hyperband
from textfeat.tuning.axes import Point, described
from textfeat.tuning.bench import Bench
from textfeat.tuning.counts import Counts
from textfeat.tuning.space import Space
from textfeat.tuning.study import Study
from textfeat.tuning.trial import Trial

_HOLDOUT = 0.2
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: Dataset
    relations: Relations

    def take(self, flags: Array) -> "Labelled":
        rows = np.flatnonzero(flags)
        return Labelled(self.rows.take(rows), self.relations.take(rows))


@dataclass(frozen=True, eq=False)
class Tuning:
    history: list[Trial]  # in the order tried
    ranking: list[Trial]  # the best first, and no setting twice
    metric: str
    sampled: bool  # by Optuna, and not a grid
    notes: list[str]
    bench: Bench
    everything: Labelled
    searched: Labelled
    tests: Dataset
    test_method: str
    folds: int | None  # as asked for
    sources: tuple[Path, ...]  # the files that were read

    @property
    def best(self) -> Point:
        return self.ranking[0].settings

    @property
    def method(self) -> str:
        by_work = ", by work" if any(self.searched.rows.groups) else ""
        return f"{self.bench.fold_count}-fold cross-validation{by_work}"

    @cached_property
    def model(self) -> Model:
        """The winner, trained on all labelled rows of the corpus when first asked for."""
        return self._trained(self.everything)

    @cached_property
    def evaluation(self) -> Evaluation | None:
        """The winner, on texts that had no part in the search."""
        if not len(self.tests):
            return None
        model = self.model if self.searched is self.everything else self._trained(self.searched)
        return tested(model, self.searched.rows, self.tests, self.test_method)

    @property
    def scores(self) -> Scores | None:
        return self.evaluation.scores if self.evaluation else None

    def summary(self) -> dict[str, Any]:
        ranking, tested = [trial.summary(self.metric) for trial in self.ranking], self.evaluation
        return {
            "metric": self.metric,
            "best": ranking[0]["settings"],
            "best_score": ranking[0][self.metric],
            "search_method": self.method,
            "search_texts": len(self.searched.rows),
            "trials": len(self.history),
            "ranking": ranking,
            **(asdict(tested.scores) if tested else dict.fromkeys(Scores.__annotations__)),
            "method": tested and tested.method,
            "overlap": tested and tested.overlap,
            "notes": self.notes + (tested.notes if tested else []),
        }

    def _trained(self, labelled: Labelled) -> Model:
        rows, relations, seed = labelled.rows, labelled.relations, self.bench.seed
        arguments = self.bench.space.arguments(self.best)
        examples = Examples.of(rows.content, rows.labels, relations, *arguments)
        examples = replace(examples, named_works=any(rows.groups), seed=seed)
        return Training(examples, choose_folds(examples.truth, relations, self.folds, seed)).model


def tune(
    corpus: Corpus,
    grid: Mapping[str, Any] | None = None,
    *,
    trials: int | None = None,
    study: str | PathLike[str] | None = None,
    test: Corpus | None = None,
    holdout: float | None = None,
    model: str | None = None,
    params: Mapping[str, Any] | None = None,
    metric: str = "log_loss",
    folds: int | None = None,
    unknown: Sequence[str] = (),
    seed: int = 0,
    **options: Any,
) -> Tuning:
    """Try every combination in `grid`, or let Optuna choose so many `trials` from it.

    `grid` gives a list of values for "model", for token and feature options and for models'
    parameters: {"ngram": [(1, 1), (1, 2)], "alpha": [0.01, 0.1]}. With `trials`, it may give a
    range such as "0.001..1". `model`, `params` and `options` hold for all trials. A `study` file
    keeps the scores, and a search that finds one goes on from it.

    The winner is scored on `test`, or else on a `holdout` share of the works (a fifth).
    """
    for given in corpus, corpus if test is None else test:
        require_type(given, (Corpus,), "a search counts the texts anew, so use read_corpus")
    _check(trials, holdout, metric, folds, has_test=test is not None)
    table = chosen_table(table_of(corpus.texts), options)
    corpus = replace(corpus, texts=with_table(corpus.texts, table))
    options.pop("columns", None)
    options |= {"columns": table.columns} if table else {}
    space = Space.of(grid or {}, model, params or {}, options, sampled=bool(trials))
    points = [] if trials else space.points()
    everything, tests = _labelled(corpus, test, unknown_labels(unknown))
    searched, method = everything, f"test on {tests.name}"
    notes = giveaways(everything.rows.table, everything.rows.labels)
    if test is None:
        searched, tests = _held_out(everything, holdout or _HOLDOUT, seed)
        method = f"hold-out of {len(tests) / len(everything.rows):.0%}"
    sources = (*corpus.sources, *(test.sources if test else ()))
    if study:
        check_output(study, sources)
    bench = _bench(space, searched, folds, seed, metric, Path(study) if study else None)
    notes += fold_notes(bench.classes, bench.truth, searched.relations, bench.folds)
    if not len(tests):
        notes.append(
            "No class has the three works that it takes to keep one from the search, so the winner "
            "has no score of its own, and its rank flatters it. Give --test another corpus."
        )
    if trials:
        history = hyperband.search(bench, trials, metric)
    else:
        history = bench.run(points, stage="Searching")
    ranking = _ranking(history, metric, repr if trials else space.row_of)
    notes += _failures(ranking)
    return Tuning(
        history,
        ranking,
        metric,
        bool(trials),
        notes,
        bench,
        everything,
        searched,
        tests,
        method,
        folds,
        sources,
    )


def _check(
    trials: int | None, holdout: float | None, metric: str, folds: int | None, has_test: bool
) -> None:
    if metric not in METRICS:
        raise unknown_name("metric", metric, METRICS)
    for option, value, least in ("--trials", trials, 1), ("--folds", folds, 2):
        if value is not None:
            check_count(option, value, least)
    if holdout is not None and not 0 < holdout < 1:
        raise UsageError(f"--holdout {holdout}: give a share between 0 and 1.")
    if holdout and has_test:
        raise UsageError("--holdout does not go with --test: either one scores the winner.")
    if trials:
        hyperband.library()


def _labelled(
    corpus: Corpus, test: Corpus | None, unknown: Sequence[str]
) -> tuple[Labelled, Dataset]:
    rows = Dataset.of(corpus)
    tests = rows.take(np.empty(0, int)) if test is None else Dataset.of(test, like=corpus)
    require_labels(unknown, rows.labels + tests.labels)
    rows, unlabelled = rows.without_labels(unknown).split()
    tests = tests.without_labels(unknown).split()[0]
    if test is not None and not len(tests):
        raise InputError(f"{test.name} has no labels to score the winner by.")
    if len(unlabelled):
        _log.warning(f"{len(unlabelled):,} texts have no label and take no part in the search.")
    rows = rows.trainable()
    if len(set(rows.labels)) < 2:
        raise InputError(f"A search needs two labels or more, and found only {rows.labels[0]}.")
    relations = rows.relations()
    relations.announce()
    return Labelled(rows, relations), tests


def _held_out(everything: Labelled, share: float, seed: int) -> tuple[Labelled, Dataset]:
    """What the search may see, and what it may not. A class keeps two works for the folds."""
    truth, relations = numbered(everything.rows.labels)[1], everything.relations
    scarce = (units_per_class(truth, relations.units) < 3)[truth]
    held = assign_holdout(truth, relations.units, share, seed)
    held &= ~np.isin(relations.units, relations.units[scarce])
    searched = everything.take(~held & ~relations.straddling(held)) if held.any() else everything
    return searched, everything.take(held).rows


def _bench(
    space: Space, searched: Labelled, folds: int | None, seed: int, metric: str, path: Path | None
) -> Bench:
    rows, relations = searched.rows, searched.relations
    classes, truth = numbered(rows.labels)
    assigned = choose_folds(truth, relations, folds, seed)
    if len(classes) < 2 or assigned.max() < 1:
        raise InputError(
            f"{rows.name} leaves the search nothing to test on: that takes a class with two "
            "works or more, beside any that are held out. Add works, or lower --holdout."
        )
    assert isinstance(rows.content, list)
    made_from = {
        "another --seed": seed,
        "other data, or another share held out": [rows.content, rows.labels, rows.table.arrays],
        "other works or --folds": [relations.units, assigned],
        "another --metric": metric,
        "another search space": [space, space.word_lists()],
    }
    if space.values("stem"):
        made_from["NLTK's stems"] = space.values("stem")  # Studies of 0.1.0 lack this entry.
    counts, study = Counts(rows.content, space, assigned), Study(path, made_from)
    return Bench(space, counts, classes, truth, relations.units, assigned, seed, study)


def _ranking(history: list[Trial], metric: str, row_of: Callable[[Point], str]) -> list[Trial]:
    """Each row's best trial. Those that did not finish come last, and log loss settles ties."""
    rows: dict[str, Trial] = {}
    for trial in sorted(
        history, key=lambda t: (bool(t.error), t.pruned, t.loss(metric), t.loss("log_loss"))
    ):
        rows.setdefault(row_of(trial.settings), trial)
    return list(rows.values())


def _failures(ranking: Sequence[Trial]) -> list[str]:
    failed = [trial for trial in ranking if trial.error]
    if not failed:
        return []
    example = f"{described(failed[0].settings)}: {failed[0].error}"
    if len(failed) == len(ranking):
        raise InputError(f"No trial could run. With {example}")
    return [f"{len(failed):,} of {len(ranking):,} settings could not run, such as {example}"]
