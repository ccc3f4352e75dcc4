"""Labelled texts, counted once for however many folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.corpus.passages import cut_passages
from textfeat.corpus.values import table_of, with_table
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ngrams import Ngrams
from textfeat.errors import InputError
from textfeat.evaluation.leaks import Relations
from textfeat.features.counted import Counted, Counter, count_texts
from textfeat.features.notices import notice_mixed_scripts
from textfeat.models.delta_recipe import DeltaParams
from textfeat.models.recipes import Recipe, recipe_for_counts, recipe_for_texts
from textfeat.models.rows import class_shares
from textfeat.models.screen import Screen
from textfeat.models.slices import thinned
from textfeat.models.strangers import Strangers

# Past this many passages, long works are sampled evenly: a novel's tenth shows its author's hand.
_PASSAGES = 3200
_PASSAGES_OF_ANY_TEXT = 8


@dataclass(frozen=True, eq=False)
class Examples:
    recipe: Recipe
    classes: list[str]
    truth: Array  # for each text, like the relations
    relations: Relations
    counts: Sequence[Counted]  # a row for each passage
    sources: Array  # the text that each passage is from
    texts: Sequence[str] | None
    named_works: bool = False  # or else each row passes for a work
    seed: int = 0

    @classmethod
    def of(
        cls,
        data: Sequence[str] | Counted,
        labels: Sequence[str],
        relations: Relations,
        model: str,
        params: Mapping[str, Any],
        options: Mapping[str, Any],
    ) -> "Examples":
        classes, truth = numbered(labels)
        if len(classes) < 2:
            found = f"only {classes[0]}" if classes else "none"
            raise InputError(f"Training needs texts with two labels or more, and found {found}.")
        works = relations.has_works
        delta = DeltaParams.of(params) if model == "delta" else None
        if isinstance(data, Counted):
            recipe = (
                delta.for_counts(data.counter.settings)
                if delta
                else recipe_for_counts(model, params, data.counter, len(data), works, options)
            )
            return cls(recipe, classes, truth, relations, [data], np.arange(len(data)), None)
        table = table_of(data)
        options = {**options, "columns": table.columns} if table else options
        recipe = (
            delta.for_texts(options)
            if delta
            else recipe_for_texts(model, params, options, data, works)
        )
        notice_mixed_scripts(data, recipe.sources[0].tokens)
        passages = cut_passages(data, recipe.passage_length)
        kept = np.flatnonzero(thinned(passages.sources, _PASSAGES, _PASSAGES_OF_ANY_TEXT))
        texts = with_table(
            [passages.texts[row] for row in kept.tolist()], table.take(passages.sources[kept])
        )
        counts = [count_texts(texts, settings) for settings in recipe.sources]
        return cls(recipe, classes, truth, relations, counts, passages.sources[kept], texts)

    @property
    def priors(self) -> Floats:
        return class_shares(self.truth)

    @property
    def counters(self) -> list[Counter]:
        """For further texts. Delta needs their full lengths, so it fixes no vocabulary."""
        if self.recipe.name == "delta" and self.texts is not None:
            return [Counter(settings, {}) for settings in self.recipe.sources]
        return [counted.counter for counted in self.counts]

    def held_out_reasons(self, folds: Array) -> list[str]:
        """For each text, why a model of the other folds could not judge it, or ""."""
        if self.texts is None:
            return [""] * len(self.truth)
        tokens = self.counts[0].counter.settings.tokens
        reasons = Screen.held_out_reasons(self.texts, tokens, folds[self.sources])
        usable = self.counts[0].table.filled(len(reasons)) | [not reason for reason in reasons]
        firsts = np.unique(self.sources, return_index=True)[1]
        any_usable = np.bincount(self.sources, usable) > 0
        return ["" if ok else reasons[first] for first, ok in zip(firsts, any_usable, strict=True)]

    def screen(self) -> Screen | None:
        counter = self.counts[0].counter
        rows = self.truth[self.sources], self.relations.units[self.sources], self.named_works
        if self.texts is not None:
            return Screen.fit(self.texts, counter.settings.tokens, *rows)
        words = counter.vocabularies.get("word")
        if not isinstance(words, Ngrams):
            return None
        # A feature file has the words, but not how much of the text they were.
        strangers = Strangers.fit(self.counts[0], *rows)
        return Screen(counter.settings.tokens, words.lexicon, 0, 0, strangers)


def numbered(labels: Sequence[str], classes: Sequence[str] = ()) -> tuple[list[str], Array]:
    """The classes given, then any further labels in sorted order; and each label's index."""
    classes = [*classes, *sorted(set(labels) - set(classes))]
    indices = {name: index for index, name in enumerate(classes)}
    return classes, np.array([indices[label] for label in labels], int)
