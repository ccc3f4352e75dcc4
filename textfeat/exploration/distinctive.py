"""The words that set a class apart from all the others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.engine.tokens import Tokens
from textfeat.models.rows import totals_by

_KEYWORDS = 30
_PRIOR_WORDS = 500
_SEGMENTS, _SHORTEST_SEGMENT, _LONGEST_SEGMENT = 20, 50, 2000


@dataclass(frozen=True)
class Keyword:
    word: str
    score: float
    own: float  # the word's share of the class's words (log-odds) or segments (Zeta)
    others: float  # the same in all other classes together


@dataclass(frozen=True)
class Distinctive:
    """Each class's words by two measures, the most telling first."""

    log_odds: dict[str, list[Keyword]]
    zeta: dict[str, list[Keyword]]
    segment_length: int  # Zeta's, in words


@dataclass(frozen=True, eq=False)
class Contrast:
    """One class against the rest, in the columns that the class uses."""

    columns: Array
    scores: Floats
    own: Floats
    others: Floats

    def best(self, top: int, allowed: Array | None = None) -> Array:
        """The places of the highest positive scores, among the `allowed` columns if given."""
        wanted = self.scores > 1e-9
        places = np.flatnonzero(
            wanted if allowed is None else wanted & np.isin(self.columns, allowed)
        )
        return places[np.lexsort((self.columns[places], -self.scores[places]))[:top]]

    def keywords(self, words: list[str], allowed: Array) -> list[Keyword]:
        return [
            Keyword(
                words[self.columns[at]],
                *(float(values[at]) for values in (self.scores, self.own, self.others)),
            )
            for at in self.best(_KEYWORDS, allowed)
        ]


def find_distinctive(
    tokens: Tokens, counts: csr_matrix, names: list[str], classes: Array, works: Array
) -> Distinctive | None:
    """`counts` are the tokens' by text, and `classes` is -1 for a text with no label."""
    rows = np.flatnonzero((classes >= 0) & (tokens.ids.lengths > 0))
    present, classes = np.unique(classes[rows], return_inverse=True)
    if len(present) < 2:
        return None
    texts, counts = tokens.ids.take(rows), counts[rows]
    typical = np.median(np.bincount(classes, texts.lengths))
    length = int(np.clip(typical // _SEGMENTS, _SHORTEST_SEGMENT, _LONGEST_SEGMENT))
    allowed = list(_recurring(counts, classes, works[rows]))

    def listed(contrasts: Iterator[Contrast]) -> dict[str, list[Keyword]]:
        return {
            names[index]: contrast.keywords(tokens.lexicon, columns)
            for index, contrast, columns in zip(present, contrasts, allowed, strict=True)
        }

    by_zeta = _zeta(texts, classes, counts.shape[1], length)
    return Distinctive(listed(log_odds(counts, classes)), listed(by_zeta), length)


def word_counts(texts: Ragged, width: int) -> csr_matrix:
    """A row for each row of token numbers, and a column for each number."""
    ones = np.ones(len(texts.values), np.int32)
    counts = csr_matrix((ones, texts.values, texts.offsets), (len(texts), width), copy=True)
    counts.sum_duplicates()
    return counts


def log_odds(counts: csr_matrix, classes: Array) -> Iterator[Contrast]:
    """Each class's log-odds ratios as z-scores, under a Dirichlet prior of the pooled frequencies.

    The method is that of Monroe, Colaresi and Quinn (2008).
    """
    totals = totals_by(classes, counts)
    pooled = np.asarray(totals.sum(axis=0)).ravel()
    size = pooled.sum()
    for row in totals:
        own, own_size = row.data, row.data.sum()
        others, other_size = pooled[row.indices] - own, size - own_size
        prior = _PRIOR_WORDS * pooled[row.indices] / size
        with np.errstate(divide="ignore", invalid="ignore"):  # a corpus of one word has no odds
            own_odds = (own + prior) / (own_size + _PRIOR_WORDS - own - prior)
            other_odds = (others + prior) / (other_size + _PRIOR_WORDS - others - prior)
            scores = np.log(own_odds / other_odds) / np.sqrt(
                1 / (own + prior) + 1 / (others + prior)
            )
        yield Contrast(row.indices, scores, own / max(own_size, 1), others / max(other_size, 1))


def _zeta(texts: Ragged, classes: Array, width: int, length: int) -> Iterator[Contrast]:
    """The share of a class's segments that hold a word, less the share of the others' (Craig).

    A class's texts are read as one and cut into even segments of `length` words or a little more.
    """
    sizes = np.bincount(classes, texts.lengths).astype(int)
    counts = np.maximum(sizes // length, 1)
    lengths = [
        np.diff(np.arange(count + 1) * size // count)
        for size, count in zip(sizes, counts, strict=True)
    ]
    words = texts.take(np.argsort(classes, kind="stable")).values
    holds = word_counts(Ragged(words, offsets_of(np.concatenate(lengths))), width).sign()
    holders = totals_by(np.repeat(np.arange(len(counts)), counts), holds)
    pooled = np.asarray(holders.sum(axis=0)).ravel()
    for row, count in zip(holders, counts, strict=True):
        own, others = row.data / count, (pooled[row.indices] - row.data) / (counts.sum() - count)
        yield Contrast(row.indices, own - others, own, others)


def _recurring(counts: csr_matrix, classes: Array, works: Array) -> Iterator[Array]:
    """Each class's columns, less those that only one of its several works has, such as a name."""
    owners = classes[np.unique(works, return_index=True)[1]]
    users = totals_by(owners, totals_by(np.unique(works, return_inverse=True)[1], counts).sign())
    for row, count in zip(users, np.bincount(owners), strict=True):
        yield row.indices[row.data >= min(count, 2)]
