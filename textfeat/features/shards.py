"""Features that stay on disk, a run of rows in each file."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, Protocol

from scipy.sparse import csr_matrix, vstack

from textfeat.corpus.values import reading_options
from textfeat.features.counted import Counted, stacked
from textfeat.features.space import Features, FeatureSpace, Size

Cells = tuple[list[str], list[str] | None, list[str] | None]


class Shard(Protocol):
    @property
    def rows(self) -> int: ...
    @property
    def values(self) -> int: ...
    def cells(self) -> Cells: ...
    def read(self, space: FeatureSpace) -> Features: ...


class Shards(Features):
    """Iterating gives each shard's `Features` in turn. `matrix` joins them in memory."""

    files: Sequence[Shard]
    _text_columns: tuple[str, ...]

    def __init__(
        self, space: FeatureSpace, files: Sequence[Shard], text_columns: tuple[str, ...]
    ) -> None:
        vars(self).update(space=space, files=files, _text_columns=text_columns)

    def __iter__(self) -> Iterator[Features]:
        return (file.read(self.space) for file in self.files)

    def __repr__(self) -> str:
        return f"<Shards: {self.size.rows:,} texts in {len(self.files):,} files>"

    @property
    def size(self) -> Size:
        rows, values = sum(own.rows for own in self.files), sum(own.values for own in self.files)
        return Size(rows, self.space.width, values)

    @property
    def reading(self) -> dict[str, Any]:
        return reading_options(self._text_columns, self.settings.columns)

    @cached_property
    def matrix(self) -> csr_matrix:
        return vstack([shard.matrix for shard in self], format="csr")

    @cached_property
    def counted(self) -> Counted:
        return stacked([shard.counted for shard in self], self.space.counter)

    @cached_property
    def _cells(self) -> list[list[str] | None]:
        columns = zip(*(file.cells() for file in self.files), strict=True)
        return [None if None in own else list(chain.from_iterable(own)) for own in columns]

    @property
    def ids(self) -> list[str]:
        return self._cells[0] or []

    @property
    def labels(self) -> list[str] | None:
        return self._cells[1]

    @property
    def groups(self) -> list[str] | None:
        return self._cells[2]
