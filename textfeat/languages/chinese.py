"""Chinese: words by the jieba algorithm, user dictionaries and the two scripts."""

import re
import unicodedata
import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from textfeat.languages.language import Language

HAN = "々〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
LANGUAGE = Language(
    "zh", "chinese", re.compile(f"[{HAN}]+"), stands_for_script=True, has_stems=False
)

_ENTRY = re.compile(r"(.+?)(?:\s+(\d{1,12}))?(?:\s+[a-z]+)?")
# jieba takes quadratic time on an unbroken run, so it gets such a run in parts.
_JIEBA_PART = re.compile(r"(?:[\w+#&.%-]{1,500}|[^\w+#&.%-]+)")

Segmenter = Callable[[str], list[str]]


def entries(user_dict: tuple[str, ...], simplified: bool = False) -> list[tuple[str, int | None]]:
    """Words and frequencies from lines in jieba's form: WORD [FREQUENCY] [TAG]."""
    lines = map(simplify, user_dict) if simplified else user_dict
    matches = (_ENTRY.fullmatch(unicodedata.normalize("NFKC", line).strip()) for line in lines)
    return [(match[1], int(match[2]) if match[2] else None) for match in matches if match]


@lru_cache(maxsize=4)
def segmenter(user_dict: tuple[str, ...], simplified: bool) -> Segmenter:
    """rjieba, with a dictionary of its own so that user words reach no other caller."""
    import rjieba

    # rjieba's shared instance is loaded on import, and other code may have added words to it.
    jieba = rjieba.Jieba()
    for word, frequency in entries(user_dict, simplified):
        jieba.add_word(word, frequency, None)
    cut: Segmenter = jieba.cut
    return cut


@lru_cache(maxsize=4)
def original_segmenter(user_dict: tuple[str, ...], simplified: bool) -> Segmenter:
    """jieba itself."""
    with warnings.catch_warnings(action="ignore"):
        import jieba

    tokenizer = jieba.Tokenizer()
    # `initialize` would log to standard error and trust a cache in the shared temp folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for word, frequency in entries(user_dict, simplified):
        tokenizer.add_word(word, frequency)
    return lambda text: [word for part in _JIEBA_PART.findall(text) for word in tokenizer.cut(part)]


@cache
def _converter() -> Any:
    from opencc import OpenCC

    # Not `tw2s`, which damages text that is Simplified already.
    return OpenCC("t2s")


def simplify(text: str) -> str:
    return LANGUAGE.word.sub(lambda run: str(_converter().convert(run[0])), text)


def script_lean(character: str) -> int:
    """1 for a character of Traditional Chinese only, -1 for Simplified only, otherwise 0."""
    if not LANGUAGE.word.match(character):
        return 0
    return bool(character.encode("big5", "ignore")) - bool(character.encode("gb2312", "ignore"))
