"""A trained model, and what it says of texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textfeat.corpus.passages import cut_passages
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ragged import string_offsets
from textfeat.engine.threads import batches, in_threads
from textfeat.features.counted import Counted, Counter
from textfeat.features.texts import as_texts
from textfeat.models.blend import Blend
from textfeat.models.members import Member, member_scores
from textfeat.models.screen import NO_WORDS, NOTHING_KNOWN, Screen

_BATCH = 2**20  # characters


@dataclass(frozen=True, eq=False)
class Predictions:
    """Where a text gives no evidence, its note says why and its probabilities are the priors."""

    classes: list[str]
    probabilities: Floats  # a row for each text
    notes: list[str]

    @classmethod
    def of(
        cls, classes: list[str], probabilities: Floats, notes: list[str], priors: Floats
    ) -> "Predictions":
        blank = np.array([bool(note) for note in notes], bool)
        return cls(classes, np.where(blank[:, None], priors, probabilities), notes)

    @property
    def indices(self) -> Array:
        """Each text's likeliest class, or -1 for no prediction."""
        return np.where([bool(note) for note in self.notes], -1, self.probabilities.argmax(axis=1))

    @property
    def labels(self) -> list[str]:
        """Each text's likeliest class, or "" for no prediction."""
        return [self.classes[index] if index >= 0 else "" for index in self.indices]

    def table(self, ids: Sequence[str]) -> dict[str, Sequence[str] | Array]:
        columns = {f"p_{name}": self.probabilities[:, at] for at, name in enumerate(self.classes)}
        return {"id": ids, "prediction": self.labels, **columns, "note": self.notes}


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
        logits, seen = self.logits(texts)
        screened = self.screen.reasons(texts) if self.screen else [""] * len(texts)
        notes = [
            NO_WORDS
            if not any(map(str.isalnum, text))
            else reason or ("" if saw else NOTHING_KNOWN)
            for text, reason, saw in zip(texts, screened, seen, strict=True)
        ]
        return Predictions.of(self.classes, self.blend.probabilities(logits), notes, self.priors)

    def predictions_from_counts(self, counted: Counted) -> Predictions:
        """For rows of the feature file that the model was trained from, or of one like it."""
        scores, seen = member_scores(self.members, [counted])
        probabilities = self.blend.probabilities(self.blend.logits(scores))
        notes = ["" if saw else NOTHING_KNOWN for saw in seen]
        return Predictions.of(self.classes, probabilities, notes, self.priors)

    def logits(self, texts: Sequence[str]) -> tuple[Floats, Array]:
        """Log odds by text and class, and flags for the texts in which anything was known."""
        if not texts:
            return np.empty((0, len(self.classes))), np.empty(0, bool)
        passages = cut_passages(texts, self.passage_length)

        def score(rows: slice) -> tuple[Floats, Array]:
            sources = [counter.count(passages.texts[rows]) for counter in self.counters]
            scores, seen = member_scores(self.members, sources)
            return self.blend.logits(scores), seen

        parts = in_threads(score, batches(string_offsets(passages.texts), _BATCH), "Predicting")
        logits, seen = (np.concatenate(part) for part in zip(*parts, strict=True))
        return self.blend.pooled(logits, passages.sources), np.bincount(passages.sources, seen) > 0
