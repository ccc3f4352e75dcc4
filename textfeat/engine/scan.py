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
    UNKNOWN,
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
    chosen = np.empty(len(edges), np.int32)
    offsets = np.empty(len(text.offsets), np.int64)
    given = text.values, text.offsets, table.entries, gaps, shortest
    while (kept := _scan(*given, edges, chosen, offsets)) < 0:
        table.meet(text.values)
    return Tokens.of_spans(Ragged(text.values, edges), Ragged(chosen[:kept], offsets))


@kernel
def _scan(
    codes: Ids,
    starts: Offsets,
    table: Ids,
    gaps: bool,
    shortest: int,
    edges: Offsets,
    chosen: Ids,
    offsets: Offsets,
) -> int:
    """Returns the number of pieces chosen, or -1 if the table lacks a character."""
    pieces = kept = offsets[0] = 0
    for text in range(len(starts) - 1):
        start, end, first_piece = starts[text], starts[text + 1], pieces
        in_word, met = -1, 0
        for at in range(start, end):
            kind = table[np.uint32(codes[np.uint64(at)])] + UNKNOWN
            # An edge is written at each step and kept only at a change: no branch to mispredict.
            edges[np.uint64(pieces)] = at
            pieces += (kind & WORD) != in_word
            in_word, met = kind & WORD, met | kind
        if met < 0:
            return -1
        edges[pieces] = end
        first_word = first_piece + (start < end and not (table[codes[start]] + UNKNOWN) & WORD)
        if met & JOINER:
            pieces = _join(codes, table, edges, first_word, pieces)
        for piece in range(first_piece if gaps else first_word, pieces, 1 if gaps else 2):
            chosen[np.uint64(kept)] = piece
            kept += edges[np.uint64(piece + 1)] - edges[np.uint64(piece)] >= shortest
        offsets[text + 1] = kept
    return kept


@kernel
def _join(codes: Ids, table: Ids, edges: Offsets, first_word: int, pieces: int) -> int:
    """Drop the edges of each gap that belongs to the word around it. Returns the pieces left."""
    gap = kept = first_word + 1
    while gap + 1 < pieces:
        start, end = edges[np.uint64(gap)], edges[np.uint64(gap + 1)]
        before = table[np.uint32(codes[np.uint64(start - 1)])] + UNKNOWN
        kind = table[np.uint32(codes[np.uint64(start)])] + UNKNOWN
        edges[np.uint64(kept)], edges[np.uint64(kept + 1)] = start, end
        gap, kept = gap + 2, kept + 2
        is_mark = (end - start == 1) & (kind & (APOSTROPHE | DECIMAL | HYPHEN) != 0)
        if not (is_mark | ((before & HAN != 0) & (kind & (BLANK | LINE_BREAK) != 0))):
            continue
        after, breaks = table[codes[end]] + UNKNOWN, 0
        # Chinese lines wrap in the middle of words. A blank line is a new paragraph.
        for at in range(start, end):
            own = table[codes[at]] + UNKNOWN
            is_crlf = codes[at] == 10 and codes[at - 1] == 13
            breaks += 0 if own & BLANK or is_crlf else 1 if own & LINE_BREAK else 2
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
            kept -= 2
    for last in range(gap, pieces + 1):
        edges[last - gap + kept] = edges[last]
    return pieces - gap + kept
