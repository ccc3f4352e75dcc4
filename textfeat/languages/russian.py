"""Russian: pymorphy3 lemmas and razdel sentences."""

import re
from functools import cache, lru_cache
from typing import Any

from textfeat.languages.language import Language

# No word is this long, and pymorphy3 recurses once for each prefix that it strips.
_LONGEST_WORD = 60


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer(result_type=None)


@lru_cache(maxsize=2**16)
def lemmatize(word: str) -> str:
    """pymorphy3's likeliest lemma, with е for ё on both sides."""
    if len(word) > _LONGEST_WORD:
        return word
    word = word.lower().replace("ё", "е")
    analyzer = _analyzer()
    dictionary = analyzer.dictionary
    lemmas = {
        dictionary.build_normal_form(paradigm, form, spelling)
        for spelling, readings in dictionary.words.similar_items(word, analyzer.char_substitutes)
        for paradigm, form in readings
    }
    # Ranking the readings is most of pymorphy3's work, and needless where they share a lemma.
    lemma: str = lemmas.pop() if len(lemmas) == 1 else analyzer.parse(word)[0][2]
    return lemma.replace("ё", "е")


def _sentences(text: str) -> list[str]:
    from razdel import sentenize

    return [sentence.text for sentence in sentenize(text)]


LANGUAGE = Language(
    "ru",
    "russian",
    re.compile(r"[А-Яа-яЁё]+(?:-[А-Яа-яЁё]+)*"),
    stands_for_script=True,
    lemmatize=lemmatize,
    sentence_splitter=_sentences,
)
