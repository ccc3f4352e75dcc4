"""A fitted feature set, and texts in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, hstack

from textfeat.corpus.values import reading_options
from textfeat.engine.compiled import Array, Flags, Floats
from textfeat.engine.renumbering import ranks_of
from textfeat.engine.sparse import take_columns
from textfeat.features.census import learns_vocabulary
from textfeat.features.counted import Counted, Counter
from textfeat.features.fitting import Fitting
from textfeat.features.limits import passing
from textfeat.features.missing import filled, medians
from textfeat.features.notices import notice_scripts
from textfeat.features.shaping import Shaping
from textfeat.features.style import style_names
from textfeat.features.survey import Survey
from textfeat.features.vocabulary import Hashed
from textfeat.features.weighting import Weighting
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Columns are the word n-grams, then the character n-grams, then the style measures.

    Its `shaping` may narrow those, and adds the table columns.
    """

    counter: Counter
    weightings: Mapping[str, Weighting]
    style_medians: Floats
    shaping: Shaping | None = None

    @classmethod
    def fit(cls, texts: Sequence[str], settings: Settings) -> tuple["FeatureSpace", Counted]:
        """Learn the vocabulary and the weights. Also returns the texts' counts."""
        return cls.fit_counts(*Survey.of(texts, settings))

    @classmethod
    def fit_counts(cls, survey: Survey, counted: Counted) -> tuple["FeatureSpace", Counted]:
        """The same from the counts in the survey's columns."""
        space, kept = cls.of(survey)
        blocks = dict(counted.blocks)
        for unit, flags in kept.items():
            blocks[unit] = take_columns(blocks[unit], ranks_of(flags), int(flags.sum()))
        return space, replace(counted, counter=space.counter, blocks=blocks)

    @classmethod
    def of(cls, survey: Survey) -> tuple["FeatureSpace", dict[str, Flags]]:
        """Also returns the columns kept, for each block that the limits narrow."""
        notice_scripts(*survey.scripts)
        settings, texts = survey.settings, len(survey.style)
        vocabularies, weightings, kept = {}, {}, {}
        for unit, census in survey.censuses.items():
            vocabulary, usage = census.vocabulary, census.usage
            if learns_vocabulary(settings) and not isinstance(vocabulary, Hashed):
                flags = passing(usage, texts, settings, unit)
                if not flags.all():
                    vocabulary, usage, kept[unit] = vocabulary.take(flags), usage[flags], flags
            vocabularies[unit] = vocabulary
            weightings[unit] = Weighting.of(usage.frequencies, texts, usage.length, settings)
        return cls(Counter(settings, vocabularies), weightings, medians(survey.style)), kept

    @classmethod
    def unlearned(cls, settings: Settings) -> "FeatureSpace":
        """For settings that fix the columns, and whose weights need no texts."""
        weightings = dict.fromkeys(settings.orders, Weighting.of(np.empty(0, int), 0, 0, settings))
        return cls(Counter.of_presets(settings), weightings, np.empty(0))

    @property
    def settings(self) -> Settings:
        return self.counter.settings

    def shaped(self, counted: Counted, seed: int) -> "FeatureSpace":
        """With the steps that follow weighting fitted on these rows, whose labels stay unseen."""
        if not self.settings.shapes:
            return self
        shaping, _ = Shaping.fit(
            self.weigh(counted), counted.table, self.settings, Fitting(seed=seed)
        )
        return replace(self, shaping=shaping)

    def weigh(self, counted: Counted) -> csr_matrix:
        blocks = [self.weightings[unit].apply(counts) for unit, counts in counted.blocks.items()]
        matrix = side_by_side(blocks, filled(counted.style, self.style_medians))
        return self.shaping.apply(matrix, counted.table) if self.shaping else matrix

    @property
    def width(self) -> int:
        width = sum(own.width for own in self.counter.vocabularies.values())
        width += len(self.style_medians)
        return self.shaping.width(width) if self.shaping else width

    @property
    def nbytes(self) -> int:
        """Roughly: a place in the trie, a column and an IDF for each n-gram."""
        return 24 * self.width

    def names(self) -> Array:
        names = feature_names(self.counter)
        return self.shaping.names(names) if self.shaping else names


def feature_names(counter: Counter) -> Array:
    names = [
        prefix + own.names() if (prefix := name_prefix(counter.settings, unit)) else own.names()
        for unit, own in counter.vocabularies.items()
    ]
    return np.concatenate([*names, np.array(measure_names(counter.settings), object)])


def name_prefix(settings: Settings, unit: str) -> str:
    return "char:" if unit == "char" and settings.ngram else ""


def measure_names(settings: Settings) -> list[str]:
    return [f"style:{name}" for name in style_names(settings.style)]


def side_by_side(blocks: Sequence[csr_matrix], dense: Array) -> csr_matrix:
    blocks = [*blocks, csr_matrix(dense)] if dense.shape[1] or not blocks else blocks
    return blocks[0] if len(blocks) == 1 else hstack(blocks, format="csr")


class Size(NamedTuple):
    rows: int
    columns: int
    values: int


@dataclass(frozen=True, eq=False)
class Features:
    """A corpus as a matrix, a row for each of its rows: what a feature file holds."""

    space: FeatureSpace
    counted: Counted
    matrix: csr_matrix
    ids: list[str]
    labels: list[str] | None
    groups: list[str] | None

    @property
    def reading(self) -> dict[str, Any]:
        """The options with which `read_corpus` reads the same columns of another table."""
        return reading_options(self.counted.table.text_columns, self.settings.columns)

    @cached_property
    def names(self) -> list[str]:
        return list(self.space.names().tolist())

    @property
    def size(self) -> Size:
        return Size(len(self.ids), self.matrix.shape[1], self.matrix.nnz)

    @property
    def settings(self) -> Settings:
        return self.space.settings
