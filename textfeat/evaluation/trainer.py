"""Training one kind of model on any of a dataset's rows, in memory or shard by shard."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textfeat.corpus.splits import assign_holdout
from textfeat.engine.compiled import Array
from textfeat.evaluation.dataset import Dataset
from textfeat.evaluation.examples import Examples, numbered
from textfeat.evaluation.folds import choose_folds
from textfeat.evaluation.leaks import Relations
from textfeat.evaluation.on_disk import OnDisk
from textfeat.evaluation.streamed import StreamedTraining, sample_of
from textfeat.evaluation.testing import Evaluation, tested, tested_without_copies
from textfeat.evaluation.training import Training


@dataclass(frozen=True)
class Trainer:
    model: str
    params: Mapping[str, Any]
    options: Mapping[str, Any]
    folds: int | None
    metric: str | None
    seed: int
    share: float  # of rows on disk, that a sample in memory may have

    def train(self, rows: Dataset, relations: Relations) -> Training:
        if isinstance(rows, OnDisk):
            sample = sample_of(rows, self.share, self.seed)
            return StreamedTraining(*self._in_folds(sample, sample.relations()), self.metric, rows)
        return Training(*self._in_folds(rows, relations), self.metric)

    def hold_out(self, rows: Dataset, relations: Relations, holdout: float) -> Evaluation | None:
        """Score on that share, and train on the rest. None if no class has a work to spare."""
        held = assign_holdout(numbered(rows.labels)[1], relations.units, holdout, self.seed)
        if not held.any():
            return None
        kept = np.flatnonzero(~held & ~relations.straddling(held))
        trained, tests = rows.take(kept), rows.take(np.flatnonzero(held))
        model = self.train(trained, relations.take(kept)).model
        method = f"hold-out of {held.mean():.{0 if held.mean() > 0.01 else 2}%}"
        if not isinstance(tests, OnDisk):
            return tested(model, trained, tests, method)
        sample = sample_of(tests, self.share / held.mean(), self.seed)
        if len(sample) < len(tests):
            method += f" (a sample of its {len(tests):,} texts)"
        return tested_without_copies(model, trained, sample, method)

    def _in_folds(self, rows: Dataset, relations: Relations) -> tuple[Examples, Array]:
        recipe = self.model, self.params, self.options
        examples = Examples.of(rows.content, rows.labels, relations, *recipe)
        examples = replace(examples, named_works=any(rows.groups), seed=self.seed)
        return examples, choose_folds(examples.truth, relations, self.folds, self.seed)
