"""What follows weighting: text features are scaled, selected and reduced; table columns join."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack

from textfeat.corpus.values import Values
from textfeat.engine.compiled import Array
from textfeat.features.fitting import Fitting
from textfeat.features.reduction import Reduction
from textfeat.features.scaling import UnitRange
from textfeat.features.selection import Selection
from textfeat.features.table.encoder import Encoder
from textfeat.settings import Settings, method_and_count

Stage = UnitRange | Selection | Reduction


@dataclass(frozen=True, eq=False)
class Shaping:
    stages: Sequence[Stage]  # of the text features, in order
    encoder: Encoder | None
    table_range: UnitRange | None  # for a learner that cannot take the table features as they are

    @classmethod
    def fit(
        cls, matrix: csr_matrix, table: Values, settings: Settings, fitting: Fitting
    ) -> tuple["Shaping", csr_matrix]:
        stages: list[Stage] = []

        def through(stage: Stage) -> csr_matrix:
            stages.append(stage)
            return stage.apply(matrix)

        if settings.scale:
            matrix = through(UnitRange.fit(matrix))
        if settings.select:
            matrix = through(Selection.fit(matrix, *method_and_count(settings.select), fitting))
        if settings.reduce:
            matrix = through(Reduction.fit(matrix, *method_and_count(settings.reduce), fitting))
            if fitting.form == "positive":
                matrix = through(UnitRange.fit(matrix))
        if not settings.columns:
            return cls(stages, None, None), matrix
        encoder, encoded = Encoder.fit(table.only(settings.columns), settings.tokens, fitting)
        unfit = encoder.flags("bare") | (encoder.flags("scaled") & (fitting.form == "positive"))
        rescales = fitting.form in ("scaled", "positive") and unfit.any()
        shaping = cls(stages, encoder, UnitRange.fit(encoded, unfit) if rescales else None)
        return shaping, shaping._joined(matrix, encoded)

    def apply(self, matrix: csr_matrix, table: Values) -> csr_matrix:
        for stage in self.stages:
            matrix = stage.apply(matrix)
        return self._joined(matrix, self.encoder.apply(table)) if self.encoder else matrix

    def names(self, names: Array) -> Array:
        """Given those of the weighted text features."""
        for stage in self.stages:
            names = stage.names(names)
        return np.concatenate([names, np.array(self.encoder.names if self.encoder else [], object)])

    def width(self, text_width: int) -> int:
        own = self.stages[-1].width if self.stages else text_width
        return own + len(self.encoder.names if self.encoder else ())

    def _joined(self, matrix: csr_matrix, encoded: csr_matrix) -> csr_matrix:
        encoded = self.table_range.apply(encoded) if self.table_range else encoded
        return hstack([matrix, encoded], format="csr")
