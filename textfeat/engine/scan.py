"""Cutting text into pieces: words, and the gaps between them, both as written."""

from collections.abc import Callable, Sequence

import numpy as np

from textfeat.engine.characters import (
    APOSTROPHE,
    BLANK,
    CYRILLIC,
    DECIMAL,
    DIGIT,
    HAN,
    HYPHEN,
    JOINER,
    LETTER,
    LINE_BREAK,
    WORD,
    CharacterTable,
)
from textfeat.engine.compiled import Ids, Offsets, kernel
from textfeat.engine.ragged import Ragged, string_offsets
from textfeat.engine.threads import batches, in_threads
from textfeat.engine.tokens import Tokens
from textfeat.errors import InputError

BATCH = 2**19  # characters
LONGEST_TEXT = 500_000_000


def in_batches(texts: Sequence[str], tokenize: Callable[[Sequence[str]], Tokens]) -> Tokens:
    offsets = string_offsets(texts)
    if offsets[-1] > LONGEST_TEXT and np.diff(offsets).max() > LONGEST_TEXT:
        raise InputError(f"A text is longer than the limit of {LONGEST_TEXT:,} characters.")
    parts = in_threads(lambda rows: tokenize(texts[rows]), batches(offsets, BATCH), "Tokenizing")
    return Tokens.stack(parts)


def scan(text: Ragged, table: CharacterTable, *, gaps: bool = False, shortest: int = 1) -> Tokens:
    """The runs of word characters and, if asked, the runs between them."""
    edges = np.empty(len(text.values) + 1, np.int64)
    chosen = np.empty(len(text.values) + 1, np.int32)
    offsets = np.zeros(len(text) + 1, np.int64)
    _scan(table[text.values], text.values, text.offsets, gaps, shortest, edges, chosen, offsets)
    return Tokens.of_spans(Ragged(text.values, edges), Ragged(chosen[: offsets[-1]], offsets))


@kernel
def _scan(
    kinds: Ids,
    codes: Ids,
    starts: Offsets,
    gaps: bool,
    shortest: int,
    edges: Offsets,
    chosen: Ids,
    offsets: Offsets,
) -> None:
    pieces = kept = 0
    for text in range(len(starts) - 1):
        start, end, first_piece = starts[text], starts[text + 1], pieces
        in_word, before = -1, 0
        for at in range(start, end):
            kind = kinds[np.uint64(at)]
            if kind & (JOINER if before & HAN else JOINER & ~BLANK):
                _join(kinds, codes, at, end, before)
                kind = kinds[at]
            # An edge is written at each step and kept only at a change: no branch to mispredict.
            edges[np.uint64(pieces)] = at
            pieces += (kind & WORD) != in_word
            in_word, before = kind & WORD, kind
        edges[pieces] = end
        if start < end:
            skipped = 0 if gaps or kinds[start] & WORD else 1
            for piece in range(first_piece + skipped, pieces, 1 if gaps else 2):
                chosen[kept] = piece
                kept += edges[piece + 1] - edges[piece] >= shortest
        offsets[text + 1] = kept


@kernel
def _join(kinds: Ids, codes: Ids, at: int, end: int, before: int) -> None:
    """Make the mark at `at` part of the word around it, if it belongs there."""
    kind, stop, breaks = kinds[at], at + 1, 0
    if before & HAN:
        # Chinese lines wrap in the middle of words. A blank line is a new paragraph.
        stop = at
        while stop < end and kinds[stop] & (BLANK | LINE_BREAK):
            is_crlf = codes[stop] == 10 and codes[stop - 1] == 13
            breaks += kinds[stop] & LINE_BREAK != 0 and not is_crlf
            stop += 1
    after = kinds[stop] if stop < end else 0
    if (
        (breaks == 1 and after & HAN)
        or (kind & APOSTROPHE and before & (LETTER | DIGIT) and after & LETTER)
        or (kind & DECIMAL and before & after & DIGIT)
        or (
            kind & HYPHEN
            and before & (LETTER | DIGIT)
            and after & (LETTER | DIGIT)
            and (before | after) & CYRILLIC
        )
    ):
        for joined in range(at, stop):
            kinds[joined] = WORD
