"""What parts report of their rows, and what can only be said once all have reported."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from textfeat.corpus.decoding import note_encoding
from textfeat.corpus.labels import respelled, usual_spellings
from textfeat.corpus.listing import and_more, listing
from textfeat.corpus.where import Search, check_searches
from textfeat.errors import InputError

log = logging.getLogger(__name__)

SHOWN_EMPTY = 5
_Respellings = dict[str, str]


class Cells(NamedTuple):
    """A part's ids, labels and groups as they were written. None stands for no such column."""

    rows: Sequence[int]  # those that --where keeps, from 0 within the part
    ids: list[str] | None
    labels: list[str] | None
    groups: list[str] | None


@dataclass
class Tally:
    name: str
    rows: int = 0
    kept: int = 0
    spellings: dict[str, Counter[str]] = field(default_factory=dict)  # of "label" and "group"
    searches: list[Search] = field(default_factory=list)
    empty: int = 0
    first_empty: list[tuple[int, str]] = field(default_factory=list)  # row and id
    encodings: dict[str, tuple[str, int]] = field(default_factory=dict)  # first file, and count

    def count_files(self, encoding: str, first: str, count: int) -> None:
        first, earlier = self.encodings.get(encoding, (first, 0))
        self.encodings[encoding] = first, earlier + count

    def add(self, other: "Tally") -> None:
        """Count in the rows that follow."""
        for encoding, files in other.encodings.items():
            self.count_files(encoding, *files)
        self.first_empty += [(self.rows + row, id) for row, id in other.first_empty]
        del self.first_empty[SHOWN_EMPTY:]
        self.rows += other.rows
        self.kept += other.kept
        self.empty += other.empty
        for role, counts in other.spellings.items():
            self.spellings.setdefault(role, Counter()).update(counts)
        self.searches = list(map(Search.joined, self.searches, other.searches)) or other.searches

    def conclude(self) -> dict[str, _Respellings]:
        """Raise and warn for a whole corpus. Gives the spellings to change, by role."""
        for encoding, (first, count) in self.encodings.items():
            note_encoding(first + and_more(count - 1), encoding)
        if not self.rows:
            raise InputError(f"{self.name} holds no texts.")
        check_searches(self.searches, self.name, self.kept, self.rows)
        changes = {
            role: usual_spellings(counts, role, self.name)
            for role, counts in self.spellings.items()
        }
        if self.empty:
            ids = listing(id or f"{row + 1}" for row, id in self.first_empty)
            more = and_more(self.empty - SHOWN_EMPTY)
            log.warning("%s: %s empty text(s), id %s%s.", self.name, f"{self.empty:,}", ids, more)
        return changes


@dataclass(frozen=True)
class Naming:
    """Turns a part's cells into its ids, labels and groups within the whole corpus."""

    rows_before: int
    changes: dict[str, _Respellings]  # has "label" and "group" if the corpus has them

    def __call__(self, cells: Cells) -> tuple[list[str], list[str] | None, list[str] | None]:
        def names(role: str, written: list[str] | None) -> list[str] | None:
            if role not in self.changes:
                return None
            return respelled(written or [""] * len(cells.rows), self.changes[role])

        return self.ids(cells), names("label", cells.labels), names("group", cells.groups)

    def ids(self, cells: Cells) -> list[str]:
        """A row without an id goes by its number."""
        first = self.rows_before + 1
        if cells.ids is None and isinstance(cells.rows, range):
            return list(map(repr, range(first, first + len(cells.rows))))
        if cells.ids is None:
            return [f"{first + row}" for row in cells.rows]
        if all(cells.ids):
            return cells.ids
        return [id or f"{first + row}" for row, id in zip(cells.rows, cells.ids, strict=True)]


def settle(tallies: Sequence[Tally]) -> list[Naming]:
    """Give the errors and warnings that need the whole corpus, and a Naming for each part."""
    total, starts = Tally(tallies[0].name), []
    for tally in tallies:
        starts.append(total.rows)
        total.add(tally)
    changes = total.conclude()

    def own(role: str, names: Iterable[str]) -> _Respellings:
        return {name: changes[role][name] for name in changes[role].keys() & names}

    return [
        Naming(start, {role: own(role, tally.spellings.get(role, ())) for role in changes})
        for start, tally in zip(starts, tallies, strict=True)
    ]
