"""An author's kind of text, by the commonest words: genre and period move them more than a hand."""

from dataclasses import dataclass

import numpy as np

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.counting import count, count_known
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.tokens import Tokens
from textfeat.models.ridge import balanced
from textfeat.stylometry.habits import highest
from textfeat.stylometry.options import has_letters

# About how far a thousand words lie from their own author's centre, in each of three languages.
SAME_KIND = 0.06
_WORDS = 100


@dataclass(frozen=True, eq=False)
class Register:
    """Distances are sums of squared differences between the roots of the words' rates."""

    words: Ngrams
    centre: Floats
    scatter: float  # the mean distance of a slice by the author

    @classmethod
    def fit(cls, tokens: Tokens, classes: Array, works: Array) -> "Register":
        """From everyone's slices. The author is class 0, and has two or more."""
        counts, own = count(tokens, (1, 1), " "), np.flatnonzero(classes == 0)
        is_word = np.array(list(map(has_letters, counts.ngrams.names())), bool)
        # By the share of slices that hold them, which no one work's names can raise far.
        words = counts.ngrams.take(
            highest((counts.matrix > 0).T @ balanced(classes) * is_word, _WORDS)
        )
        roots, shares = _roots(tokens.take(own), words), balanced(works[own])
        centre, error = shares @ roots, shares @ shares
        scatter = shares @ ((roots - centre) ** 2).sum(axis=1) * (1 + error) / (1 - error)
        return cls(words, centre, float(scatter))

    def departures(self, tokens: Tokens) -> Floats:
        """How much further each slice lies than the author's own. Past 1, it is another kind."""
        squares = (_roots(tokens, self.words) - self.centre) ** 2
        return np.asarray((squares.sum(axis=1) - self.scatter) / max(SAME_KIND, self.scatter))

    def remoteness(self, tokens: Tokens) -> float:
        """The distance of these slices' centre, less what is due to their being few."""
        roots = _roots(tokens, self.words)
        return float(((roots.mean(axis=0) - self.centre) ** 2).sum() - self.scatter / len(roots))


def _roots(tokens: Tokens, words: Ngrams) -> Floats:
    counts = count_known(tokens, words).toarray()
    return np.asarray(np.sqrt(counts / tokens.ids.lengths.clip(1)[:, None]))
