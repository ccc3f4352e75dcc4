"""A view with the steps that follow weighting, all fitted on the same training rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.features.counted import Counted, Counter
from textfeat.features.fitting import Fitting
from textfeat.features.shaping import Shaping
from textfeat.features.space import feature_names
from textfeat.features.view import View
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class ShapedView:
    text: View
    shaping: Shaping

    @property
    def width(self) -> int:
        return self.shaping.width(self.text.width)

    @property
    def categorical(self) -> list[int]:
        """The columns that hold level numbers."""
        flags = self.shaping.encoder.flags("native") if self.shaping.encoder else np.empty(0)
        return list(map(int, np.flatnonzero(flags) + self.width - len(flags)))

    def of(self, counted: Counted) -> csr_matrix:
        return self.read(counted)[0]

    def read(self, counted: Counted) -> tuple[csr_matrix, Array]:
        """The matrix, and flags for the rows that hold a known n-gram or any table value."""
        text = self.text.of(counted)
        seen = self.text.seen(text) & bool(self.text.width)
        if self.shaping.encoder:
            seen |= counted.table.filled(len(counted))
        return self.shaping.apply(text, counted.table), seen

    def names(self, counter: Counter) -> list[str]:
        names = feature_names(counter)
        kept = [
            self.text.kept.get(unit, np.zeros(vocabulary.width, bool))
            for unit, vocabulary in counter.vocabularies.items()
        ]
        measures = np.arange(len(names) - sum(map(len, kept))) < self.text.style_range.shape[1]
        return list(self.shaping.names(names[np.concatenate([*kept, measures])]))


def fit_view(
    counted: Counted, settings: Settings, fitting: Fitting
) -> tuple[View | ShapedView, csr_matrix]:
    """Everything that the settings ask for, fitted on these rows; and the rows' matrix."""
    view, matrix = View.fit(counted, settings)
    if not settings.shapes:
        return view, matrix
    settings = replace(settings, tokens=counted.counter.settings.tokens)
    shaping, matrix = Shaping.fit(matrix, counted.table, settings, fitting)
    return ShapedView(view, shaping), matrix
