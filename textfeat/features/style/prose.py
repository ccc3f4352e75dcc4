"""Texts as the measures read them. Each view is made once, when a measure first needs it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from unicodedata import combining

import numpy as np

from textfeat.engine.characters import HAN, NOT_SPACE, CharacterTable, is_invisible
from textfeat.engine.compiled import Array, Flags, Floats, Offsets
from textfeat.engine.lazy import lazy
from textfeat.engine.pieces import Pieces
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.features.style.sentences import sentence_ends
from textfeat.features.style.tally import ratio, totals
from textfeat.languages import Language, languages

# An accent is part of its letter, whether or not the file stores the two as one.
_VISIBLE = CharacterTable(lambda c: not (c.isspace() or is_invisible(c) or combining(c)))


@dataclass(frozen=True, eq=False)
class Prose:
    pieces: Pieces
    lang: str

    @classmethod
    def of(cls, texts: Sequence[str], tokenizer: Tokenizer) -> "Prose":
        """Shares the tokenizer's work, unless its settings would change the measures."""
        given = tokenizer.settings
        if given.preprocessor or given.strip_accents or not given.lowercase:
            plain = replace(given, preprocessor=None, lowercase=True, strip_accents=None)
            tokenizer = Tokenizer(texts, plain, gaps=True)
        return cls(tokenizer.pieces, given.lang)

    @property
    def written(self) -> Tokens:
        return self.pieces.written

    @lazy
    def words_of_pieces(self) -> Tokens:
        return self.pieces.words(punctuation=False)

    @lazy
    def words(self) -> Tokens:
        return self.written.expand(self.words_of_pieces)

    @lazy
    def word_counts(self) -> Offsets:
        return self.words.ids.lengths

    @lazy
    def sentence_ends(self) -> Offsets:
        """Where, among all the texts' pieces, a gap ends a sentence inside a text."""
        return sentence_ends(self.pieces, languages(self.lang))

    @lazy
    def sentence_lengths(self) -> Ragged:
        """For each text, the number of words in each sentence that has any."""
        pieces, ends = self.written.ids, self.sentence_ends
        edges = np.sort(np.concatenate([pieces.offsets, ends]), kind="stable")
        lengths = totals(Ragged(pieces.values, edges), self.words_of_pieces.ids.lengths)
        offsets = offsets_of(lengths > 0)[edges.searchsorted(pieces.offsets)]
        return Ragged(lengths[lengths > 0].astype(np.int32), offsets)

    @lazy
    def mean_sentence_length(self) -> Floats:
        return ratio(self.word_counts, self.sentence_lengths.lengths)

    @lazy
    def languages(self) -> dict[Language, Flags]:
        """The texts in each language. Under "auto", a text in no known script is in none."""
        candidates = languages(self.lang)
        if self.lang != "auto":
            return {candidates[0]: self.word_counts > 0}
        amounts = np.array([self.characters(_script(language)) for language in candidates])
        chosen = np.where(amounts.any(axis=0), amounts.argmax(axis=0), -1)
        return {one: chosen == at for at, one in enumerate(candidates) if at in chosen}

    def characters_of_pieces(self, table: CharacterTable) -> Offsets:
        spellings = self.written.spellings
        return spellings.sums_of(table[spellings.values])

    def characters(self, table: CharacterTable) -> Offsets:
        """For each text, the sum of the table's values for its characters."""
        return totals(self.written.ids, self.characters_of_pieces(table))

    @lazy
    def character_counts(self) -> Array:
        """An inner run of white space is one, and in Chinese none, whatever the wrapping."""
        spellings = self.written.spellings
        in_space = NOT_SPACE[spellings.values] == 0
        follows_space = np.roll(in_space, 1)
        follows_space[spellings.offsets[:-1]] = False
        spaces = totals(self.written.ids, spellings.sums_of(in_space & ~follows_space))
        pieces, filled = self.written.ids, self.written.ids.lengths > 0
        first, last = (
            pieces.values[pieces.offsets[:-1][filled]],
            pieces.values[pieces.offsets[1:][filled] - 1],
        )
        spaces[filled] -= in_space[spellings.offsets[first]]
        spaces[filled] -= in_space[spellings.offsets[last + 1] - 1]
        if (is_han := self.pieces.kinds & HAN != 0).any():
            spaces[totals(self.written.ids, is_han.astype(np.int64)) > 0] = 0
        return np.asarray(self.characters(_VISIBLE) + spaces)

    def character_share(self, table: CharacterTable) -> Floats:
        return ratio(self.characters(table), self.character_counts)

    def rates(self, counts: Array) -> Floats:
        return ratio(1000.0 * counts, self.word_counts)


@cache
def _script(language: Language) -> CharacterTable:
    return CharacterTable(language.amount_in)
