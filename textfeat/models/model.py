"""A trained model, and what it says of texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textfeat.corpus import Corpus, read_corpus
from textfeat.corpus.frames import is_frame
from textfeat.corpus.passages import cut_passages
from textfeat.corpus.values import Values, reading_options, table_of, with_columns, with_table
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ragged import string_offsets
from textfeat.engine.spelling import has_words
from textfeat.engine.threads import batches, in_threads
from textfeat.features.counted import Counted, Counter
from textfeat.features.shaped import ShapedView
from textfeat.features.texts import as_texts
from textfeat.models.blend import Blend
from textfeat.models.delta import Comparison
from textfeat.models.members import Member, compared, member_scores
from textfeat.models.screen import NO_WORDS, NOTHING_KNOWN, OTHER_LANGUAGE, Screen
from textfeat.models.strangers import FITS_NONE
from textfeat.steps import Column

_BATCH = 2**20  # characters


@dataclass(frozen=True, eq=False)
class Predictions:
    """Where a text gives no evidence, its note says why and its probabilities are the priors.

    A text that fits none of the classes keeps its prediction, and has a warning in the table.
    """

    classes: list[str]
    probabilities: Floats  # a row for each text
    notes: list[str]  # "" where there is a prediction
    fits_none: Array  # a flag for each text
    comparison: Comparison | None = None  # Delta's
    logits: Floats | None = None  # where they come from the texts themselves

    @classmethod
    def of(
        cls,
        classes: list[str],
        probabilities: Floats,
        notes: list[str],
        priors: Floats,
        fits_none: Array | bool = False,
    ) -> "Predictions":
        blank = np.array([bool(note) for note in notes], bool)
        probabilities = np.where(blank[:, None], priors, probabilities)
        return cls(classes, probabilities, notes, ~blank & fits_none)

    @property
    def indices(self) -> Array:
        """Each text's likeliest class, or -1 for no prediction."""
        return np.where([bool(note) for note in self.notes], -1, self.probabilities.argmax(axis=1))

    @property
    def labels(self) -> list[str]:
        """Each text's likeliest class, or "" for no prediction."""
        return [self.classes[index] if index >= 0 else "" for index in self.indices]

    @property
    def remarks(self) -> list[str]:
        """Each text's note, or the warning that it fits none of the classes."""
        pairs = zip(self.notes, self.fits_none, strict=True)
        return [FITS_NONE if strange else note for note, strange in pairs]

    def table(self, ids: Sequence[str]) -> dict[str, Sequence[str] | Array]:
        columns = {f"p_{name}": self.probabilities[:, at] for at, name in enumerate(self.classes)}
        delta = self.comparison.table(self.classes, self.indices) if self.comparison else {}
        return {"id": ids, "prediction": self.labels, **columns, **delta, "note": self.remarks}


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    classes: list[str]
    priors: Floats  # the classes' shares of the training texts
    counters: Sequence[Counter]
    members: Sequence[Member]
    blend: Blend
    passage_length: int | None
    screen: Screen | None
    text_columns: tuple[str, ...] = ()  # of the table that it was trained on, if they were named

    @property
    def columns(self) -> tuple[Column, ...]:
        """The table columns that it needs beside a text."""
        shapings = (m.view.shaping for m in self.members if isinstance(m.view, ShapedView))
        encoders = filter(None, (shaping.encoder for shaping in shapings))
        return tuple({column: None for encoder in encoders for column in encoder.columns})

    @property
    def reading(self) -> dict[str, Any]:
        """The options with which `read_corpus` reads what the model needs of a table."""
        return reading_options(self.text_columns, self.columns)

    def rows(self, data: Any) -> list[str]:
        """From texts, a Corpus or, if it was trained on table columns, a frame or list of dicts."""
        if self.reading and is_frame(data):
            data = read_corpus(data, label="none", group="none", id="none", **self.reading)
        return with_columns(
            as_texts(data.texts if isinstance(data, Corpus) else data), self.columns
        )

    def predict(self, texts: Any) -> list[str]:
        """Each text's likeliest class, or "" where it gives no evidence."""
        return self.predictions(texts).labels

    def predict_proba(self, texts: Any) -> Floats:
        """A row for each text, and a column for each of `classes`."""
        return self.predictions(texts).probabilities

    def predictions(self, texts: Any) -> Predictions:
        """A row whose text is empty or in another language is judged by its table values alone."""
        texts = self.rows(texts)
        table = table_of(texts)
        screened, strange = self.screen.judge(texts) if self.screen else ([""] * len(texts), False)
        filled = table.filled(len(texts))
        usable = [
            "" if reason == OTHER_LANGUAGE and has_values else text
            for text, reason, has_values in zip(texts, screened, filled, strict=True)
        ]
        logits, seen, comparison = self._scored(usable, table, compare=True)
        notes = [""] * len(texts)
        for row in np.flatnonzero(~filled):
            reason = screened[row] if has_words(texts[row]) else NO_WORDS
            notes[row] = reason or ("" if seen[row] else NOTHING_KNOWN)
        probabilities = self.blend.probabilities(logits)
        predictions = Predictions.of(self.classes, probabilities, notes, self.priors, strange)
        return replace(predictions, comparison=comparison, logits=logits)

    def predictions_from_counts(self, counted: Counted) -> Predictions:
        """For rows of the feature file that the model was trained from, or of one like it."""
        scores, seen = member_scores(self.members, [counted])
        probabilities = self.blend.probabilities(self.blend.logits(scores))
        notes = ["" if saw else NOTHING_KNOWN for saw in seen]
        strangers = self.screen.strangers if self.screen else None
        strange = strangers.among(counted) if strangers else False
        predictions = Predictions.of(self.classes, probabilities, notes, self.priors, strange)
        return replace(predictions, comparison=compared(self.members, [counted]))

    def logits(self, texts: Sequence[str]) -> tuple[Floats, Array]:
        """Log odds by text and class, and flags for the texts in which anything was known.

        Texts that come without table values are scored as if those were missing.
        """
        table = table_of(texts) or Values.blank(self.columns, len(texts))
        return self._scored(texts, table, compare=False)[:2]

    def _scored(
        self, texts: Sequence[str], table: Values, compare: bool
    ) -> tuple[Floats, Array, Comparison | None]:
        if not texts:
            return np.empty((0, len(self.classes))), np.empty(0, bool), None
        passages = cut_passages(texts, self.passage_length)

        def score(rows: slice) -> tuple[Floats, Array, Comparison | None]:
            own = with_table(list(passages.texts[rows]), table.take(passages.sources[rows]))
            sources = [counter.count(own) for counter in self.counters]
            scores, seen = member_scores(self.members, sources)
            comparison = compared(self.members, sources) if compare else None
            return self.blend.logits(scores), seen, comparison

        parts = in_threads(score, batches(string_offsets(passages.texts), _BATCH), "Predicting")
        logits, seen, comparisons = zip(*parts, strict=True)
        return (
            self.blend.pooled(np.concatenate(logits), passages.sources),
            np.bincount(passages.sources, np.concatenate(seen)) > 0,
            Comparison.stack(comparisons) if comparisons[0] else None,
        )
