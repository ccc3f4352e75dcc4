"""Where sentences end, judged from each gap and the words on its two sides."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial

import numpy as np

from textfeat.engine.characters import HAN
from textfeat.engine.compiled import Array, Flags, Offsets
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

    ends = endings[ids[at]] == _SURE
    if len(unsure := at[~ends]):
        may_end = possible & ~is_first
        ends[~ends] = _settled(pieces, languages, unsure, endings[ids[unsure]], may_end)
    return np.asarray(at[ends])


def _settled(
    pieces: Pieces, languages: Sequence[Language], at: Offsets, ending: Array, may_end: Flags
) -> Flags:
    """Whether the gaps at these places end a sentence, by the words beside them."""
    ids, rule = pieces.written.ids.values, partial(_flags, *_word_lists(*languages))
    before, after = judged(ids[np.array([at - 1, at + 1])], pieces.written.spellings, rule)
    # In J. A. Smith, A is no article.
    is_initial = (after & _LETTER > 0) & may_end[at + 2]
    opens = (after & _OPENER > 0) & ~is_initial
    is_short = (before & _ABBREVIATION > 0) | ((before & _LABEL > 0) & (after & _NUMBER > 0))
    # Chinese has neither spaces nor capitals to go by.
    is_chinese = (pieces.kinds[ids[at - 1]] & pieces.kinds[ids[at + 1]] & HAN) > 0
    by_period = (ending == _PERIOD) & (opens | ~is_short)
    by_mark = is_chinese | np.where(ending == _EXCLAMATION, after & _LOWER == 0, by_period)
    return np.asarray(np.where(ending == _ELLIPSIS, after & _CAPITAL > 0, by_mark))


@lru_cache(maxsize=2**12)
def _ending(gap: str) -> int:
    gap = unwrapped(gap)
    return next((ending for pattern, ending in _GAPS if pattern.search(gap)), _NOTHING)


@cache
def _word_lists(*languages: Language) -> tuple[set[str], set[str], set[str]]:
    """The abbreviations, the pronouns, and the words that open a sentence if capitalized."""
    classes = [entry for language in languages for entry in language.function_classes.items()]
    return (
        {word for language in languages for word in language.abbreviation_set},
        {word for word, name in classes if name == "pronoun"},
        {word for word, name in classes if name != "auxiliary"},  # Will and May are also names.
    )


def _flags(abbreviations: set[str], pronouns: set[str], openers: set[str], word: str) -> int:
    is_capital = word[0].isupper()
    term = word.lower() if word.isascii() else respell_word(word).lower()
    is_letter = len(word) == 1 and word.lower() != word.upper()
    return (
        _LOWER * word[0].islower()
        | _CAPITAL * is_capital
        | _NUMBER * word[0].isdigit()
        | _LETTER * is_letter
        | _ABBREVIATION * (term in abbreviations or (is_letter and term not in pronouns))
        | _OPENER * (is_capital and term in openers)
        | _LABEL * (is_capital and len(word) <= 3)  # as in No. 5 and Fig. 2
    )
