"""The spread of lengths, and the use of capitals and digits."""

import numpy as np

from textfeat.engine.characters import CharacterTable
from textfeat.engine.compiled import Array, Floats
from textfeat.features.style.prose import Prose
from textfeat.features.style.tally import Columns, ratio, totals

_UPPER = CharacterTable(str.isupper)
_CASED = CharacterTable(lambda character: character.isupper() or character.islower())
_DIGIT = CharacterTable(str.isdecimal)


def shape_measures(prose: Prose) -> Columns:
    sentences, words, pieces = prose.sentence_lengths, prose.words, prose.written.ids
    sentence_squares = sentences.sums_of(sentences.values.astype(np.int64) ** 2)
    letters, letter_squares = (totals(words.ids, words.spellings.lengths**n) for n in (1, 2))

    upper, cased = prose.characters_of_pieces(_UPPER), prose.characters_of_pieces(_CASED)
    is_cased_word = (cased > 0) & ~prose.pieces.is_gap
    is_all_caps = is_cased_word & (upper == cased) & (cased > 1)
    is_capitalized = is_cased_word & starts_with_capital(prose) & ~is_all_caps
    cased_words = totals(pieces, is_cased_word)
    return {
        "sentences": sentences.lengths,
        "sentence_length_sd": _deviation(sentences.lengths, prose.word_counts, sentence_squares),
        "word_length_sd": _deviation(prose.word_counts, letters, letter_squares),
        "uppercase_letter_share": ratio(totals(pieces, upper), totals(pieces, cased)),
        "capitalized_word_share": ratio(totals(pieces, is_capitalized), cased_words),
        "all_caps_word_share": ratio(totals(pieces, is_all_caps), cased_words),
        "digit_share": prose.character_share(_DIGIT),
    }


def starts_with_capital(prose: Prose) -> Array:
    """A flag for each distinct piece."""
    spellings = prose.written.spellings
    return _UPPER[spellings.values[spellings.offsets[:-1]]] > 0


def _deviation(counts: Array, sums: Array, squares: Array) -> Floats:
    """The sample standard deviation, which takes two values."""
    variances: Floats = ratio(squares - sums * ratio(sums, counts), counts - 1).clip(0)
    return np.sqrt(variances)
