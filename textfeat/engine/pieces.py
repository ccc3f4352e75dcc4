"""The default tokenizer: its rules run on distinct pieces of text, and only where they apply."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import islice, pairwise

import numpy as np

from textfeat.engine import characters as kind
from textfeat.engine.compiled import Flags
from textfeat.engine.lazy import lazy
from textfeat.engine.ragged import Ragged, code_points, string_offsets, text_of
from textfeat.engine.scan import BATCH, in_batches, scan
from textfeat.engine.spelling import fold_gap, respell_word, strip_accents
from textfeat.engine.threads import batches, in_threads
from textfeat.engine.tokens import Tokens
from textfeat.languages import chinese
from textfeat.settings import TokenSettings

_NOT_HAN = re.compile(f"([^{chinese.HAN}]+)")
_ALPHABETS = kind.LATIN | kind.CYRILLIC
_MIXED = kind.NOT_ASCII | kind.JOINER  # in a Han run, what jieba must not see
_SEGMENTER_BATCH = 2**15
# A long text is scanned in parts, to bound the memory. They end where a piece ends anyway or, for
# want of such a place, inside a Han run far longer than any sentence.
_PART, _REACH = 2**19, 2**14
_SEAMS = [
    re.compile(rf"(?<=[^\W_{chinese.HAN}]) (?=\w)|(?<=[{chinese.HAN}])[，。]"),
    re.compile(f"(?<=[{chinese.HAN}])[{chinese.HAN}]"),
]


class Pieces:
    """Texts as their words and, if asked, the gaps between. A run of Han characters is one word.

    `written` has them as they were written. The methods give a row for each distinct piece, to
    be put in its place by `written.expand`.
    """

    def __init__(self, texts: Sequence[str], settings: TokenSettings, *, gaps: bool) -> None:
        self.written = _scanned(texts, gaps)
        self.kinds, self._met = kind.KINDS.any_in(self.written.spellings)
        self._settings, self._has_gaps = settings, gaps

    @lazy
    def is_gap(self) -> Flags:
        return np.asarray(self.kinds & kind.WORD == 0)

    def words(self, *, punctuation: bool) -> Tokens:
        """Each piece's words or marks, before stop words and lemmas."""
        pieces = self._segmented
        if self._has_gaps:
            marks = partial(_marks, self._settings.fold_marks) if punctuation else lambda _: ""
            pieces = pieces.rewrite(_each(marks), self.is_gap)
        pieces = self._cased(pieces)
        parts = batches(pieces.offsets, BATCH)
        return Tokens.stack(in_threads(lambda rows: scan(pieces[rows], kind.NOT_SPACE), parts))

    def characters(self, *, keep_case: bool = False) -> Ragged:
        """Each piece as character n-grams see it."""
        pieces = self._respelled.rewrite(_each(_folded), self.is_gap)
        return pieces if keep_case else self._cased(pieces)

    @lazy
    def _respelled(self) -> Ragged:
        pieces = self.written.spellings
        if self._met & kind.IRREGULAR or self._met & _ALPHABETS == _ALPHABETS:
            odd = (self.kinds & kind.IRREGULAR != 0) | (self.kinds & _ALPHABETS == _ALPHABETS)
            pieces = pieces.rewrite(_each(respell_word), odd & ~self.is_gap)
        if self._settings.simplify:
            return pieces.rewrite(_each(chinese.simplify), self.kinds & kind.HAN)
        return pieces

    @lazy
    def _segmented(self) -> Ragged:
        pieces = self._respelled
        if not self._met & kind.HAN:
            return pieces
        cut = chinese.segmenter(self._settings.user_dict, self._settings.simplify)
        is_plain = self.kinds & (kind.HAN | _MIXED) == kind.HAN
        if self._met & _MIXED:
            is_mixed = (self.kinds & kind.HAN != 0) & ~is_plain
            pieces = pieces.rewrite(_each(partial(_cut_mixed, cut)), is_mixed)
        return pieces.revise(partial(_cut_all, cut), is_plain)

    def _cased(self, pieces: Ragged) -> Ragged:
        if self._settings.lowercase:
            pieces = Ragged(kind.LOWER_CASE[pieces.values], pieces.offsets)
        if mode := self._settings.strip_accents:
            return Ragged.of_strings([strip_accents(piece, mode) for piece in pieces.strings()])
        return pieces


def _scanned(texts: Sequence[str], gaps: bool) -> Tokens:
    def scan_all(parts: Sequence[str]) -> Tokens:
        return in_batches(parts, lambda some: scan(Ragged.of_strings(some), kind.KINDS, gaps=gaps))

    if max(map(len, texts), default=0) <= _PART:
        return scan_all(texts)
    parts = [_parts(text) for text in texts]
    tokens = scan_all([part for own in parts for part in own])
    offsets = tokens.ids.offsets[string_offsets(parts)]
    return Tokens(tokens.spellings, Ragged(tokens.ids.values, offsets))


def _parts(text: str) -> list[str]:
    cuts = [0]
    for start in range(_PART, len(text), _PART):
        seams = (pattern.search(text, start, start + _REACH) for pattern in _SEAMS)
        cuts += [seam.start() for seam in islice(filter(None, seams), 1)]
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


_folded = lru_cache(maxsize=2**12)(fold_gap)  # The same few gaps come up in every call.


@lru_cache(maxsize=2**12)
def _marks(fold: bool, gap: str) -> str:
    return " ".join(filter(str.isprintable, fold_gap(gap) if fold else gap))


def _each(rule: Callable[[str], str]) -> Callable[[list[str]], Iterable[str]]:
    return partial(map, rule)


def _cut_all(cut: chinese.Segmenter, runs: Ragged) -> Ragged:
    """jieba gets many runs at once, as lines. No run ever becomes a Python string of its own."""

    def cut_lines(rows: slice) -> Ragged:
        own = runs[rows]
        lines = np.full(len(own.values) + len(own) + 1, ord("\n"), np.int32)
        lines[np.arange(1, len(own.values) + 1) + own.rows] = own.values
        codes = code_points(" ".join(cut(text_of(lines))))
        return Ragged(codes[:-1], (codes == ord("\n")).nonzero()[0])

    parts = batches(runs.offsets, _SEGMENTER_BATCH)
    return Ragged.stack(in_threads(cut_lines, parts, "Finding Chinese words"))


def _cut_mixed(cut: chinese.Segmenter, run: str) -> str:
    """jieba knows words like T恤, but would take other alphabets apart letter by letter."""
    words: list[str] = []
    for_jieba: list[str] = []
    for index, part in enumerate(_NOT_HAN.split(run)):
        if index % 2 and not (part.isascii() and part.isalnum()):
            words += [*cut("".join(for_jieba)), part]
            for_jieba = []
        else:
            for_jieba.append(part)
    return " ".join(words + cut("".join(for_jieba)))
