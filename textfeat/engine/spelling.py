"""One spelling for what readers take to be the same word or mark."""

import re
import unicodedata
from functools import cache
from itertools import filterfalse

from textfeat.engine.characters import is_invisible

# Letters that look alike in the two alphabets.
_LATIN_TWINS = "aceopxykABCEHKMOPTXY"
_CYRILLIC_TWINS = "асеорхукАВСЕНКМОРТХУ"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)
_LATIN = re.compile("[A-Za-z]")
_CYRILLIC = re.compile("[Ѐ-ӿ]")
_LETTERS = re.compile("[A-Za-zЀ-ӿ\u0300-\u036f]+")
_STRESS = re.compile("(?<=[аеиоуыэюяАЕИОУЫЭЮЯ\u0308])[\u0300\u0301]+")
_PLAIN = re.compile("[А-я]+|[一-鿿]+")  # no rule changes such a word
_WORD_MARKS = str.maketrans("’‘ʼ`´′＇‐‑", "'''''''--", " \t\r\n")

_QUOTES = re.compile(" ?[\"'`´‘’‚‛“”„‟«»‹›′″「」『』〝〞＂＇ʼ]+ ?")
_DASHES = re.compile(" ?[-‐‑‒–—―−─－⸺⸻]+ ?")
_SPACE = re.compile(r"[\s\x00-\x1f]+")
_WIDE_MARK = re.compile(" ?([\u3001-\u303f\uff01-\uff65…]) ?")
_LEADING_MARKS = re.compile(r"^[\u0300-\u036f\u20d0-\u20ff]+")
_is_invisible = cache(is_invisible)


def respell_word(word: str) -> str:
    """Plain widths and ligatures, one alphabet, no stress marks, and е for ё."""
    if _PLAIN.fullmatch(word):
        return word
    word = _visible(word).translate(_WORD_MARKS)
    word = unicodedata.normalize("NFKD", word)
    word = _LEADING_MARKS.sub("", word).strip("'-")
    if _CYRILLIC.search(word):
        if _LATIN.search(word):
            word = _LETTERS.sub(_one_alphabet, word)
        word = _STRESS.sub("", word).replace("е\u0308", "е").replace("Е\u0308", "Е")
    return unicodedata.normalize("NFC", word)


def _visible(text: str) -> str:
    return text if text.isascii() else "".join(filterfalse(_is_invisible, text))


def _one_alphabet(letters: re.Match[str]) -> str:
    """The word in the alphabet of most of its letters, or the other, if every stray has a twin."""
    word = letters[0]
    repairs = [(_TO_CYRILLIC, _LATIN), (_TO_LATIN, _CYRILLIC)]
    repairs.sort(key=lambda repair: len(repair[1].findall(word)))
    for twins, stray in repairs:
        if not stray.search(repaired := word.translate(twins)):
            return repaired
    return word


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def fold_gap(gap: str) -> str:
    """One quote, one dash, one ellipsis and one space: their shapes are the typesetter's."""
    gap = _SPACE.sub(" ", gap).replace("...", "…")
    return _WIDE_MARK.sub(r"\1", _DASHES.sub("-", _QUOTES.sub('"', gap)))


def strip_accents(text: str, mode: str) -> str:
    """As scikit-learn's option of that name."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKD", text)
    if mode == "ascii":
        return text.encode("ascii", "ignore").decode()
    return "".join(character for character in text if not unicodedata.combining(character))
