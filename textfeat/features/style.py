"""Measures of a text's style, read from the text as it was written."""

from collections.abc import Sequence

import numpy as np

from textfeat.engine.characters import PUNCTUATION
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.counting import count
from textfeat.engine.ragged import string_offsets
from textfeat.engine.tokenizer import Tokenizer
from textfeat.languages import language_of

BASIC = (
    "words",
    "mean_sentence_length",
    "unique_word_share",
    "mean_word_length",
    "punctuation_share",
)


def style_names(style: str | None) -> tuple[str, ...]:
    return BASIC if style else ()


def measure_style(texts: Sequence[str], tokenizer: Tokenizer, style: str | None) -> Floats:
    """A row for each text and a column for each of `style_names`. Without words, all zero."""
    if not style:
        return np.empty((len(texts), 0))
    pieces = tokenizer.pieces.written
    tokens = pieces.expand(tokenizer.pieces.words(punctuation=False))
    words = tokens.ids.lengths
    marks = pieces.spellings.sums_of(PUNCTUATION[pieces.spellings.values])
    lang = tokenizer.settings.lang
    sentences = [
        sum(any(map(str.isalnum, s)) for s in language_of(text, lang).sentences(text))
        for text in texts
    ]
    columns = [
        words,
        _ratio(words, np.array(sentences)),
        _ratio(np.diff(count(tokens, (1, 1), " ").matrix.indptr), words),
        _ratio(tokens.ids.sums(tokens.spellings.lengths), words),
        _ratio(pieces.ids.sums(marks), np.diff(string_offsets(texts))),
    ]
    return np.column_stack(columns)


def _ratio(amounts: Array, totals: Array) -> Array:
    return np.asarray(amounts / np.maximum(totals, 1))
