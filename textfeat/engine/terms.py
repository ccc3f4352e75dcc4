"""What becomes of each distinct word: dropped as a stop word, or reduced to a lemma or stem."""

from collections.abc import Callable
from functools import lru_cache

from textfeat.engine.spelling import respell_word
from textfeat.errors import UsageError
from textfeat.languages import chinese, languages
from textfeat.settings import TokenSettings


@lru_cache(maxsize=16)
def _stop_words(
    source: str | tuple[str, ...] | None, lang: str, normalizes: bool, simplify: bool
) -> frozenset[str]:
    if source == "nltk":
        words = [word for language in languages(lang) for word in language.stop_words]
    elif source == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        words = list(ENGLISH_STOP_WORDS)
    else:
        words = list(source or ())
    if simplify:
        words = list(map(chinese.simplify, words))
    if normalizes:
        words += [respell_word(word).lower() for word in words if " " not in word]
    return frozenset(words)


def term_rule(settings: TokenSettings) -> Callable[[str], str | None] | None:
    """The function from a word to its term, or None if every word stays as it is."""
    reducers = []
    for language in languages(settings.lang):
        if settings.lemma and language.lemmatize:
            reducers.append((language.word.fullmatch, language.lemmatize))
        elif settings.stem and language.has_stems:
            stem = language.nltk_stem if settings.stem == "nltk" else language.stemmer()
            reducers.append((language.word.fullmatch, stem))
    if (settings.lemma or settings.stem) and not reducers:
        option = "--lemma" if settings.lemma else "--stem"
        raise UsageError(f"{option} is not available with --lang {settings.lang}.")
    if not reducers and not settings.stop_words:
        return None
    stop_words = _stop_words(
        settings.stop_words, settings.lang, settings.normalizes, settings.simplify
    )
    lowers = settings.normalizes

    def term(word: str) -> str | None:
        if stop_words and (word.lower() if lowers else word) in stop_words:
            return None
        for is_in_script, reduce in reducers:
            if is_in_script(word):
                word = reduce(word)
                # A stem that spells a stop word is chance (willing); a lemma that does is one.
                return None if settings.lemma and word in stop_words else word
        return word

    return term
