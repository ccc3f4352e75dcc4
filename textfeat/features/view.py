"""What a model sees of the counts: columns, weights and scales, all from its training rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats, Ids
from textfeat.engine.lazy import lazy
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.renumbering import ranks_of
from textfeat.engine.sparse import document_frequencies, take_columns
from textfeat.features.counted import Counted
from textfeat.features.limits import within_limits
from textfeat.features.missing import filled, medians
from textfeat.features.space import side_by_side
from textfeat.features.weighting import Weighting
from textfeat.settings import Settings

_Columns = tuple[Ids | None, int]  # the new number of each, unless all are kept; and how many are


@dataclass(frozen=True, eq=False)
class View:
    kept: Mapping[str, Array]  # for each block used, a flag for each column
    weightings: Mapping[str, Weighting]
    style_range: Floats  # the lowest, median and highest value of each measure used

    @classmethod
    def fit(cls, counted: Counted, settings: Settings) -> tuple["View", csr_matrix]:
        """`settings` may ask for fewer blocks and orders than were counted.

        The steps that follow weighting are not fitted here: `shaped.fit_view` adds them.
        """
        kept, weightings, blocks = {}, {}, []
        for unit, (lowest, highest) in settings.orders.items():
            counts, vocabulary = counted.blocks[unit], counted.counter.vocabularies[unit]
            frequencies = document_frequencies(counts)
            if isinstance(vocabulary, Ngrams):
                frequencies[(vocabulary.orders < lowest) | (vocabulary.orders > highest)] = 0
            kept[unit] = within_limits(counts, frequencies, settings, unit)
            counts = _only(counts, *_columns_of(kept[unit]))
            weightings[unit] = Weighting.fit(counts, frequencies[kept[unit]], settings)
            blocks.append(weightings[unit].apply(counts))
        style = counted.style if settings.style else counted.style[:, :0]
        style = filled(style, middle := medians(style))
        view = cls(kept, weightings, np.array([style.min(axis=0), middle, style.max(axis=0)]))
        return view, view._joined(blocks, counted)

    @lazy
    def width(self) -> int:
        return sum(width for _, width in self._columns.values()) + len(self.style_range[0])

    def of(self, counted: Counted) -> csr_matrix:
        blocks = [
            self.weightings[unit].apply(_only(counted.blocks[unit], *columns))
            for unit, columns in self._columns.items()
        ]
        return self._joined(blocks, counted)

    def seen(self, matrix: csr_matrix) -> Array:
        """Flags for the rows that hold any n-gram of the view. Style measures are never absent."""
        if not self.kept:
            return np.ones(matrix.shape[0], bool)
        if measures := self.style_range.shape[1]:
            matrix = matrix[:, :-measures]
        return np.asarray(matrix.indptr[1:] > matrix.indptr[:-1])

    @lazy
    def _columns(self) -> dict[str, _Columns]:
        return {unit: _columns_of(flags) for unit, flags in self.kept.items()}

    def _joined(self, blocks: list[csr_matrix], counted: Counted) -> csr_matrix:
        if not self.style_range.size:
            return side_by_side(blocks, counted.style[:, :0])
        # From 0 to 1, like the n-grams beside them. Naive Bayes must never see less than 0.
        low, middle, high = self.style_range
        style = filled(counted.style[:, : len(low)], middle).clip(low, high)
        return side_by_side(blocks, (style - low) / np.where(high > low, high - low, 1))


def _columns_of(flags: Array) -> _Columns:
    width = int(np.count_nonzero(flags))
    return ranks_of(flags) if width < len(flags) else None, width


def _only(counts: csr_matrix, new_columns: Ids | None, width: int) -> csr_matrix:
    return counts if new_columns is None else take_columns(counts, new_columns, width)
