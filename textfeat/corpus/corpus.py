"""Texts with what is known about each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from textfeat.corpus.values import table_of, take_texts
from textfeat.steps import Column


@dataclass(frozen=True, repr=False)
class Corpus:
    """Parallel lists with an entry per text.

    `labels` and `groups` are None where the input has no such column, and hold "" for a row that
    has none. `name` stands for the input in messages, and `sources` lists every file that was read.
    Where table columns were read, `texts` carries their values along.
    """

    texts: list[str]
    ids: list[str]
    labels: list[str] | None = None
    groups: list[str] | None = None
    name: str = "the corpus"
    sources: tuple[Path, ...] = ()

    @property
    def columns(self) -> tuple[Column, ...]:
        """The table columns, in the form that reads another file in the same way."""
        return table_of(self.texts).columns

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self):,} texts>"

    def take(self, rows: Iterable[int]) -> "Corpus":
        """The rows at these 0-based positions, in the order given."""
        rows = list(rows)

        def pick(cells: list[str]) -> list[str]:
            return [cells[row] for row in rows]

        return replace(
            self,
            texts=take_texts(self.texts, rows),
            ids=pick(self.ids),
            labels=None if self.labels is None else pick(self.labels),
            groups=None if self.groups is None else pick(self.groups),
        )
