"""Rows of a folder of shards, of which one shard at a time is in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, cast

import numpy as np

from textfeat.corpus.values import Values
from textfeat.engine.compiled import Array
from textfeat.engine.ragged import string_offsets
from textfeat.engine.threads import report
from textfeat.evaluation.dataset import Dataset, has_counts
from textfeat.features.counted import Counted, Counter, stacked
from textfeat.features.shards import Shard, Shards
from textfeat.models.model import Model, Predictions


@dataclass(frozen=True, eq=False)
class Runs:
    """Like `Counted`, but read anew on each pass."""

    counter: Counter
    readers: Sequence[Callable[[], Counted]]
    rows: Sequence[Array]  # those meant, of what each reader gives

    def read(self, stage: str) -> Iterator[tuple[slice, Counted]]:
        """Each run, with its place among all the rows."""
        places = pairwise(string_offsets(self.rows).tolist())
        for done, (read, rows, place) in enumerate(
            zip(self.readers, self.rows, places, strict=True)
        ):
            if len(rows):
                counted = read()
                yield slice(*place), counted if len(rows) == len(counted) else counted.take(rows)
            report(stage, done + 1, len(self.rows))

    def take(self, rows: Array) -> "Runs":
        """`rows` are in order."""
        starts = string_offsets(self.rows)
        parts = zip(
            self.rows, np.split(rows, np.searchsorted(rows, starts[1:-1])), starts, strict=False
        )
        return replace(self, rows=[own[wanted - start] for own, wanted, start in parts])

    def __add__(self, other: Counted) -> "Runs":
        readers, rows = [*self.readers, lambda: other], [*self.rows, np.arange(len(other))]
        return replace(self, readers=readers, rows=rows)


class OnDisk(Dataset):
    @classmethod
    def of_shards(cls, shards: Shards) -> "OnDisk":
        def read(file: Shard) -> Counted:
            return file.read(shards.space).counted

        readers = [partial(read, file) for file in shards.files]
        runs = Runs(shards.space.counter, readers, [np.arange(file.rows) for file in shards.files])
        return cls.labelled(runs, shards, "the folder of shards")

    @property
    def runs(self) -> Runs:
        return cast(Runs, self.content)

    @property
    def table(self) -> Values:
        return Values()

    def in_memory(self) -> Dataset:
        counted = stacked([own for _, own in self.runs.read("Sampling")], self.runs.counter)
        return Dataset(counted, self.ids, self.labels, self.groups, self.name)

    def copied(self, rows: Dataset) -> Array:
        flags = np.zeros(len(rows), bool)
        for place, counted in self.runs.read("Looking for copies"):
            cells = self.ids[place], self.labels[place], self.groups[place]
            flags |= Dataset(counted, *cells, self.name).copied(rows)
        return flags

    def predicted_by(self, model: Model) -> Predictions:
        parts = [model.predictions_from_counts(own) for _, own in self.runs.read("Predicting")]
        return Predictions(
            model.classes,
            np.vstack([np.empty((0, len(model.classes))), *(own.probabilities for own in parts)]),
            [note for own in parts for note in own.notes],
            np.hstack([np.empty(0, bool), *(own.fits_none for own in parts)]),
        )

    def _content_of(self, rows: Array) -> Any:
        return self.runs.take(rows)

    def _has_text(self) -> Array:
        flags = np.zeros(len(self), bool)
        for place, counted in self.runs.read("Reading"):
            flags[place] = has_counts(counted)
        return flags

    def _copies(self) -> Array:
        """Unknown, since that needs all rows at once. `copied` checks the rows that are scored."""
        return np.arange(len(self))
