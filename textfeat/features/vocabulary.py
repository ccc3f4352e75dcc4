"""Which column an n-gram is counted in: learned from texts, listed by name, or hashed."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.characters import CharacterTable
from textfeat.engine.compiled import Array, Ids
from textfeat.engine.counting import Counts, count, count_known
from textfeat.engine.hashing import count_hashed
from textfeat.engine.lazy import lazy
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.renumbering import renumbered
from textfeat.engine.scan import scan
from textfeat.engine.sparse import csr, parts_of
from textfeat.engine.tokens import Tokens
from textfeat.settings import Orders, Settings

JOINERS = {"word": " ", "char": ""}
HASH_NAME = "hash:%d"
_NOT_BLANK = CharacterTable(lambda character: character != " ")


@dataclass(frozen=True, eq=False)
class Listed:
    """Columns known by name alone."""

    terms: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.terms)

    @lazy
    def _tries(self) -> dict[tuple[Orders, str], Ngrams]:
        return {}

    @lazy
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def names(self) -> Array:
        return np.array(self.terms, object)

    def take(self, kept: Array) -> "Listed":
        return Listed(tuple(self.names()[kept]))

    def place(self, names: Array) -> Ids:
        """Each name's column, or -1."""
        return np.fromiter(map(self._columns.get, names, repeat(-1)), np.int32, len(names))

    def trie(self, orders: Orders, joiner: str) -> Ngrams:
        """The terms as n-grams of tokens that are not empty and do not hold the joiner."""
        if (orders, joiner) not in self._tries:
            terms = Ragged.of_strings(self.terms)
            tokens = scan(terms, _NOT_BLANK) if joiner else Tokens.of_characters(terms)
            ngrams = count(tokens, orders, joiner).ngrams
            places = self.place(ngrams.names())
            columns = tuple(renumbered(own, places) for own in ngrams.columns)
            self._tries[orders, joiner] = replace(ngrams, columns=columns)
        return self._tries[orders, joiner]


@dataclass(frozen=True, eq=False)
class Hashed:
    """Columns by MurmurHash3 of the name, the same as scikit-learn's."""

    width: int
    alternate_sign: bool

    def names(self) -> Array:
        return np.array([HASH_NAME % column for column in range(self.width)], object)

    def place(self, names: Array) -> tuple[Array, Array]:
        """Each name's column and sign."""
        counts = self.count(Tokens.of_lists([[name] for name in names]), (1, 1), "")
        return counts.indices, counts.data

    def count(self, tokens: Tokens, orders: Orders, joiner: str) -> csr_matrix:
        return count_hashed(tokens, orders, joiner, self.width, self.alternate_sign)


Vocabulary = Ngrams | Listed | Hashed


_listed = lru_cache(maxsize=1)(Listed)  # so that one trie serves batch after batch


def preset(settings: Settings, unit: str) -> Vocabulary | None:
    """The vocabulary that the settings fix, if they do."""
    if settings.hash:
        return Hashed(settings.share_of(settings.hash, unit), settings.alternate_sign)
    return _listed(settings.vocabulary) if settings.vocabulary else None


def count_in(
    vocabulary: Vocabulary | None, tokens: Tokens, unit: str, settings: Settings
) -> tuple[Vocabulary, csr_matrix]:
    """Count in this vocabulary or, without one, in that of the tokens themselves."""
    if isinstance(vocabulary, Ngrams):
        return vocabulary, count_known(tokens, vocabulary)
    orders, joiner = settings.orders[unit], JOINERS[unit]
    if isinstance(vocabulary, Hashed):
        return vocabulary, vocabulary.count(tokens, orders, joiner)
    if vocabulary and _split_from_their_names(tokens, joiner):
        matrix = count_known(tokens, vocabulary.trie(orders, joiner))
        if matrix.shape[1] < vocabulary.width:  # The last terms are of other orders.
            matrix = csr(*parts_of(matrix), vocabulary.width)
        return vocabulary, matrix
    counts = count(tokens, orders, joiner)
    if vocabulary is None:
        # Language models need the trie, and do not mind the order.
        if settings.mark_ends or unit == "char" or orders[1] == 1 or _sort_like_their_names(tokens):
            return counts.ngrams, counts.matrix
        vocabulary = Listed(tuple(sorted(set(counts.ngrams.names()))))
    return vocabulary, _regrouped(counts, vocabulary)


def _sort_like_their_names(tokens: Tokens) -> bool:
    """Not where a token holds a space (two n-grams may share a name) or sorts before one."""
    return bool(tokens.spellings.values.min(initial=33) > ord(" "))


def _split_from_their_names(tokens: Tokens, joiner: str) -> bool:
    """Whether an n-gram's name tells its tokens."""
    return "" not in tokens.lexicon and not (joiner and joiner in "".join(tokens.lexicon))


def _regrouped(counts: Counts, vocabulary: Listed) -> csr_matrix:
    targets = Ragged.of_singles(vocabulary.place(counts.ngrams.names()))
    moves = csr(np.ones_like(targets.values), targets.values, targets.offsets, vocabulary.width)
    return (counts.matrix @ moves).sorted_indices()
