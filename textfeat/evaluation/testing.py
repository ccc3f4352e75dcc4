"""Scoring a model on rows that it has not seen, and saying what may flatter the score."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.errors import InputError
from textfeat.evaluation.dataset import Dataset
from textfeat.evaluation.examples import numbered
from textfeat.evaluation.folds import fold_notes, listed
from textfeat.evaluation.leaks import work_numbers
from textfeat.evaluation.scores import Scores, score
from textfeat.evaluation.training import Training
from textfeat.models.model import Model, Predictions


@dataclass(frozen=True, eq=False)
class Evaluation:
    method: str
    scores: Scores
    rows: Dataset  # those that were scored
    predictions: Predictions
    notes: list[str]
    overlap: dict[str, int] = field(default_factory=dict)  # with the training side


def cross_validated(training: Training, labelled: Dataset) -> Evaluation:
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
    rows = rows.spelled_like(model.classes)
    return _evaluation(model, rows, method, rows.overlap_with(trained))


def tested_without_copies(model: Model, trained: Dataset, rows: Dataset, method: str) -> Evaluation:
    """For a hold-out that was chosen before the copies were known."""
    copied = trained.copied(rows)
    if copied.all():
        raise InputError(
            "Each held-out text has a copy among the others, so none can be scored. "
            "Give --test a corpus, or pass --no-evaluate."
        )
    overlap = {"duplicates": 0, "same_work": 0}
    evaluation = _evaluation(model, rows.take(np.flatnonzero(~copied)), method, overlap)
    if copied.any():
        evaluation.notes.append(
            f"{copied.sum():,} held-out texts have a copy among the others, and were not scored."
        )
    return evaluation


def _evaluation(model: Model, rows: Dataset, method: str, overlap: dict[str, int]) -> Evaluation:
    predictions = rows.predicted_by(model)
    scores = _scored(predictions, rows.labels, work_numbers(rows.groups, len(rows)))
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
