"""`--model delta`: its parameters, and what it can count."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from textfeat.errors import InputError, UsageError, unknown_name
from textfeat.features.options import flag, make_settings
from textfeat.models.delta import WORD_COUNTS, Delta
from textfeat.models.distances import distance_name
from textfeat.models.frequent import MostFrequent
from textfeat.models.members import Learner
from textfeat.models.recipes import Recipe
from textfeat.settings import FEATURE_OPTIONS, Settings, as_number

_RULES = ("centroid", "nearest")
_SCALE = 2.0  # roughly, from scores to log odds


@dataclass(frozen=True)
class DeltaParams:
    distance: str = "burrows"
    words: int = 500
    culling: float = 0.0
    rule: str = "centroid"

    @classmethod
    def of(cls, params: Mapping[str, Any]) -> "DeltaParams":
        names = [field.name for field in fields(cls)]
        for key in params:
            if key.lower() not in names:
                raise unknown_name("--model delta parameter", key, names)
        given = vars(cls()) | {key.lower(): value for key, value in params.items()}
        words = as_number(given["words"])
        culling = as_number(str(given["culling"]).removesuffix("%"))
        if not (words >= 1 and words.is_integer()):
            raise UsageError(f"--param words={given['words']}: give a positive whole number.")
        # 0.5 is far likelier to mean half the works than half a per cent of them.
        if not (culling == 0 or 1 <= culling <= 100):
            raise UsageError(
                f"--param culling={given['culling']}: give the percentage of the works that a word "
                "must occur in, from 1 to 100, or 0 to keep all words."
            )
        if (rule := str(given["rule"]).lower()) not in _RULES:
            raise unknown_name("rule", given["rule"], _RULES)
        return cls(distance_name(given["distance"]), int(words), culling, rule)

    def for_texts(self, options: Mapping[str, Any]) -> Recipe:
        for option in options:
            if option in FEATURE_OPTIONS and option not in ("ngram", "char_ngram"):
                raise UsageError(
                    f"{flag(option)} does not go with --model delta, which counts "
                    "the most frequent words. Choose them by --param words=N and culling=PERCENT."
                )
        settings = make_settings(**{"fold_marks": True, "weight": "count", **options})
        if len(settings.orders) > 1:
            raise UsageError("--model delta counts one kind of n-gram: --ngram or --char-ngram.")
        return self._recipe(settings)

    def for_counts(self, stored: Settings) -> Recipe:
        if stored.hash or not stored.orders:
            raise InputError(
                "--model delta needs word counts, and the feature file has "
                f"{'hashed columns' if stored.hash else 'only style measures'}. "
                "Give classify the corpus, or run vectorize with its default features."
            )
        if len(stored.orders) > 1 or stored.style:
            logging.getLogger(__name__).warning(
                f"Delta reads only the feature file's {next(iter(stored.orders))} n-grams."
            )
        return self._recipe(stored)

    def _recipe(self, settings: Settings) -> Recipe:
        name = "delta " + " ".join(
            f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}"
            for key, value in vars(self).items()
        )
        nearest = self.rule == "nearest"
        fit = partial(Delta.fit, distance=self.distance, words=self.words, nearest=nearest)
        listed = MostFrequent(max(self.words, *WORD_COUNTS), self.culling)
        return Recipe("delta", (settings,), (Learner(name, fit, listed, _SCALE),))
