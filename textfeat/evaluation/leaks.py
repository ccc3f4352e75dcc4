"""Keeping related texts on one side of every split."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.evaluation.duplicates import connected


@dataclass(frozen=True)
class Relations:
    units: Array  # rows with one number are one work, or copies of one
    copies: Array  # rows with one number are near-duplicates

    @classmethod
    def of(cls, groups: Sequence[str] | None, copies: Array) -> "Relations":
        """Works that are largely copies of one another become one unit.

        One shared row among many, such as a licence, does not join two works: it could join all.
        """
        works = work_numbers(groups, len(copies))
        sizes = np.bincount(works)
        # Each copy is paired with the one in the largest work.
        by_size = np.argsort(sizes[works], kind="stable")
        homes = np.empty(copies.max() + 1, int)
        homes[copies[by_size]] = works[by_size]
        pairs, shared = np.unique([works, homes[copies]], axis=1, return_counts=True)
        first, second = pairs[:, shared >= sizes[pairs[0]] / 4]
        return cls(connected(first, second, len(sizes))[works], copies)

    def take(self, rows: Array) -> "Relations":
        return Relations(self.units[rows], self.copies[rows])

    @property
    def duplicates(self) -> int:
        """Rows that repeat an earlier row."""
        return len(self.copies) - len(np.unique(self.copies))

    @property
    def has_works(self) -> bool:
        """Whether any rows belong together other than as copies."""
        return len(np.unique(self.units)) < len(np.unique(self.copies))

    def straddling(self, sides: Array) -> Array:
        """Flags for the rows that have a copy on another side of a split."""
        lowest, highest = (
            np.full(self.copies.max() + 1, np.inf),
            np.full(self.copies.max() + 1, -np.inf),
        )
        np.minimum.at(lowest, self.copies, sides)
        np.maximum.at(highest, self.copies, sides)
        return np.asarray((lowest != highest)[self.copies])

    def announce(self) -> None:
        if self.duplicates:
            logging.getLogger(__name__).warning(
                f"{self.duplicates:,} texts are duplicates, near-duplicates or excerpts of others. "
                "No split separates a text from its copies."
            )


def work_numbers(groups: Sequence[str] | None, rows: int) -> Array:
    """A row without a group is a work of its own."""
    numbers: dict[str | int, int] = {}
    keys = (group or row for row, group in enumerate(groups or [""] * rows))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
