"""The description of a language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from textfeat.errors import UsageError


@dataclass(frozen=True)
class Language:
    code: str
    name: str  # as NLTK spells it
    word: re.Pattern[str]  # a word in the language's script
    stands_for_script: bool = False  # `--lang auto` takes words in this script to be ours
    has_stems: bool = True
    lemmatize: Callable[[str], str] | None = None
    sentence_splitter: Callable[[str], list[str]] | None = None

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

    @cached_property
    def stem(self) -> Callable[[str], str]:
        from nltk.stem.snowball import SnowballStemmer

        stem: Callable[[str], str] = SnowballStemmer(self.name).stem
        return stem

    def sentences(self, text: str) -> list[str]:
        import sentencex

        # The splitters take UTF-8, which cannot hold a lone surrogate.
        text = text.encode(errors="replace").decode()
        if self.sentence_splitter:
            return self.sentence_splitter(text)
        return list(sentencex.segment(self.code, text))

    def amount_in(self, text: str) -> int:
        """UTF-8 bytes in this script: one Han character says as much as three Latin letters."""
        return len("".join(self.word.findall(text)).encode())
