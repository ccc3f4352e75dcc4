"""The values of table columns, and texts that carry them along."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from textfeat.corpus.columns import fold
from textfeat.corpus.listing import listing
from textfeat.errors import InputError
from textfeat.steps import Column

NUMERIC = ("number", "date")
_LONGEST_HEADING = 100  # characters, on average


def key_of(column: Column) -> str:
    return f"{column.kind}:{fold(column.name)}"


def with_partners(columns: Iterable[Column]) -> dict[str, Column]:
    """All the columns that these read, by key."""
    named = {key_of(column): column for column in columns}
    partners = {key_of(other): other for column in named.values() for other in column.partners}
    return named | {key: other for key, other in partners.items() if key not in named}


def is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(values == "" if values.dtype == object else np.isnan(values))


@dataclass(frozen=True, eq=False)
class Values:
    """Numbers and dates are floats, with NaN for none. The rest are strings, with "" for none."""

    columns: tuple[Column, ...] = ()  # as they were named, each with its kind
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    text_columns: tuple[str, ...] = ()  # where the texts were, if further tables need telling

    @classmethod
    def blank(cls, columns: tuple[Column, ...], rows: int) -> "Values":
        arrays = {
            key: np.full(rows, np.nan) if column.kind in NUMERIC else np.full(rows, "", object)
            for key, column in with_partners(columns).items()
        }
        return cls(columns, arrays)

    def __bool__(self) -> bool:
        return bool(self.columns)

    def __getitem__(self, column: Column) -> NDArray[Any]:
        return self.arrays[key_of(column)]

    def __add__(self, other: "Values") -> "Values":
        arrays = {key: np.concatenate([own, other.arrays[key]]) for key, own in self.arrays.items()}
        return replace(self, arrays=arrays)

    def take(self, rows: Any) -> "Values":
        return replace(self, arrays={key: own[rows] for key, own in self.arrays.items()})

    def filled(self, rows: int) -> NDArray[np.bool_]:
        """Flags for the rows that have any value beside their text."""
        texts = set(map(key_of, self._texts))
        others = (own for key, own in self.arrays.items() if key not in texts)
        missing = [np.ones(rows, bool), *map(is_missing, others)]
        return np.asarray(~np.all(missing, axis=0))

    def with_texts(self, cells: Mapping[str, list[str]]) -> "Values":
        """With the text columns, by name, of which the rows' texts are made."""
        named = replace(self, text_columns=tuple(cells))
        apart = {key_of(c): np.array(cells[c.name], object) for c in named._texts if len(cells) > 1}
        return replace(named, arrays={**apart, **self.arrays})

    @property
    def headings(self) -> list[Column]:
        """The short ones among several text columns, such as titles."""
        lengths = {
            column: np.mean([len(cell) for cell in self[column] if cell] or [0])
            for column in self._texts
            if key_of(column) in self.arrays
        }
        limit = min(_LONGEST_HEADING, max(lengths.values(), default=0) / 2)
        return [column for column, length in lengths.items() if 0 < length <= limit]

    @property
    def _texts(self) -> list[Column]:
        return [Column(name, "words") for name in self.text_columns]

    def only(self, columns: Iterable[Column]) -> "Values":
        """These columns, with their own steps. One without a kind has the kind it was read as."""
        kinds = {fold(column.name): column.kind for column in self.columns}
        columns = tuple(c._replace(kind=c.kind or kinds.get(fold(c.name), "")) for c in columns)
        needed = with_partners(columns)
        if lacking := [c for key, c in needed.items() if key not in self.arrays or not c.kinds]:
            wanted = [
                ":".join(filter(None, [c.name, *c.kinds[:1] * bool(c.kind)])) for c in lacking
            ]
            raise InputError(
                f"These texts come without the table column(s) {listing(wanted)}. Give a frame, "
                "a list of dicts, or a corpus that read_corpus read with those `columns`."
            )
        return replace(self, columns=columns, arrays={key: self.arrays[key] for key in needed})


class Rows(list[str]):
    """Texts that keep their table values, so that whatever takes texts passes both on."""

    def __init__(self, texts: Iterable[str], table: Values) -> None:
        super().__init__(texts)
        self.table = table

    @overload
    def __getitem__(self, at: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: SupportsIndex | slice) -> str | list[str]:
        if isinstance(at, slice):
            return Rows(super().__getitem__(at), self.table.take(at))
        return super().__getitem__(at)


def table_of(texts: Iterable[str]) -> Values:
    return texts.table if isinstance(texts, Rows) else Values()


def with_table(texts: list[str], table: Values) -> list[str]:
    needed = table or table.text_columns or isinstance(texts, Rows)
    return Rows(texts, table) if needed else texts


def take_texts(texts: list[str], rows: list[int]) -> list[str]:
    return with_table([texts[row] for row in rows], table_of(texts).take(rows))


def reading_options(text_columns: tuple[str, ...], columns: tuple[Column, ...]) -> dict[str, Any]:
    return {name: own for name, own in {"text": text_columns, "columns": columns}.items() if own}


def with_columns(texts: list[str], columns: tuple[Column, ...]) -> list[str]:
    """The texts with just these of their table columns."""
    return with_table(texts, table_of(texts).only(columns))
