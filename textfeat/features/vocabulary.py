"""Which column an n-gram is counted in: learned from texts, listed by name, or hashed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.engine.counting import Counts, count, count_known
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.sparse import csr
from textfeat.engine.tokens import Tokens
from textfeat.settings import Settings

JOINERS = {"word": " ", "char": ""}


@dataclass(frozen=True, eq=False)
class Listed:
    """Columns known by name alone."""

    terms: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.terms)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def names(self) -> Array:
        return np.array(self.terms, object)

    def take(self, kept: Array) -> "Listed":
        return Listed(tuple(self.names()[kept]))

    def place(self, names: Array) -> tuple[Array, Array]:
        """Each name's column (-1 for none) and sign."""
        columns = np.array([self._columns.get(name, -1) for name in names], np.int32)
        return columns, np.ones_like(columns)


@dataclass(frozen=True, eq=False)
class Hashed:
    """Columns by MurmurHash3 of the name, the same as scikit-learn's."""

    width: int
    alternate_sign: bool

    def names(self) -> Array:
        return np.array([f"hash:{column}" for column in range(self.width)], object)

    def place(self, names: Array) -> tuple[Array, Array]:
        from mmh3 import hash as murmur

        digests = np.array([murmur(name.encode(errors="surrogatepass")) for name in names], int)
        signs = np.where(self.alternate_sign & (digests < 0), -1, 1)
        return np.abs(digests) % self.width, signs.astype(np.int32)


Vocabulary = Ngrams | Listed | Hashed


def preset(settings: Settings, unit: str) -> Vocabulary | None:
    """The vocabulary that the settings fix, if they do."""
    if settings.hash:
        return Hashed(settings.share_of(settings.hash, unit), settings.alternate_sign)
    return Listed(settings.vocabulary) if settings.vocabulary else None


def count_in(
    vocabulary: Vocabulary | None, tokens: Tokens, unit: str, settings: Settings
) -> tuple[Vocabulary, csr_matrix]:
    """Count in this vocabulary or, without one, in that of the tokens themselves."""
    if isinstance(vocabulary, Ngrams):
        return vocabulary, count_known(tokens, vocabulary)
    orders = settings.orders[unit]
    counts = count(tokens, orders, JOINERS[unit])
    if vocabulary is None:
        # Language models need the trie, and do not mind the order.
        if settings.mark_ends or unit == "char" or orders[1] == 1 or _sort_like_their_names(tokens):
            return counts.ngrams, counts.matrix
        vocabulary = Listed(tuple(sorted(set(counts.ngrams.names()))))
    return vocabulary, _regrouped(counts, vocabulary)


def _sort_like_their_names(tokens: Tokens) -> bool:
    """Not where a token holds a space (two n-grams may share a name) or sorts before one."""
    return bool(tokens.spellings.values.min(initial=33) > ord(" "))


def _regrouped(counts: Counts, vocabulary: Listed | Hashed) -> csr_matrix:
    columns, signs = vocabulary.place(counts.ngrams.names())
    targets = Ragged.of_singles(columns)
    moves = csr(signs[columns >= 0], targets.values, targets.offsets, vocabulary.width)
    return (counts.matrix @ moves).sorted_indices()
