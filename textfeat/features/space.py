"""A fitted feature set, and texts in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack

from textfeat.corpus.values import reading_options
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.renumbering import ranks_of
from textfeat.engine.sparse import document_frequencies, take_columns
from textfeat.features.counted import Counted, Counter, count_texts
from textfeat.features.fitting import Fitting
from textfeat.features.limits import within_limits
from textfeat.features.missing import filled, medians
from textfeat.features.notices import notice_mixed_scripts
from textfeat.features.shaping import Shaping
from textfeat.features.style import style_names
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
        notice_mixed_scripts(texts, settings.tokens)
        counted = count_texts(texts, settings)
        vocabularies, blocks, weightings = dict(counted.counter.vocabularies), {}, {}
        for unit, counts in counted.blocks.items():
            frequencies, vocabulary = document_frequencies(counts), vocabularies[unit]
            if not isinstance(vocabulary, Hashed) and not settings.vocabulary:
                kept = within_limits(counts, frequencies, settings, unit)
                if not kept.all():
                    vocabularies[unit], frequencies = vocabulary.take(kept), frequencies[kept]
                    counts = take_columns(counts, ranks_of(kept), len(frequencies))
            blocks[unit], weightings[unit] = counts, Weighting.fit(counts, frequencies, settings)
        counter = Counter(settings, vocabularies)
        space = cls(counter, weightings, medians(counted.style))
        return space, replace(counted, counter=counter, blocks=blocks)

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

    def names(self) -> Array:
        names = feature_names(self.counter)
        return self.shaping.names(names) if self.shaping else names


def feature_names(counter: Counter) -> Array:
    names = [
        "char:" + vocabulary.names() if index else vocabulary.names()
        for index, vocabulary in enumerate(counter.vocabularies.values())
    ]
    style = np.array([f"style:{name}" for name in style_names(counter.settings.style)], object)
    return np.concatenate([*names, style])


def side_by_side(blocks: Sequence[csr_matrix], dense: Array) -> csr_matrix:
    blocks = [*blocks, csr_matrix(dense)] if dense.shape[1] or not blocks else blocks
    return blocks[0] if len(blocks) == 1 else hstack(blocks, format="csr")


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
        return list(self.space.names())

    @property
    def settings(self) -> Settings:
        return self.space.settings
