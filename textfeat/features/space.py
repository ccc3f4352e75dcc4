"""A fitted feature set, and texts in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix, hstack

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.renumbering import ranks_of
from textfeat.engine.sparse import document_frequencies, take_columns
from textfeat.features.counted import Counted, Counter, count_texts
from textfeat.features.limits import within_limits
from textfeat.features.missing import filled, medians
from textfeat.features.notices import notice_mixed_scripts
from textfeat.features.style import style_names
from textfeat.features.vocabulary import Hashed
from textfeat.features.weighting import Weighting
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Columns are the word n-grams, then the character n-grams, then the style measures."""

    counter: Counter
    weightings: Mapping[str, Weighting]
    style_medians: Floats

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

    def weigh(self, counted: Counted) -> csr_matrix:
        blocks = [self.weightings[unit].apply(counts) for unit, counts in counted.blocks.items()]
        return side_by_side(blocks, filled(counted.style, self.style_medians))

    def names(self) -> Array:
        vocabularies = self.counter.vocabularies
        names = [
            "char:" + vocabulary.names() if index else vocabulary.names()
            for index, vocabulary in enumerate(vocabularies.values())
        ]
        style = np.array([f"style:{name}" for name in style_names(self.settings.style)], object)
        return np.concatenate([*names, style])


def side_by_side(blocks: Sequence[csr_matrix], dense: Array) -> csr_matrix:
    blocks = [*blocks, csr_matrix(dense)] if dense.shape[1] else blocks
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

    @cached_property
    def names(self) -> list[str]:
        return list(self.space.names())

    @property
    def settings(self) -> Settings:
        return self.space.settings
