"""The most frequent words, which Delta and its kin count."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_matrix, hstack

from textfeat.engine.compiled import Array
from textfeat.engine.sparse import document_frequencies
from textfeat.errors import InputError
from textfeat.features.counted import Counted
from textfeat.features.vocabulary import Vocabulary
from textfeat.models.rows import totals_by

_COLUMNS: WeakKeyDictionary[Vocabulary, dict[str, int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class MostFrequent:
    """How a word list is chosen."""

    size: int
    culling: float = 0.0  # the percentage of the works that a word must occur in

    def fit(self, counted: Counted, works: Array) -> "WordList":
        counts, columns = _block(counted)
        totals = np.bincount(counts.indices, counts.data, counts.shape[1])
        if self.culling:
            by_work = totals_by(np.unique(works, return_inverse=True)[1], counts)
            totals[100 * document_frequencies(by_work) < self.culling * by_work.shape[0]] = 0
        if not totals.any():
            raise InputError(
                f"--param culling={self.culling:g} leaves no word: none is in so many works. "
                "Lower it."
                if self.culling
                else "The texts hold no words to count."
            )
        # Columns are in the order of their names, so a stable sort breaks ties by the word.
        ranking = np.argsort(-totals, kind="stable")[: min(self.size, np.count_nonzero(totals))]
        names = list(columns)
        return WordList([names[column] for column in ranking])


@dataclass(frozen=True, eq=False)
class WordList:
    """Words are found by name, so any vocabulary will do: a text's own loses none of its length."""

    words: Sequence[str]  # the commonest first

    @property
    def width(self) -> int:
        return len(self.words) + 1

    def of(self, counted: Counted) -> csr_matrix:
        """A column of counts for each word, and a last one for the text's length."""
        counts, columns = _block(counted)
        lengths = counts @ np.ones((counts.shape[1], 1))
        padded = csr_matrix(
            (counts.data, counts.indices, counts.indptr), (counts.shape[0], len(columns) + 1)
        )
        listed = padded[:, [columns.get(word, len(columns)) for word in self.words]]
        return hstack([listed, csr_matrix(lengths)], format="csr", dtype=float)

    def seen(self, matrix: csr_matrix) -> Array:
        return np.asarray(np.diff(matrix.indptr) > 1)


def _block(counted: Counted) -> tuple[csr_matrix, dict[str, int]]:
    """The word counts or, failing those, the character counts; and each name's column."""
    unit = next(iter(counted.blocks))
    vocabulary = counted.counter.vocabularies[unit]
    if vocabulary not in _COLUMNS:
        _COLUMNS[vocabulary] = {name: column for column, name in enumerate(vocabulary.names())}
    return counted.blocks[unit], _COLUMNS[vocabulary]
