"""The description of a language."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.resources import files

from textfeat.errors import UsageError

REMEMBERED = 2**18  # stems or lemmas: enough that a further batch finds most of its own


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str  # as NLTK and Snowball spell it
    word: re.Pattern[str]  # a word in the language's script
    stands_for_script: bool = False  # `--lang auto` takes words in this script to be ours
    has_stems: bool = True
    lemmatize: Callable[[str], str] | None = None
    # For style measures; docs/style.md has the names to use. Word lists are space-separated and
    # spelled as tokens are. A measure is missing where its field is left out.
    function_words: Mapping[str, str] = field(default_factory=dict)  # by class
    abbreviations: str = ""  # their period seldom ends a sentence
    dash_dialogue: bool = False  # a dash may open speech
    part_of_speech: Callable[[str], str | None] | None = None
    syllables: Callable[[str], int] | None = None
    # By formula: the constant, and the weights of words per sentence and syllables per word.
    readability: Mapping[str, tuple[float, float, float]] = field(default_factory=dict)

    @cached_property
    def function_classes(self) -> dict[str, str]:
        """The class of each function word."""
        return {word: name for name, words in self.function_words.items() for word in words.split()}

    @cached_property
    def abbreviation_set(self) -> frozenset[str]:
        return frozenset(self.abbreviations.split())

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """NLTK's list: the copy beside the language's module, or else NLTK's own data."""
        shipped = files(__package__) / f"{self.name}_stop_words.txt"
        if shipped.is_file():
            return frozenset(shipped.read_text(encoding="utf-8").split())
        from nltk.corpus import stopwords

        try:
            return frozenset(stopwords.words(self.name))
        except (LookupError, OSError):
            raise UsageError(
                f"NLTK's {self.name} stop words are not installed. "
                "Run `python -m nltk.downloader stopwords`, or give --stop-words FILE."
            ) from None

    def stemmer(self) -> Callable[[str], str]:
        """Snowball's own. It keeps state, so each caller gets one."""
        from Stemmer import Stemmer

        stem = Stemmer(self.name, maxCacheSize=0).stemWord
        return lambda word: stem(word.lower())

    @cached_property
    def nltk_stem(self) -> Callable[[str], str]:
        """What the stems in files of 0.1.0 are by. One word in a thousand differs."""
        from nltk.stem.snowball import SnowballStemmer

        stem: Callable[[str], str] = SnowballStemmer(self.name).stem
        return lru_cache(maxsize=REMEMBERED)(stem)

    def amount_in(self, text: str) -> int:
        """UTF-8 bytes in this script: one Han character says as much as three Latin letters."""
        return len("".join(self.word.findall(text)).encode())
