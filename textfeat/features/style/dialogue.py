"""The share of words in direct speech, whether quotation marks or dashes set it off."""

import re
from functools import lru_cache

import numpy as np

from textfeat.engine.characters import HAN
from textfeat.engine.compiled import Array, Flags, Offsets, kernel
from textfeat.engine.ragged import Ragged
from textfeat.engine.renumbering import ranks_of
from textfeat.features.style.gaps import unwrapped
from textfeat.features.style.prose import Prose
from textfeat.features.style.shapes import starts_with_capital
from textfeat.features.style.tally import Columns, ratio, totals

# What a gap may do to speech, as flags. One gap can close a turn and open the next.
_CLOSES, _OPENS, _TOGGLES, _RESUMES, _NEW_PARAGRAPH = (1 << n for n in range(5))
# What matters about a gap's place, as flags.
_FIRST, _BEFORE_CAPITAL, _BEFORE_HAN, _CONTEXTS = (1 << n for n in range(4))
# How many pieces (words and gaps) back a dash may close speech. Narration has dashes too.
_DASH_REACH = 160

_Rules = dict[int, str]
# A pattern sees a gap with A after it if a capital follows, and a line break before it if it
# starts a text.
_DOUBLE: _Rules = {
    _OPENS: r"(?:[«„「『]|(?<![,.!?])“(?! ))[^»」』”“]*$|\s\"[^\s\"]*$",
    _CLOSES: r"[»」』”]|[,.!?]“|“ |^[^\s\"]*\".*\s",
    _TOGGLES: r"^[^\s\"]*\"[^\s\"]*$|\s\"\s|[,.!?]“A?$",
}
# An apostrophe at a word's edge, as in 'em or dogs', is told from a quote by the marks beside it.
_SINGLE: _Rules = {
    _OPENS: r"\s['`]A$|[,.!?:;\n-].*(?<=\s)['`]$|‘A?$",
    _CLOSES: r"[,.!?;…。！？—-]['’]|^['’][,.!?;]|^’A?$",
}
_DASH: _Rules = {
    _OPENS: r"(?:[.!?…:][»\")]? ?|\n)[-–—―]+ ?[«\"….]*A$",
    _CLOSES: r"[,.!?…] ?[-–—―]+ ?A?$",
    _RESUMES: r", ?[-–—―]+ ?A?$",
}


def dialogue_measures(prose: Prose) -> Columns:
    pieces, spellings = prose.written.ids, prose.written.spellings
    at = np.flatnonzero(prose.pieces.is_gap[pieces.values])
    keys = pieces.values[at].astype(np.int64) * _CONTEXTS + _contexts(prose)[at]
    is_seen = np.zeros(len(spellings) * _CONTEXTS, bool)
    is_seen[keys] = True
    rows, contexts = np.divmod(np.flatnonzero(is_seen), _CONTEXTS)
    by_gap = list(map(_events, spellings.take(rows).strings(), contexts.tolist()))
    double, single, dash = np.array(by_gap, np.int8).reshape(-1, 3).T
    numbers = ranks_of(is_seen)[keys]

    is_end, is_spoken = np.zeros((2, len(pieces.values)), bool)
    is_end[prose.sentence_ends] = True
    events, everywhere = np.zeros(len(is_end), np.int8), np.arange(len(pieces))
    styles = [(double, everywhere, len(events)), (single, everywhere, len(events))]
    for language, is_in in prose.languages.items():
        if language.dash_dialogue:
            styles.append((dash, np.flatnonzero(is_in), _DASH_REACH))
    for of_gaps, texts, reach in styles:
        events[at] = of_gaps[numbers]
        _mark_speech(events, is_end, pieces.offsets, texts, reach, is_spoken)
    # A piece outside speech counts as the last entry, which has no words.
    spoken = Ragged(np.where(is_spoken, pieces.values, np.int32(len(spellings))), pieces.offsets)
    words = totals(spoken, np.append(prose.words_of_pieces.ids.lengths, 0))
    return {"dialogue_share": ratio(words, prose.word_counts)}


def _contexts(prose: Prose) -> Array:
    """The flags of each piece's place in its text."""
    pieces = prose.written.ids
    is_han = prose.pieces.kinds & HAN > 0
    as_next = (_BEFORE_CAPITAL * starts_with_capital(prose) + _BEFORE_HAN * is_han).astype(np.int8)
    contexts: Array = np.roll(as_next[pieces.values], -1)
    filled = pieces.lengths > 0
    contexts[pieces.offsets[1:][filled] - 1] = 0
    contexts[pieces.offsets[:-1][filled]] |= _FIRST
    return contexts


@lru_cache(maxsize=2**12)
def _events(gap: str, context: int) -> tuple[int, ...]:
    """What the gap does to speech in double quotes, in single quotes, and after a dash."""
    gap = unwrapped(gap)
    if context & _BEFORE_HAN:  # where only line wrapping puts a space beside a quote
        gap = gap.replace(" ", "")
    gap = "\n" * bool(context & _FIRST) + gap + "A" * bool(context & _BEFORE_CAPITAL)
    return tuple(_event(rules, gap) for rules in (_DOUBLE, _SINGLE, _DASH))


def _event(rules: _Rules, gap: str) -> int:
    found = sum(flag for flag, pattern in rules.items() if re.search(pattern, gap, re.DOTALL))
    return found + _NEW_PARAGRAPH * ("\n" in gap)


@kernel
def _mark_speech(
    events: Array, is_end: Flags, offsets: Offsets, texts: Offsets, reach: int, is_spoken: Flags
) -> None:
    """Speech runs to its closing mark or, if it has none, to the end of its sentence."""
    for text in texts:
        opened, in_first_sentence, in_remark = -1, False, False
        for at in range(offsets[text], offsets[text + 1]):
            event = events[at]
            is_spoken[at] |= in_first_sentence
            if is_end[at]:
                in_first_sentence = in_remark = False
            if not event:
                continue
            closes = event & (_CLOSES | _TOGGLES) and opened >= 0 and at - opened <= reach
            if closes:
                for inside in range(opened, at):
                    is_spoken[inside] = True
                in_first_sentence, in_remark = False, not is_end[at]
            if event & (_CLOSES | _TOGGLES | _NEW_PARAGRAPH):
                opened = -1
            resumes = event & _TOGGLES or (event & _RESUMES and in_remark)
            if event & _OPENS or (resumes and not closes):
                opened, in_first_sentence, in_remark = at, True, False
