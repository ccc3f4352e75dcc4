"""What came of one point of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.settings import METRICS
from textfeat.tuning.axes import Point, spelled
from textfeat.tuning.fold import FoldScore


@dataclass(frozen=True)
class Trial:
    settings: Point
    folds: Sequence[FoldScore] = ()
    pruned: bool = False  # stopped after some folds, as it was behind the others
    error: str = ""  # why it could not run

    @property
    def state(self) -> str:
        return "failed" if self.error else "pruned" if self.pruned else "complete"

    def score(self, metric: str) -> float:
        """The mean over the folds, each counting as many times as it has texts."""
        return float(np.average(self._values(metric), weights=[fold.texts for fold in self.folds]))

    def spread(self, metric: str) -> float:
        return float(np.std(self._values(metric)))

    def loss(self, metric: str) -> float:
        """The score, turned so that less is better."""
        if self.error:
            return np.inf
        return self.score(metric) if metric == "log_loss" else -self.score(metric)

    def summary(self, metric: str) -> dict[str, Any]:
        settings = {
            name: value if isinstance(value, int | float | None) else spelled(value)
            for name, value in self.settings.items()
        }
        return {
            "settings": settings,
            "state": self.state,
            **{name: self.score(name) if self.folds else None for name in METRICS},
            "fold_scores": self._values(metric),
            "error": self.error or None,
        }

    def _values(self, metric: str) -> list[float]:
        return [getattr(fold, metric) for fold in self.folds]
