"""What kind of character each code point is."""

import unicodedata
from collections.abc import Callable

import numpy as np

from textfeat.engine.compiled import Ids, Offsets, kernel
from textfeat.engine.ragged import Ragged
from textfeat.languages import chinese

WORD = 1  # a letter, a digit, or something that only occurs inside words
LETTER = 2  # not Han
DIGIT = 4
HAN = 8
CYRILLIC = 16
LATIN = 32
APOSTROPHE = 64
HYPHEN = 128
DECIMAL = 256
BLANK = 512  # a space or a tab
LINE_BREAK = 1024
IRREGULAR = 2048  # a word with it is respelled
NOT_ASCII = 4096  # and not Han
JOINER = APOSTROPHE | HYPHEN | DECIMAL | BLANK | LINE_BREAK

UNKNOWN = -2
_JOINERS = {
    **dict.fromkeys("’‘ʼ`´′＇", APOSTROPHE | IRREGULAR),
    **dict.fromkeys("‐‑", HYPHEN | IRREGULAR),
    **dict.fromkeys(" \t", BLANK | IRREGULAR),
    **dict.fromkeys("\r\n", LINE_BREAK | IRREGULAR),
    **dict.fromkeys(".,", DECIMAL),
    "．": DECIMAL | IRREGULAR,
    "'": APOSTROPHE,
    "-": HYPHEN,
}


class CharacterTable:
    """A rule about single characters, as a table that fills as characters are met."""

    def __init__(self, rule: Callable[[str], int]) -> None:
        self._rule = rule
        # Holds each value less UNKNOWN: untouched zeros cost no time and no memory.
        self.entries = np.zeros(0x110000, np.int32)

    def __getitem__(self, codes: Ids) -> Ids:
        values = np.empty(len(codes), np.int32)
        while not _look_up(codes, self.entries, values):
            self.meet(codes)
        return values

    def meet(self, codes: Ids) -> None:
        """Fill the entries of these characters."""
        for code in np.flatnonzero(np.bincount(codes[self.entries[codes] == 0])).tolist():
            self.entries[code] = self._rule(chr(code)) - UNKNOWN

    def any_in(self, strings: Ragged) -> tuple[Ids, int]:
        """The union of the characters' flags, for each string and for all."""
        unions = np.empty(len(strings), np.int32)
        while (met := _unite(strings.values, strings.offsets, self.entries, unions)) < 0:
            self.meet(strings.values)
        return unions, met


@kernel
def _look_up(codes: Ids, entries: Ids, values: Ids) -> bool:
    known = True
    for at in range(len(codes)):
        entry = entries[np.uint32(codes[at])]
        values[at] = entry + UNKNOWN
        known &= entry != 0
    return known


@kernel
def _unite(codes: Ids, offsets: Offsets, entries: Ids, unions: Ids) -> int:
    met = 0
    for row in range(len(unions)):
        union = 0
        for at in range(offsets[row], offsets[row + 1]):
            union |= entries[np.uint32(codes[np.uint64(at)])] + UNKNOWN
        unions[row] = union
        met |= union
    return met


def is_invisible(character: str) -> bool:
    """Soft hyphens, zero-width and direction marks, and variation selectors."""
    name = unicodedata.name(character, "")
    return unicodedata.category(character) == "Cf" or "VARIATION SELECTOR" in name


def _kind(character: str) -> int:
    if character in _JOINERS:
        return _JOINERS[character]
    category = unicodedata.category(character)
    plain = unicodedata.normalize("NFKC", character)
    irregular = IRREGULAR if plain != character or character in "ёЁѐЀѝЍ" else 0
    if len(plain) == 1 and chinese.LANGUAGE.word.match(plain):
        return WORD | HAN | irregular
    word = WORD | irregular | (0 if character.isascii() else NOT_ASCII)
    if category == "Nd":
        return word | DIGIT
    if category[0] == "M" or category == "Cf":
        return word | LETTER | IRREGULAR
    if category[0] == "L" or category in ("Nl", "Cs"):
        script = unicodedata.name(plain[0], "").partition(" ")[0]
        return word | LETTER | {"LATIN": LATIN, "CYRILLIC": CYRILLIC}.get(script, 0)
    return 0


KINDS = CharacterTable(_kind)
LOWER_CASE = CharacterTable(lambda character: ord(character.lower()[0]))
PUNCTUATION = CharacterTable(lambda character: unicodedata.category(character)[0] == "P")
# What the regular expressions \w and \S match.
ALPHANUMERIC = CharacterTable(lambda character: character.isalnum() or character == "_")
NOT_SPACE = CharacterTable(lambda character: not character.isspace())
