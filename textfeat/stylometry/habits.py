"""Slices of text as rates of their commonest words, marks and phrases."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.counting import Counts, count, count_known
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.sparse import document_frequencies
from textfeat.engine.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Habits:
    """The n-grams that most slices hold, as z-scores of the roots of their rates."""

    ngrams: Ngrams
    means: Floats
    spreads: Floats

    @classmethod
    def fit(cls, tokens: Tokens, longest: int, most: int) -> tuple["Habits", Floats]:
        return cls.of_counts(count(tokens, (1, longest), " "), most)

    @classmethod
    def of_counts(cls, counts: Counts, most: int) -> tuple["Habits", Floats]:
        kept = highest(document_frequencies(counts.matrix), most)
        roots = _roots(counts.matrix[:, kept])
        habits = cls(counts.ngrams.take(kept), roots.mean(axis=0), roots.std(axis=0) + 1e-9)
        return habits, habits._standard(roots)

    def of(self, tokens: Tokens) -> Floats:
        """A row of length 1 for each slice."""
        return self._standard(_roots(count_known(tokens, self.ngrams)))

    def _standard(self, roots: Floats) -> Floats:
        return _of_length_one((roots - self.means) / self.spreads)


def highest(merits: Array, most: int) -> Array:
    """Flags for the highest merits above 0."""
    kept = np.zeros(len(merits), bool)
    kept[np.argsort(-merits, kind="stable")[:most]] = True
    return np.asarray(kept & (merits > 0))


def _roots(counts: csr_matrix) -> Floats:
    return _of_length_one(np.sqrt(counts.toarray(), dtype=float))


def _of_length_one(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12))
