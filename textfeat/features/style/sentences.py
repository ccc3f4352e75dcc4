"""Where sentences end, judged from each gap and the words on its two sides."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from textfeat.engine.characters import HAN
from textfeat.engine.compiled import Offsets
from textfeat.engine.pieces import Pieces
from textfeat.engine.spelling import respell_word
from textfeat.features.style.gaps import unwrapped
from textfeat.features.style.tally import judged
from textfeat.languages import Language

# What a gap may end a sentence with. The first pattern found in it decides.
_NOTHING, _SURE, _EXCLAMATION, _ELLIPSIS, _PERIOD, _UNSPACED = range(6)
_GAPS = (
    (re.compile(r"\n"), _SURE),
    (re.compile(r"[,;:，、；》][^.!?…。！？｡]*$"), _NOTHING),
    (re.compile(r"[。！？｡]|…… ?[”」』]"), _SURE),
    (re.compile(r"[!?].*\s|\.[\"'”’»)\]]+\s|\. ?[-–—―]+ "), _EXCLAMATION),
    (re.compile(r"…|\. ?\."), _ELLIPSIS),
    (re.compile(r"\..*\s|\.(?:--|—)"), _PERIOD),
    (re.compile(r"[.!?．]"), _UNSPACED),
)
# The flags of a word.
_LOWER, _CAPITAL, _NUMBER, _LETTER, _ABBREVIATION, _OPENER, _LABEL = (1 << n for n in range(7))


def sentence_ends(pieces: Pieces, languages: Sequence[Language]) -> Offsets:
    """Where, among all the texts' pieces, a gap between two words of a text ends a sentence."""
    ids, offsets = pieces.written.ids.values, pieces.written.ids.offsets
    spellings = pieces.written.spellings
    endings = np.zeros(len(spellings), np.int8)
    endings[pieces.is_gap] = list(
        map(_ending, spellings.take(pieces.is_gap.nonzero()[0]).strings())
    )
    possible = np.append((endings > 0).take(ids), False)
    is_first = np.zeros_like(possible)
    is_first[offsets] = True
    at = np.flatnonzero(possible[:-1] & ~is_first[:-1] & ~is_first[1:])

    ending = endings[ids[at]]
    before, after = judged(ids[np.array([at - 1, at + 1])], spellings, partial(_flags, languages))
    # In J. A. Smith, A is no article.
    is_initial = (after & _LETTER > 0) & possible[at + 2] & ~is_first[at + 2]
    opens = (after & _OPENER > 0) & ~is_initial
    is_short = (before & _ABBREVIATION > 0) | ((before & _LABEL > 0) & (after & _NUMBER > 0))
    # Chinese has neither spaces nor capitals to go by.
    is_chinese = (pieces.kinds[ids[at - 1]] & pieces.kinds[ids[at + 1]] & HAN) > 0
    ends = np.select(
        [ending == _SURE, ending == _ELLIPSIS, is_chinese, ending == _EXCLAMATION],
        [True, after & _CAPITAL > 0, True, after & _LOWER == 0],
        default=(ending == _PERIOD) & (opens | ~is_short),
    )
    return np.extract(ends, at)


def _ending(gap: str) -> int:
    gap = unwrapped(gap)
    return next((ending for pattern, ending in _GAPS if pattern.search(gap)), _NOTHING)


def _flags(languages: Sequence[Language], word: str) -> int:
    is_capital = word[0].isupper()
    term = word.lower() if word.isascii() else respell_word(word).lower()
    classes = {language.function_classes.get(term) for language in languages}
    is_letter = len(word) == 1 and word.lower() != word.upper()
    is_listed = any(term in language.abbreviation_set for language in languages)
    return (
        _LOWER * word[0].islower()
        | _CAPITAL * is_capital
        | _NUMBER * word[0].isdigit()
        | _LETTER * is_letter
        | _ABBREVIATION * (is_listed or (is_letter and "pronoun" not in classes))
        # Not auxiliaries: Will and May are also names.
        | _OPENER * (is_capital and bool(classes - {None, "auxiliary"}))
        | _LABEL * (is_capital and len(word) <= 3)  # as in No. 5 and Fig. 2
    )
