"""A corpus's rows as one long text, cut into windows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.compiled import Array
from textfeat.engine.ragged import string_offsets
from textfeat.errors import InputError, UsageError
from textfeat.stylometry.options import has_letters

_SHORTEST = 50  # characters
_MOST_WINDOWS = 5000


@dataclass(frozen=True)
class Span:
    """A part of the text. Positions count the characters of the rows, laid end to end."""

    start: int
    end: int
    id: str  # of the row that it starts in
    offset: int  # its start within that row
    last_id: str  # of the row that it ends in


@dataclass(frozen=True, eq=False)
class Cut:
    spans: list[Span]
    texts: list[str]
    rows: Array  # the row that each window starts in
    window: int  # characters

    @classmethod
    def of(cls, corpus: Corpus, window: int | None, aim: int, lengths: tuple[int, int]) -> "Cut":
        """Windows of about `window` characters, which end where sentences and rows do.

        By default there are `aim` of them, with a `text_length` within `lengths`.
        """
        if not any(map(has_letters, corpus.texts)):
            raise InputError(f"{corpus.name} has no words.")
        total = sum(map(len, corpus.texts))
        width = sum(map(text_length, corpus.texts)) / total
        least = max(_SHORTEST, total // _MOST_WINDOWS)
        if window is None:
            window = max(round(np.clip(total * width / aim, *lengths) / width), least)
        elif window < least:
            raise UsageError(
                f"--window {window}: for this text, give {least:,} characters or more."
            )
        pieces = cut_passages(corpus.texts, round(window * width))
        offsets, row_starts = string_offsets(pieces.texts), string_offsets(corpus.texts)
        # Short rows are joined until they are most of a window.
        edges = [0]
        for piece, offset in enumerate(offsets.tolist()):
            if offset - offsets[edges[-1]] >= 0.7 * window and total - offset >= 0.5 * window:
                edges.append(piece)
        bounds = list(pairwise([*edges, len(pieces.texts)]))
        starts, ends = offsets[np.transpose(bounds)]
        rows, lasts = (np.searchsorted(row_starts, at, "right") - 1 for at in (starts, ends - 1))
        ids, within = corpus.ids, starts - row_starts[rows]
        places = np.column_stack([starts, ends, rows, within, lasts]).tolist()
        spans = [Span(start, end, ids[row], at, ids[last]) for start, end, row, at, last in places]
        return cls(spans, ["\n".join(pieces.texts[a:b]) for a, b in bounds], rows, window)


def as_corpus(text: Corpus | str) -> Corpus:
    if not isinstance(text, Corpus | str):
        raise InputError(
            f"Expected a corpus or one text, but got a {type(text).__name__}. Use read_corpus."
        )
    return Corpus([text], ["1"], name="The text") if isinstance(text, str) else text
