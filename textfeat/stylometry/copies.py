"""Known rows that repeat a questioned text, and would vouch for it."""

from collections.abc import Sequence

import numpy as np

from textfeat.engine.counting import count, count_known
from textfeat.engine.ragged import string_offsets
from textfeat.engine.threads import batches
from textfeat.engine.tokenizer import Tokenizer
from textfeat.settings import TokenSettings

_ORDER = 5
# Of the shorter text's phrases: changing one word in ten leaves 0.59, and a saying has too few.
_SHARE, _LEAST = 0.5, 12
_CHARACTERS_AT_ONCE = 2**22
_MOST_ROUNDS = 10


def copies_of(texts: Sequence[str], known: Sequence[str]) -> list[frozenset[int]]:
    """For each text, the known rows that are another edition of it, hold it, or are part of it."""
    found: list[set[int]] = [set() for _ in texts]
    phrases = count(Tokenizer(texts, TokenSettings()).words(), (_ORDER, _ORDER), " ")
    own, sizes = (phrases.matrix > 0).astype(np.int32), np.diff(phrases.matrix.indptr)
    for part in batches(string_offsets(known), _CHARACTERS_AT_ONCE):
        words = Tokenizer(known[part], TokenSettings()).words()
        shared = (own @ (count_known(words, phrases.ngrams) > 0).T).tocoo()
        shorter = np.minimum(sizes[shared.row], words.ids.lengths[shared.col] - _ORDER + 1)
        alike = shared.data >= np.maximum(_SHARE * shorter, _LEAST)
        for text, row in zip(shared.row[alike].tolist(), shared.col[alike].tolist(), strict=True):
            found[text].add(part.start + row)
    return list(map(frozenset, found))


def rounds(copies: Sequence[frozenset[int]]) -> dict[frozenset[int], list[int]]:
    """Known rows to leave out, and the texts to judge without them.

    Each round trains anew, so many texts with copies share rounds, like folds.
    """
    distinct = [own for own in dict.fromkeys(copies) if own]
    left_out = {frozenset[int](): frozenset[int]()}
    for start in range(_MOST_ROUNDS):
        together = distinct[start::_MOST_ROUNDS]
        left_out |= dict.fromkeys(together, frozenset[int]().union(*together))
    texts: dict[frozenset[int], list[int]] = {}
    for text, own in enumerate(copies):
        texts.setdefault(left_out[own], []).append(text)
    return texts
