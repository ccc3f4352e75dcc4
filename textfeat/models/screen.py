"""Telling when a text gives a model nothing to go on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import bdtr

from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.settings import TokenSettings

NO_WORDS = "the text has no words"
NOTHING_KNOWN = "nothing in the text occurs in the training texts"
OTHER_LANGUAGE = "the text is not in the language of the training texts"

_COMMON_WORDS = 50


@dataclass(frozen=True, eq=False)
class Screen:
    """The training texts' words, and how much of a further text they are expected to cover."""

    settings: TokenSettings
    words: Sequence[str]  # the commonest first
    known_share: float
    common_share: float

    @classmethod
    def fit(cls, texts: Sequence[str], settings: TokenSettings) -> "Screen":
        tokens = _words(texts, settings)
        counts = np.bincount(tokens.ids.values, minlength=len(tokens.spellings))
        ranked = sorted(zip((-counts).tolist(), tokens.lexicon, strict=True))
        total = max(counts.sum(), 1)
        # Good and Turing: new words are as frequent as those seen once.
        known_share = 1 - np.count_nonzero(counts == 1) / total
        common_share = np.sort(counts)[-_COMMON_WORDS:].sum() / total
        if settings.tokenizer == "sklearn":
            common_share = 0  # It promises scikit-learn's results, so any known word is evidence.
        return cls(settings, [word for _, word in ranked], float(known_share), float(common_share))

    def reasons(self, texts: Sequence[str]) -> list[str]:
        """For each text, why it cannot be judged, or ""."""
        tokens = _words(texts, self.settings)
        words = tokens.ids.lengths
        known, common = (
            tokens.ids.sums(np.array([word in listed for word in tokens.lexicon], bool))
            for listed in (self._known, set(self.words[:_COMMON_WORDS]))
        )
        # Rare words alone are no sign of another language, and nor is a list without `the`.
        foreign = (
            (known < 0.6 * self.known_share * words)
            & (common < 0.25 * self.common_share * words)
            & (bdtr(common, words, self.common_share) < 0.01)
        )
        causes = [foreign, (words > 0) & (known == 0)]
        return list(np.select(causes, [OTHER_LANGUAGE, NOTHING_KNOWN], "").tolist())

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.words)


def _words(texts: Sequence[str], settings: TokenSettings) -> Tokens:
    """Numbers and marks are the same in every language."""
    words = Tokenizer(texts, replace(settings, stop_words=None, punctuation=False)).words()
    return words.map(lambda word: word if any(map(str.isalpha, word)) else None)
