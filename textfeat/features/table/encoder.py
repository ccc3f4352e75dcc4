"""Table columns through their steps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack

from textfeat.corpus.values import NUMERIC, Values
from textfeat.engine.compiled import Array
from textfeat.features.fitting import Fitting
from textfeat.features.table import categories, dates, numbers
from textfeat.features.table.source import Block, Lesson, Memory, Source
from textfeat.settings import TokenSettings
from textfeat.steps import STEPS, Column

_METHODS: dict[str, Callable[[Source, str], Any]] = {
    name: getattr(module, name)
    for module in (numbers, categories, dates)
    for name in STEPS
    if hasattr(module, name)
}


@dataclass(frozen=True, eq=False)
class Encoder:
    columns: tuple[Column, ...]
    native: bool  # whether a category without steps of its own is one column of level numbers
    tokens: TokenSettings  # for a column of words
    lessons: Sequence[Lesson]

    @classmethod
    def fit(
        cls, table: Values, tokens: TokenSettings, fitting: Fitting
    ) -> tuple["Encoder", csr_matrix]:
        encoder, memory = cls(table.columns, fitting.form == "native", tokens, ()), Memory()
        matrix = encoder._matrix(table, memory, fitting)
        return replace(encoder, lessons=memory.lessons), matrix

    def apply(self, table: Values) -> csr_matrix:
        return self._matrix(table, Memory(self.lessons), None)

    @property
    def names(self) -> list[str]:
        return [f"column:{name}" for _, block in self._layout for name in block.names]

    def flags(self, role: str) -> Array:
        """For each feature, whether it has this role: one of the steps', or `native`."""
        return np.array([own == role for own, block in self._layout for _ in block.names], bool)

    @cached_property
    def _layout(self) -> list[tuple[str, Block]]:
        return list(self._blocks(Values.blank(self.columns, 1), Memory(self.lessons), None))

    def _matrix(self, table: Values, memory: Memory, fitting: Fitting | None) -> csr_matrix:
        blocks = [block.matrix for _, block in self._blocks(table, memory, fitting)]
        return hstack(blocks, format="csr")

    def _blocks(
        self, table: Values, memory: Memory, fitting: Fitting | None
    ) -> Iterator[tuple[str, Block]]:
        for column in self.columns:
            source = Source(column, column.name, table[column], table, self.tokens, memory, fitting)
            if column.kind in NUMERIC:
                missing = np.isnan(source.values)
                if memory.numbers(missing.any).item():
                    yield "unit", Block.of({f"{column.name} missing": missing})
                filled = source.filled(source.values, *column.arguments("impute")[-1:])
                source = replace(source, values=filled)
            for name, argument in column.plan:
                if STEPS[name].role == "change":
                    source = _METHODS[name](source, argument)
                elif self.native and column.kind == "category" and not column.has_own_features:
                    yield "native", categories.native(source, argument)
                else:
                    yield STEPS[name].role, _METHODS[name](source, argument)
