"""Training on shards that do not fit in memory together. docs/large.md has the method."""

import logging
import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Any, cast

import numpy as np
from scipy.sparse import csr_matrix, vstack

from textfeat.engine.compiled import Array
from textfeat.errors import UsageError
from textfeat.evaluation.dataset import Dataset
from textfeat.evaluation.examples import Examples, numbered
from textfeat.evaluation.on_disk import OnDisk, Runs
from textfeat.evaluation.training import Training
from textfeat.features.census import Usage
from textfeat.features.counted import Counted
from textfeat.features.options import parse_memory
from textfeat.features.shards import Shards
from textfeat.features.view import View
from textfeat.features.weighting import Weighting
from textfeat.models.members import Member
from textfeat.models.model import Model
from textfeat.models.rows import TrainingRows, class_shares, totals_by
from textfeat.models.slices import places
from textfeat.settings import Settings

DEFAULT_MEMORY = "4G"
_BYTES_A_VALUE = 80  # for cross-validation in memory
_LARGEST_SAMPLE = 2**22  # values
_FEWEST_OF_A_CLASS = 10

_Block = tuple[csr_matrix, Array]  # rows, and their classes


def share_in_memory(data: object, memory: str | int | None) -> float | None:
    """The share of the rows that a sample may have, or None if they all fit."""
    if not isinstance(data, Shards):
        if memory is not None:
            raise UsageError(
                "--memory is for a folder of shards, which `vectorize -o FOLDER/` writes."
            )
        return None
    fitting = parse_memory(memory or DEFAULT_MEMORY) / _BYTES_A_VALUE
    values = data.size.values
    return min(fitting / 2, _LARGEST_SAMPLE) / values if values > fitting else None


def streamed_model(name: str, data: Shards, folds: int | None, options: Mapping[str, Any]) -> str:
    """The model to train shard by shard."""
    too_large = "The shards do not fit in memory together"
    obstacles = {
        f"--model {name}": name not in ("auto", "nb", "lr"),
        "--folds": folds,
        "--with, --scale, --select or --reduce": options or data.settings.shapes,
    }
    for obstacle in filter(obstacles.get, obstacles):
        raise UsageError(
            f"{too_large}, as {obstacle} needs. --model nb and lr train on one at a time, and are "
            "scored on a --holdout. If you have the memory, raise --memory."
        )
    if name == "auto":
        logging.getLogger(__name__).warning(f"{too_large}, so the model is lr and not a blend.")
    return "lr" if name == "auto" else name


def sample_of(rows: OnDisk, share: float, seed: int) -> Dataset:
    """In memory, that share of each class's rows, but enough of the rarest to learn it."""
    truth = numbered(rows.labels)[1]
    wanted = np.maximum(share * np.bincount(truth), _FEWEST_OF_A_CLASS)
    order = np.lexsort((np.random.default_rng(seed).random(len(truth)), truth))
    return rows.take(np.sort(order[places(truth[order]) < wanted[truth[order]]])).in_memory()


class StreamedTraining(Training):
    """A sample's cross-validation chooses the parameter, and the model learns from all rows."""

    def __init__(self, sample: Examples, folds: Array, metric: str | None, rows: OnDisk) -> None:
        super().__init__(sample, folds, metric)
        self._rows = rows

    @property
    def texts(self) -> int:
        return len(self._rows)

    @cached_property
    def model(self) -> Model:
        runs, examples = self._rows.runs, self.examples
        learner = examples.recipe.learners[int(self.blend.weights.argmax())]
        view = _view(runs, examples.counts[0], cast(Settings, learner.view), self.texts)
        truth = numbered(self._rows.labels, examples.classes)[1]
        with TemporaryFile() as file:
            rows = _StreamedRows(runs, truth, view, file, len(examples.counts[0]))
            member = Member(learner.name, learner.fit(cast(TrainingRows, rows)), view, 0)
        return replace(self._model_of([member]), priors=class_shares(truth))


def _view(runs: Runs, sample: Counted, settings: Settings, texts: int) -> View:
    """IDF comes from the training rows alone, and the range of each style measure from a sample."""
    usages = {
        unit: Usage.joined([], vocabulary.width, settings)
        for unit, vocabulary in runs.counter.vocabularies.items()
    }
    for _, counted in runs.read("Finding frequencies"):
        for unit, counts in counted.blocks.items():
            usages[unit].add(Usage.of(counts, settings), slice(None))
    kept = {unit: usage.frequencies > 0 for unit, usage in usages.items()}
    weightings = {
        unit: Weighting.of(usage.frequencies[kept[unit]], texts, usage.length, settings)
        for unit, usage in usages.items()
    }
    return View(kept, weightings, View.fit(sample, settings)[0].style_range)


@dataclass(frozen=True, eq=False)
class _StreamedRows:
    """As much of `TrainingRows` as naive Bayes and logistic regression ask for."""

    runs: Runs
    classes: Array
    view: View
    file: IO[bytes]
    at_once: int  # rows that are known to fit in memory

    @property
    def class_count(self) -> int:
        return int(self.classes.max()) + 1

    @cached_property
    def class_totals(self) -> csr_matrix:
        sums: list[csr_matrix] = []
        for place, counted in self.runs.read("Training"):
            sums.append(totals_by(self.classes[place], self.view.of(counted)).sorted_indices())
            sums[-1].resize(self.class_count, self.view.width)
            # Adding each run to one total would pass over that total every time.
            while sums[1:] and (sums[-2].nnz < 2 * sums[-1].nnz or place.stop == len(self.classes)):
                sums.append(sums.pop() + sums.pop())
        return sums[0]

    def blocks(self) -> Iterator[_Block]:
        for starts in self._dealt.T:
            yield _joined(map(self._read, starts))

    @cached_property
    def _dealt(self) -> Array:
        """Each run gives rows to each block: on blocks of one class, a solver goes in circles."""
        count, starts = min(len(self.runs.rows), -(-len(self.classes) // self.at_once)), []
        for number, (matrix, classes) in enumerate(self._long_runs()):
            for block in range(count):
                starts.append(self.file.tell())
                own = slice((block + number) % count, None, count)
                pickle.dump((matrix[own], classes[own]), self.file, protocol=5)
        return np.reshape(starts, (-1, count))

    def _long_runs(self) -> Iterator[_Block]:
        """Short runs are joined, since the pieces number runs times blocks."""
        waiting: list[_Block] = []
        start = 0
        for place, counted in self.runs.read("Shuffling"):
            waiting.append((self.view.of(counted), self.classes[place]))
            if place.stop >= min(start + self.at_once, len(self.classes)):
                yield _joined(waiting)
                waiting, start = [], place.stop

    def _read(self, start: int) -> _Block:
        self.file.seek(start)
        return cast(_Block, pickle.load(self.file))


def _joined(blocks: Iterable[_Block]) -> _Block:
    matrices, classes = zip(*blocks, strict=True)
    return vstack(matrices, format="csr"), np.concatenate(classes)
