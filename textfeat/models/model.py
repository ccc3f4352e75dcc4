"""A trained model, and what it says of texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textfeat.corpus.passages import cut_passages
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ragged import string_offsets
from textfeat.engine.threads import batches, in_threads
from textfeat.features.counted import Counted, Counter
from textfeat.features.texts import as_texts
from textfeat.models.blend import Blend
from textfeat.models.delta import Comparison
from textfeat.models.members import Member, compared, member_scores
from textfeat.models.screen import NO_WORDS, NOTHING_KNOWN, Screen
from textfeat.models.strangers import FITS_NONE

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

    def predict(self, texts: Sequence[str]) -> list[str]:
        """Each text's likeliest class, or "" where it gives no evidence."""
        return self.predictions(texts).labels

    def predict_proba(self, texts: Sequence[str]) -> Floats:
        """A row for each text, and a column for each of `classes`."""
        return self.predictions(texts).probabilities

    def predictions(self, texts: Sequence[str]) -> Predictions:
        texts = as_texts(texts)
        logits, seen, comparison = self._scored(texts, compare=True)
        screened, strange = self.screen.judge(texts) if self.screen else ([""] * len(texts), False)
        notes = [
            NO_WORDS
            if not any(map(str.isalnum, text))
            else reason or ("" if saw else NOTHING_KNOWN)
            for text, reason, saw in zip(texts, screened, seen, strict=True)
        ]
        probabilities = self.blend.probabilities(logits)
        predictions = Predictions.of(self.classes, probabilities, notes, self.priors, strange)
        return replace(predictions, comparison=comparison)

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
        """Log odds by text and class, and flags for the texts in which anything was known."""
        return self._scored(texts, compare=False)[:2]

    def _scored(
        self, texts: Sequence[str], compare: bool
    ) -> tuple[Floats, Array, Comparison | None]:
        if not texts:
            return np.empty((0, len(self.classes))), np.empty(0, bool), None
        passages = cut_passages(texts, self.passage_length)

        def score(rows: slice) -> tuple[Floats, Array, Comparison | None]:
            sources = [counter.count(passages.texts[rows]) for counter in self.counters]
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
