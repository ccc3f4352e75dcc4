"""The whole job: evaluate a model on a labelled corpus, train it, and label what has no label."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.splits import assign_holdout
from textfeat.corpus.values import key_of, table_of, with_table
from textfeat.engine.compiled import Array
from textfeat.errors import UsageError, require_type, unknown_name
from textfeat.evaluation.comparisons import held_out_comparison
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.evaluation.examples import Examples, numbered
from textfeat.evaluation.folds import choose_folds, fold_notes, listed
from textfeat.evaluation.giveaways import giveaways
from textfeat.evaluation.leaks import Relations, work_numbers
from textfeat.evaluation.scores import Scores, score
from textfeat.evaluation.training import Training
from textfeat.features.options import chosen_table, flag
from textfeat.features.space import Features
from textfeat.models.delta_recipe import DeltaParams
from textfeat.models.model import Model, Predictions
from textfeat.models.recipes import checked_values
from textfeat.settings import METRICS, SHAPE_OPTIONS


@dataclass(frozen=True, eq=False)
class Evaluation:
    method: str
    scores: Scores
    rows: Dataset  # those that were scored
    predictions: Predictions
    notes: list[str]
    overlap: dict[str, int] = field(default_factory=dict)  # with the training side


@dataclass(frozen=True, eq=False)
class Classification:
    training: Training
    evaluation: Evaluation | None
    questioned: Dataset  # the rows with no label, then those of the test corpus

    @property
    def model(self) -> Model:
        """Trained on all labelled rows, when first asked for."""
        return self.training.model

    @property
    def members(self) -> dict[str, float]:
        """The model's members by name, with their weights."""
        learners, weights = self.training.examples.recipe.learners, self.training.blend.weights
        return {each.name: float(w) for each, w in zip(learners, weights, strict=True) if w}

    @property
    def scores(self) -> Scores | None:
        return self.evaluation.scores if self.evaluation else None

    def predictions(self) -> tuple[Dataset, Predictions]:
        """The questioned rows and their predictions or, where there are none, the rows scored."""
        if self.evaluation and not len(self.questioned):
            predictions = self.evaluation.predictions
            if self.training.examples.recipe.name == "delta" and not predictions.comparison:
                predictions = replace(predictions, comparison=held_out_comparison(self.training))
            return self.evaluation.rows, predictions
        return self.questioned, self.questioned.predicted_by(self.model)


def classify(
    data: Corpus | Features,
    *,
    test: Corpus | Features | None = None,
    model: str = "auto",
    params: Mapping[str, Any] | None = None,
    unknown: Sequence[str] = (),
    folds: int | None = None,
    holdout: float | None = None,
    metric: str | None = None,
    evaluate: bool = True,
    seed: int = 0,
    **options: Any,
) -> Classification:
    """Score on `test`, or on a `holdout` share, or else by cross-validation.

    `options` are token and feature options, such as `lemma=True`, `ngram=(1, 2)` or
    `select="chi2:500"`. The table columns that the corpus was read with are all used, unless
    `columns` names some of them, perhaps with other steps.
    """
    params = params or {}
    for given in data, data if test is None else test:
        require_type(given, (Corpus, Features), "read_corpus and load give one")
    _check(model, params, folds, holdout, metric, test is not None, evaluate)
    if isinstance(data, Corpus):
        read = table_of(data.texts)
        table = chosen_table(read, options)
        if model == "auto":  # A word says more in a title than in the text below it.
            named = set(map(key_of, table.columns))
            table = read.only(
                [*table.columns, *(c for c in read.headings if key_of(c) not in named)]
            )
        data = replace(data, texts=with_table(data.texts, table))
        options.pop("columns", None)
    elif fixed := [name for name in options if name not in SHAPE_OPTIONS]:
        raise UsageError(
            f"{flag(fixed[0])} cannot change a feature file. "
            "Give it to vectorize, or give classify the corpus."
        )
    unknown = list(map(str, [unknown] if isinstance(unknown, str | int) else unknown))
    everything = Dataset.of(data)
    if model == "delta":
        _check_delta(data, options)
    tests = everything.take(np.empty(0, int)) if test is None else Dataset.of(test, like=data)
    require_labels(unknown, everything.labels + tests.labels)
    labelled, unlabelled = everything.without_labels(unknown).split()
    tests = tests.without_labels(unknown)
    labelled = labelled.without_empty()
    relations = labelled.relations()
    relations.announce()
    warnings = giveaways(labelled.table, labelled.labels)
    for warning in warnings:
        logging.getLogger(__name__).warning(warning)

    def train(rows: Dataset, relations: Relations) -> Training:
        examples = Examples.of(rows.content, rows.labels, relations, model, params, options)
        examples = replace(examples, named_works=any(rows.groups), seed=seed)
        return Training(examples, choose_folds(examples.truth, relations, folds, seed), metric)

    training = train(labelled, relations)
    evaluation = None
    if test is not None:
        known = tests.split()[0]
        if evaluate and len(known):
            evaluation = tested(training.model, labelled, known, f"test on {known.name}")
    elif holdout:
        held = assign_holdout(training.examples.truth, relations.units, holdout, seed)
        kept = np.flatnonzero(~held & ~relations.straddling(held))
        if held.any():
            fitted = train(labelled.take(kept), relations.take(kept)).model
            rows = labelled.take(np.flatnonzero(held))
            method = f"hold-out of {held.mean():.0%}"
            evaluation = tested(fitted, labelled.take(kept), rows, method)
    elif evaluate and (training.folds >= 0).any():
        evaluation = _cross_validated(training, labelled)
    if evaluate and not evaluation and test is None:
        classes = training.examples.classes
        logging.getLogger(__name__).warning(
            f"No score: each class ({listed(classes, np.ones(len(classes), bool))}) has only one "
            "work, or copies of one text, so there is no other to test it on."
        )
    if evaluation:
        evaluation.notes.extend(warnings)
    return Classification(training, evaluation, unlabelled.joined(tests))


def _check(
    model: str,
    params: Mapping[str, Any],
    folds: int | None,
    holdout: float | None,
    metric: str | None,
    has_test: bool,
    evaluate: bool,
) -> None:
    values = [DeltaParams.of(params)] if model == "delta" else checked_values(model, params)
    if metric is not None and metric not in METRICS:
        raise unknown_name("metric", metric, METRICS)
    if metric and len(values) < 2:
        raise UsageError("--metric chooses a single model's parameter, and none is left to choose.")
    if folds is not None and not (isinstance(folds, Integral) and folds >= 2):
        raise UsageError(f"--folds {folds}: give a whole number, 2 or more.")
    if (
        folds
        and model in ("lr", "nb")
        and len(values) < 2
        and (has_test or holdout or not evaluate)
    ):
        raise UsageError("--folds has nothing to score or to choose here. Leave it out.")
    if holdout is not None and not 0 < holdout < 1:
        raise UsageError(f"--holdout {holdout}: give a share between 0 and 1.")
    if holdout and (has_test or not evaluate):
        raise UsageError("--holdout does not go with --test or --no-evaluate.")


def _check_delta(data: Corpus | Features, options: Mapping[str, Any]) -> None:
    stored = data.settings.options() if isinstance(data, Features) else {"columns": data.columns}
    for name in ("columns", *SHAPE_OPTIONS):
        if options.get(name) or stored.get(name):
            raise UsageError(
                f"{flag(name)} does not go with --model delta, which reads only the most "
                "frequent words. Choose another model."
            )


def _cross_validated(training: Training, labelled: Dataset) -> Evaluation:
    examples = training.examples
    rows, predictions = training.cross_validate()
    scores = _scored(
        predictions, [labelled.labels[row] for row in rows], examples.relations.units[rows]
    )
    by_work = ", by work" if any(labelled.groups) else ""
    method = f"{training.folds.max() + 1}-fold cross-validation{by_work}"
    notes = fold_notes(examples.classes, examples.truth, examples.relations, training.folds)
    return Evaluation(method, scores, labelled.take(rows), predictions, notes)


def tested(model: Model, trained: Dataset, rows: Dataset, method: str) -> Evaluation:
    """The model's scores on these rows, with what they share with those it was trained on."""
    predictions = rows.predicted_by(model)
    rows = rows.spelled_like(model.classes)
    scores = _scored(predictions, rows.labels, work_numbers(rows.groups, len(rows)))
    overlap = rows.overlap_with(trained)
    notes = []
    if overlap["duplicates"]:
        notes.append(
            f"{overlap['duplicates']:,} of {len(rows):,} test texts overlap with training: "
            "they are duplicates or near-duplicates of training texts, which flatters the score."
        )
    if overlap["same_work"]:
        notes.append(
            f"{overlap['same_work']:,} of {len(rows):,} test texts overlap with training: "
            "they are from works that it also has. The score does not hold for new works."
        )
    if len(scores.classes) > len(model.classes):
        new = np.arange(len(scores.classes)) >= len(model.classes)
        notes.append(
            f"Training has no text of {listed(scores.classes, new)}. Those count as errors."
        )
    if lone := _never_tested(scores, model):
        notes.append(f"No text of {lone} was tested.")
    return Evaluation(method, scores, rows, predictions, notes, overlap)


def _never_tested(scores: Scores, model: Model) -> str:
    return listed(
        model.classes, np.array([not scores.per_class[name].texts for name in model.classes])
    )


def _scored(predictions: Predictions, labels: Sequence[str], units: Array) -> Scores:
    classes, truth = numbered(labels, predictions.classes)
    unseen = len(classes) - len(predictions.classes)
    probabilities = np.pad(predictions.probabilities, ((0, 0), (0, unseen)))
    return score(classes, truth, predictions.indices, probabilities, units)
