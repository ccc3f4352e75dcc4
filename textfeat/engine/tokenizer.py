"""From texts to streams of words or characters, as the token settings say."""

import re
from collections.abc import Sequence

from textfeat.engine.characters import ALPHANUMERIC, NOT_SPACE
from textfeat.engine.lazy import lazy
from textfeat.engine.pieces import Pieces
from textfeat.engine.ragged import Ragged
from textfeat.engine.scan import in_batches, scan
from textfeat.engine.spelling import fold_gap, has_words, strip_accents
from textfeat.engine.terms import term_rule
from textfeat.engine.threads import running
from textfeat.engine.tokens import Tokens
from textfeat.languages import chinese
from textfeat.settings import TokenSettings

_SPACES = re.compile(r"\s\s+")


class Tokenizer:
    """The token streams of some texts. Streams that share a step run it once."""

    def __init__(
        self, texts: Sequence[str], settings: TokenSettings, *, gaps: bool = False
    ) -> None:
        """`gaps` must be true if characters or style measures will be asked for."""
        self.settings = settings
        self._gaps = gaps or settings.punctuation
        self._texts = list(map(settings.preprocessor, texts)) if settings.preprocessor else texts

    @lazy
    def pieces(self) -> Pieces:
        return Pieces(self._texts, self.settings, gaps=self._gaps)

    def words(self) -> Tokens:
        rule = term_rule(self.settings)
        if self.settings.normalizes:
            words = self.pieces.words(punctuation=self.settings.punctuation)
            return self.pieces.written.expand(words.map(rule) if rule else words)
        # A caller's tokenizer may not be safe in threads.
        with running(jobs=1 if callable(self.settings.tokenizer) else None):
            words = in_batches(self._texts, self._split)
        return words.map(rule) if rule else words

    def characters(self, *, keep_case: bool) -> Tokens:
        """`keep_case` leaves the characters as written where words are lowered."""
        if self.settings.normalizes or self.settings.fold_marks:
            pieces = self.pieces.characters(keep_case=keep_case)
            return self.pieces.written.expand(Tokens.of_characters(pieces))
        return in_batches(self._texts, lambda part: Tokens.of_characters(self._squeezed(part)))

    def padded_words(self, shortest: int) -> tuple[Ragged, Tokens]:
        """Whitespace-separated words, and a text for each distinct one: its characters in spaces.

        Empty tokens fill a word up to `shortest`, so that it still gives one n-gram.
        """
        if self.settings.normalizes:
            texts = self.pieces.written.ids.expand(self.pieces.characters())
        else:
            texts = Ragged.of_strings(self._prepared(self._texts))
        words = scan(texts, NOT_SPACE)
        padded = [f" {word} ".ljust(shortest, "\n") for word in words.lexicon]
        characters = Tokens.of_characters(Ragged.of_strings(padded))
        is_filler = characters.spellings.values == ord("\n")
        return words.ids, Tokens(
            characters.spellings.rewrite(lambda _: [""], is_filler), characters.ids
        )

    def _squeezed(self, texts: Sequence[str]) -> Ragged:
        return Ragged.of_strings([_SPACES.sub(" ", text) for text in self._prepared(texts)])

    def _split(self, texts: Sequence[str]) -> Tokens:
        """The tokenizers other than the default."""
        settings = self.settings
        if settings.tokenizer == "jieba":
            return self._split_by_jieba(texts)
        texts = self._prepared(texts)
        if callable(settings.tokenizer):
            return Tokens.of_lists([list(settings.tokenizer(text)) for text in texts])
        if settings.token_pattern is not None:
            return Tokens.of_lists(list(map(re.compile(settings.token_pattern).findall, texts)))
        if settings.tokenizer == "sklearn":
            return scan(Ragged.of_strings(texts), ALPHANUMERIC, shortest=2)
        return scan(Ragged.of_strings(texts), NOT_SPACE)

    def _split_by_jieba(self, texts: Sequence[str]) -> Tokens:
        def keep(token: str) -> str | None:
            is_wanted = self.settings.punctuation or has_words(token)
            return self._cased([token])[0] if is_wanted and token.strip() else None

        cut = chinese.original_segmenter(self.settings.user_dict, self.settings.simplify)
        texts = list(map(fold_gap, texts)) if self.settings.fold_marks else texts
        return Tokens.of_lists(list(map(cut, self._simplified(texts)))).map(keep)

    def _prepared(self, texts: Sequence[str]) -> Sequence[str]:
        return self._cased(self._simplified(texts))

    def _simplified(self, texts: Sequence[str]) -> Sequence[str]:
        return list(map(chinese.simplify, texts)) if self.settings.simplify else texts

    def _cased(self, texts: Sequence[str]) -> Sequence[str]:
        if self.settings.lowercase:
            texts = list(map(str.lower, texts))
        if mode := self.settings.strip_accents:
            texts = [strip_accents(text, mode) for text in texts]
        return texts
