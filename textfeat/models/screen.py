"""Telling when a text gives a model nothing to go on, or fits none of its classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import bdtr

from textfeat.engine.characters import CharacterTable
from textfeat.engine.compiled import Array
from textfeat.engine.counting import count
from textfeat.engine.ragged import Ragged
from textfeat.engine.spelling import has_words
from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.features.counted import Counted, Counter
from textfeat.models.slices import places
from textfeat.models.strangers import Strangers
from textfeat.settings import Settings, TokenSettings

NO_WORDS = "the text has no words"
NOTHING_KNOWN = "nothing in the text occurs in the training texts"
OTHER_LANGUAGE = "the text is not in the language of the training texts"

_COMMON_WORDS = 50
_PIECE = 200  # words
_LETTERS = CharacterTable(str.isalpha)


@dataclass(frozen=True, eq=False)
class Screen:
    """The training texts' words, and how much of a further text they are expected to cover."""

    settings: TokenSettings
    words: Sequence[str]  # the commonest first
    known_share: float
    common_share: float
    strangers: Strangers | None = None

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        settings: TokenSettings,
        classes: Array,
        works: Array,
        named: bool,
    ) -> "Screen":
        tokens = _words(texts, settings)
        pieces, sources = _in_pieces(tokens)
        strangers = Strangers.fit(_counted(pieces), classes[sources], works[sources], named)
        return replace(cls._of(tokens, settings), strangers=strangers)

    @classmethod
    def held_out_reasons(
        cls, texts: Sequence[str], settings: TokenSettings, folds: Array
    ) -> list[str]:
        """What `judge` says of each text, given the texts outside its fold."""
        tokens, reasons = _words(texts, settings), np.full(len(texts), "", object)
        for fold in range(folds.max() + 1):
            screen = cls._of(tokens.take(np.flatnonzero(folds != fold)), settings)
            reasons[folds == fold] = screen._judge(tokens.take(np.flatnonzero(folds == fold)))[0]
        return [r if has_words(text) else NO_WORDS for text, r in zip(texts, reasons, strict=True)]

    @classmethod
    def _of(cls, tokens: Tokens, settings: TokenSettings) -> "Screen":
        counts = np.bincount(tokens.ids.values, minlength=len(tokens.spellings))
        ranked = sorted(zip((-counts).tolist(), tokens.lexicon, strict=True))
        total = max(int(counts.sum()), 1)
        # Good and Turing: new words are as frequent as those seen once.
        known_share = 1 - np.count_nonzero(counts == 1) / total
        common_share = float(np.sort(counts)[-_COMMON_WORDS:].sum() / total)
        if settings.tokenizer == "sklearn":
            common_share = 0  # It promises scikit-learn's results, so any known word is evidence.
        words = [word for count, word in ranked if count]
        return cls(settings, words, float(known_share), common_share)

    def judge(self, texts: Sequence[str]) -> tuple[list[str], Array]:
        """For each text, why it cannot be judged, or ""; and flags for those that fit no class."""
        return self._judge(_words(texts, self.settings))

    def _judge(self, tokens: Tokens) -> tuple[list[str], Array]:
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
        unknown = np.where((words > 0) & (known == 0), NOTHING_KNOWN, "")
        strange = np.zeros(len(tokens), bool)
        if self.strangers and len(long := np.flatnonzero(known >= self.strangers.shortest)):
            strange[long] = self.strangers.among(_counted(tokens.take(long)))
        return np.where(foreign, OTHER_LANGUAGE, unknown).tolist(), strange

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.words)


def _words(texts: Sequence[str], settings: TokenSettings) -> Tokens:
    """Numbers and marks are the same in every language."""
    words = Tokenizer(texts, replace(settings, stop_words=None, punctuation=False)).words()
    return words.only(_LETTERS.any_in(words.spellings)[0] > 0)


def _in_pieces(tokens: Tokens) -> tuple[Tokens, Array]:
    """Long texts in short pieces, and the text that each piece is from."""
    counts = (tokens.ids.lengths // _PIECE).clip(1)
    sources = np.repeat(np.arange(len(tokens)), counts)
    starts = tokens.ids.offsets[sources] + _PIECE * places(sources)
    offsets = np.append(starts, tokens.ids.offsets[-1])
    return Tokens(tokens.spellings, Ragged(tokens.ids.values, offsets)), sources


def _counted(tokens: Tokens) -> Counted:
    counts = count(tokens, (1, 1), " ")
    counter = Counter(Settings(), {"word": counts.ngrams})
    return Counted(counter, {"word": counts.matrix}, np.empty((len(tokens), 0)))
