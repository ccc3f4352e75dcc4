"""What a step is given, and what it gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.corpus.values import Values
from textfeat.engine.compiled import Array, Floats
from textfeat.features.fitting import Fitting
from textfeat.settings import TokenSettings
from textfeat.steps import Column

Lesson = Floats | list[str]


class Block(NamedTuple):
    names: list[str]
    matrix: csr_matrix

    @classmethod
    def of(cls, features: dict[str, Array]) -> "Block":
        return cls(
            list(features), csr_matrix(np.column_stack(list(features.values())), dtype=float)
        )


class Memory:
    """What steps learn, in the order that they ask for it.

    A step is one function. While fitting, what it asks for is computed and recorded; afterwards
    the record is played back. So a fitted step is only numbers and names.
    """

    def __init__(self, lessons: Iterable[Lesson] | None = None) -> None:
        self.lessons: list[Lesson] = []
        self._earlier: Iterator[Lesson] | None = None if lessons is None else iter(lessons)

    def numbers(self, learn: Callable[[], Any]) -> Floats:
        return np.asarray(self._next(lambda: np.array(learn(), float, ndmin=1)), float)

    def levels(self, learn: Callable[[], Iterable[str]]) -> list[str]:
        return list(self._next(lambda: list(learn())))

    def _next(self, learn: Callable[[], Lesson]) -> Any:
        self.lessons.append(learn() if self._earlier is None else next(self._earlier))
        return self.lessons[-1]


@dataclass(frozen=True, eq=False)
class Source:
    column: Column
    name: str  # the column's, with the changes made to it
    values: Array
    table: Values
    tokens: TokenSettings
    memory: Memory
    fitting: Fitting | None  # None once fitted

    def partner(self, name: str) -> Array:
        return self.table[Column(name, self.column.kind)]

    def filled(self, values: Floats, fill: str = "median") -> Floats:
        """With the training median, mean or a fixed number wherever there is no finite one."""
        known = np.isfinite(values)

        def learn() -> float:
            if fill not in ("median", "mean"):
                return float(fill)
            return float(getattr(np, fill)(values[known])) if known.any() else 0.0

        [value] = self.memory.numbers(learn)
        return np.where(known, values, value)
