"""Rows to classify, whether they come as texts or as a feature file's counts."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.documents import DOCUMENT_ENDINGS
from textfeat.corpus.files import ending
from textfeat.corpus.labels import fold_name
from textfeat.corpus.values import Values, table_of, take_texts, with_columns, with_table
from textfeat.engine.compiled import Array
from textfeat.errors import InputError, unknown_name
from textfeat.evaluation.duplicates import duplicate_rows, duplicate_texts
from textfeat.evaluation.leaks import Relations
from textfeat.evaluation.odd_labels import ends_with_total
from textfeat.features.counted import Counted
from textfeat.features.space import Features
from textfeat.models.model import Model, Predictions


@dataclass(frozen=True, eq=False)
class Dataset:
    content: list[str] | Counted
    ids: list[str]
    labels: list[str]  # "" for none, like the groups
    groups: list[str]
    name: str

    @classmethod
    def of(cls, data: Corpus | Features, like: Corpus | Features | None = None) -> "Dataset":
        """With `like`, as texts or in the counts of that training data."""
        content = data.texts if isinstance(data, Corpus) else data.counted
        name = data.name if isinstance(data, Corpus) else "the feature file"
        if isinstance(like, Features) and isinstance(data, Corpus):
            content = like.space.counter.count(with_columns(data.texts, like.settings.columns))
        elif isinstance(like, Corpus) and isinstance(data, Corpus):
            content = with_columns(data.texts, like.columns)
        elif like is not None and isinstance(data, Features) and not _same_columns(like, data):
            raise InputError(
                "The test features have other columns than the training data. Give --test a "
                "corpus, or make the file with `vectorize --like` the training features."
            )
        return cls.labelled(content, data, name) if like is None else cls._of(content, data, name)

    @classmethod
    def labelled(cls, content: Any, data: Corpus | Features, name: str) -> Self:
        if not any(data.labels or ()):
            raise no_labels(data, name)
        return cls._of(content, data, name)

    @classmethod
    def _of(cls, content: Any, data: Corpus | Features, name: str) -> Self:
        blank = [""] * len(data.ids)
        return cls(content, data.ids, data.labels or blank, data.groups or blank, name)

    @property
    def table(self) -> Values:
        return self.content.table if isinstance(self.content, Counted) else table_of(self.content)

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Array) -> Self:
        if len(rows) == len(self):
            return self

        def pick(cells: list[str]) -> list[str]:
            return [cells[row] for row in rows.tolist()]

        cells = pick(self.ids), pick(self.labels), pick(self.groups)
        return type(self)(self._content_of(rows), *cells, self.name)

    def joined(self, other: "Dataset") -> "Dataset":
        content = self.content + other.content  # type: ignore[operator]
        if isinstance(content, list):
            content = with_table(content, self.table + other.table)
        cells = self.ids + other.ids, self.labels + other.labels, self.groups + other.groups
        return type(self)(content, *cells, self.name)

    def spelled_like(self, names: Sequence[str]) -> "Dataset":
        """With labels that differ from these names only in case or spaces spelled as they are."""
        spellings = {fold_name(name): name for name in names} | {name: name for name in names}
        new = {
            old: spellings.get(old) or spellings.get(fold_name(old), old)
            for old in set(self.labels)
        }
        return replace(self, labels=[new[label] for label in self.labels])

    def without_labels(self, unknown: Sequence[str]) -> "Dataset":
        labels = self.spelled_like(unknown).labels
        return replace(self, labels=["" if label in unknown else label for label in labels])

    def split(self) -> tuple["Dataset", "Dataset"]:
        """The rows with a label, and those without."""
        has_label = np.array([bool(label) for label in self.labels], bool)
        return self.take(np.flatnonzero(has_label)), self.take(np.flatnonzero(~has_label))

    def trainable(self) -> "Dataset":
        """Without a table's total and empty rows. Table values are evidence even with no text."""
        if ends_with_total(self.labels):
            logging.getLogger(__name__).warning(
                f"The row labelled {self.labels[-1]} is taken for the table's total, and left out "
                "of training. If it is a text, move it up."
            )
            return self.take(np.arange(len(self) - 1))._without_empty()
        return self._without_empty()

    def _without_empty(self) -> "Dataset":
        filled = self._has_text()
        if not filled.any():
            raise InputError(f"{self.name} has no labelled row with any text in it.")
        filled |= self.table.filled(len(self))
        if not filled.all():
            logging.getLogger(__name__).warning(
                f"{np.count_nonzero(~filled):,} empty texts are left out of training."
            )
        return self.take(np.flatnonzero(filled))

    def relations(self) -> Relations:
        return Relations.of(self.groups, self._copies())

    def overlap_with(self, training: "Dataset") -> dict[str, int]:
        """How many of these rows have a copy, and how many a work, on the training side."""
        works = set(zip(training.labels, training.groups, strict=True))
        own = zip(self.labels, self.groups, strict=True)
        return {
            "duplicates": int(training.copied(self).sum()),
            "same_work": sum(bool(work[1]) and work in works for work in own),
        }

    def copied(self, rows: "Dataset") -> Array:
        """Flags for those of the rows that have a copy here."""
        copies = self.joined(rows)._copies()
        return np.isin(copies[len(self) :], copies[: len(self)])

    def predicted_by(self, model: Model) -> Predictions:
        if isinstance(self.content, Counted):
            return model.predictions_from_counts(self.content)
        return model.predictions(self.content)

    def _content_of(self, rows: Array) -> Any:
        if isinstance(self.content, Counted):
            return self.content.take(rows)
        return take_texts(self.content, rows.tolist())

    def _has_text(self) -> Array:
        if not isinstance(self.content, Counted):
            return np.array([bool(text) and not text.isspace() for text in self.content], bool)
        return has_counts(self.content)

    def _copies(self) -> Array:
        if not isinstance(self.content, Counted):
            copies = duplicate_texts(self.content)
            # Rows that have only table values are not copies of one another for lacking a text.
            own = np.arange(len(self)) + len(self)
            return np.where(self._has_text(), copies, own) if self.table else copies
        blocks = list(self.content.blocks.values())
        return duplicate_rows(blocks[0]) if blocks else np.arange(len(self))


def _same_columns(like: Corpus | Features, data: Features) -> bool:
    return isinstance(like, Features) and (like.settings, like.names) == (data.settings, data.names)


def has_counts(counted: Counted) -> Array:
    blocks = counted.blocks.values()
    sizes = sum((np.diff(counts.indptr) for counts in blocks), np.full(len(counted), not blocks))
    return np.asarray(sizes > 0)


def no_labels(data: Corpus | Features, name: str) -> InputError:
    fix = "Name their column with --label."
    if isinstance(data, Features):
        fix = "Vectorize the corpus again, and name their column with --label."
    elif data.sources and all(ending(file) in DOCUMENT_ENDINGS for file in data.sources):
        fix = (
            "Put each author's files in a folder, as AUTHOR/WORK.txt, or name them AUTHOR_WORK.txt."
        )
    return InputError(f"{name} has no labels to learn from. {fix}")


def require_labels(wanted: Sequence[str], labels: Sequence[str]) -> None:
    present = {fold_name(label): label for label in set(labels) if label}
    for label in wanted:
        if fold_name(label) not in present:
            raise unknown_name("label", label, sorted(present.values()))
