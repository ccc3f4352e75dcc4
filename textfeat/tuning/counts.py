"""The texts of a search, counted once for all the trials that tokenize alike."""

from dataclasses import replace

from textfeat.corpus.values import table_of
from textfeat.engine.compiled import Array
from textfeat.engine.ngrams import Ngrams
from textfeat.features.counted import Counted, count_texts
from textfeat.models.recipes import Recipe
from textfeat.models.screen import Screen
from textfeat.settings import Orders, Settings, TokenSettings
from textfeat.tuning.space import Space

# The settings that change what is counted. All others are fitted on the counts.
_COUNTING = (
    *("ngram", "char_ngram", "char_within_words", "char_keep_case", "mark_ends"),
    *("vocabulary", "hash", "alternate_sign", "style", "columns"),
)


class Counts:
    def __init__(self, texts: list[str], space: Space, folds: Array) -> None:
        self._texts, self._space, self._folds = texts, space, folds
        self._counted: dict[Settings, Counted] = {}
        self._readable: dict[TokenSettings, Array] = {}

    def readable(self, recipe: Recipe) -> Array:
        """Flags for the texts that the other folds can judge: not those in another language."""
        if (tokens := recipe.sources[0].tokens) not in self._readable:
            reasons = Screen.held_out_reasons(self._texts, tokens, self._folds)
            has_values = table_of(self._texts).filled(len(reasons))
            self._readable[tokens] = has_values | [not reason for reason in reasons]
        return self._readable[tokens]

    def of(self, recipe: Recipe) -> Counted:
        """Counts that hold the recipe's features, and perhaps those of other trials."""
        [source] = recipe.sources
        own = Settings(source.tokens, **{name: getattr(source, name) for name in _COUNTING})
        # A view picks out orders only from n-grams that it can tell apart, and Delta has none.
        if recipe.name != "delta" and not (own.hash or own.vocabulary or own.char_within_words):
            shared = self._count(self._widest(own))
            if all(isinstance(each, Ngrams) for each in shared.counter.vocabularies.values()):
                return shared
        return self._count(own)

    def _widest(self, own: Settings) -> Settings:
        def span(option: str) -> Orders | None:
            others = [Settings.of(**{option: value}) for value in self._space.values(option)]
            ends = [order for each in (own, *others) for order in getattr(each, option) or ()]
            return (min(ends), max(ends)) if ends else None

        style = own.style or next(iter(self._space.values("style")), None)
        return replace(own, ngram=span("ngram"), char_ngram=span("char_ngram"), style=style)

    def _count(self, settings: Settings) -> Counted:
        if settings not in self._counted:
            self._counted[settings] = count_texts(self._texts, settings)
        return self._counted[settings]
