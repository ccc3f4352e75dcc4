"""The whole job: evaluate a model on a labelled corpus, train it, and label what has no label."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from textfeat.corpus import Corpus
from textfeat.corpus.listing import first_few
from textfeat.corpus.values import key_of, table_of, with_table
from textfeat.errors import UsageError, require_type, unknown_name
from textfeat.evaluation.comparisons import held_out_comparison
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.evaluation.giveaways import giveaways
from textfeat.evaluation.odd_labels import notice_placeholders
from textfeat.evaluation.on_disk import OnDisk
from textfeat.evaluation.scores import Scores
from textfeat.evaluation.streamed import share_in_memory, streamed_model
from textfeat.evaluation.testing import Evaluation, cross_validated, tested
from textfeat.evaluation.trainer import Trainer
from textfeat.evaluation.training import Training
from textfeat.features.options import chosen_table, flag
from textfeat.features.shards import Shards
from textfeat.features.space import Features
from textfeat.models.delta_recipe import DeltaParams
from textfeat.models.model import Model, Predictions
from textfeat.models.recipes import checked_values
from textfeat.settings import METRICS, SHAPE_OPTIONS

log = logging.getLogger(__name__)

_HOLDOUT = 0.2  # at most, of shards that are too many to cross-validate


@dataclass(frozen=True, eq=False)
class Classification:
    training: Training
    evaluation: Evaluation | None
    questioned: Dataset  # the rows with no label, then those of the test corpus
    sources: tuple[Path, ...] = ()  # the files that were read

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
    memory: str | int | None = None,
    seed: int = 0,
    **options: Any,
) -> Classification:
    """Score on `test`, or on a `holdout` share, or else by cross-validation.

    `options` are token and feature options, such as `lemma=True`, `ngram=(1, 2)` or
    `select="chi2:500"`. The table columns that the corpus was read with are all used, unless
    `columns` names some of them, perhaps with other steps. A folder of shards that does not fit in
    `memory` is read one shard at a time.
    """
    params = params or {}
    for given in data, data if test is None else test:
        require_type(given, (Corpus, Features), "read_corpus and load give one")
    _check(model, params, folds, holdout, metric, test is not None, evaluate)
    if isinstance(data, Corpus):
        data = _with_chosen_columns(data, model, options)
        options.pop("columns", None)
    elif fixed := [name for name in options if name not in SHAPE_OPTIONS]:
        raise UsageError(
            f"{flag(fixed[0])} cannot change a feature file. "
            "Give it to vectorize, or give classify the corpus."
        )
    everything: Dataset
    unknown = list(map(str, [unknown] if isinstance(unknown, str | int) else unknown))
    share = share_in_memory(data, memory)
    if share and isinstance(data, Shards):
        model, everything = streamed_model(model, data, folds, options), OnDisk.of_shards(data)
        holdout = holdout or (min(share, _HOLDOUT) if evaluate and test is None else None)
    else:
        everything = Dataset.of(data)
    if model == "delta":
        _check_delta(data, options)
    tests = None if test is None else Dataset.of(test, like=data)
    require_labels(unknown, everything.labels + (tests.labels if tests else []))
    labelled, unlabelled = everything.without_labels(unknown).split()
    tests = tests and tests.without_labels(unknown)
    labelled = labelled.trainable()
    notice_placeholders(labelled.labels)
    relations = labelled.relations()
    relations.announce()
    warnings = giveaways(labelled.table, labelled.labels)
    for warning in warnings:
        log.warning(warning)

    trainer = Trainer(model, params, options, folds, metric, seed, share or 1.0)
    training = trainer.train(labelled, relations)
    evaluation = None
    if tests is not None:
        known = tests.split()[0]
        if evaluate and len(known):
            evaluation = tested(training.model, labelled, known, f"test on {known.name}")
    elif holdout:
        evaluation = trainer.hold_out(labelled, relations, holdout)
    elif evaluate and (training.folds >= 0).any():
        evaluation = cross_validated(training, labelled)
    if evaluate and not evaluation and test is None:
        log.warning(
            f"No score: each class ({first_few(training.examples.classes, 12)}) has only one "
            "work, or copies of one text, so there is no other to test it on."
        )
    if evaluation:
        evaluation.notes.extend(warnings)
    sources = tuple(file for own in (data, test) if isinstance(own, Corpus) for file in own.sources)
    questioned = unlabelled.joined(tests) if tests else unlabelled
    return Classification(training, evaluation, questioned, sources)


def _with_chosen_columns(corpus: Corpus, model: str, options: Mapping[str, Any]) -> Corpus:
    read = table_of(corpus.texts)
    table = chosen_table(read, options)
    if model == "auto":  # A word says more in a title than in the text below it.
        named = set(map(key_of, table.columns))
        table = read.only([*table.columns, *(c for c in read.headings if key_of(c) not in named)])
    return replace(corpus, texts=with_table(corpus.texts, table))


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
