"""Did this author write it? docs/stylometry.md explains the method."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.compiled import Array, Floats
from textfeat.errors import InputError
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.features.texts import as_texts
from textfeat.models.screen import NO_WORDS
from textfeat.models.slices import even_sample
from textfeat.stylometry.known import SHORTEST_SLICE, Known, slice_length

YES, NO = 0.8, 0.2  # the probabilities from which a verdict is given
FEWEST_IMPOSTERS = 2

TOO_SHORT = "the text is too short to judge"
OTHER_KIND = "the text is too unlike the author's known texts, as in genre or language"

_MOST_SLICES = 60  # of one text
_SLICES_AT_ONCE = 2000


@dataclass(frozen=True)
class Verdict:
    id: str
    probability: float  # that the author wrote the text, at even prior odds
    verdict: str  # yes, no or undecided
    note: str  # why the verdict cannot be yes, or should be doubted


@dataclass(frozen=True)
class Verification:
    author: str
    imposters: list[str]
    too_unlike: list[str]  # the other authors, who would prove nothing as imposters
    verdicts: list[Verdict]


def verify(
    known: Corpus,
    questioned: Corpus | Sequence[str] | None = None,
    author: str | None = None,
    *,
    unknown: Sequence[str] = (),
    **options: Any,
) -> Verification:
    """Weigh each questioned text against `author`, with the other known authors as imposters.

    Known rows with no label, or one of the `unknown` labels, are not known: without `questioned`,
    they are the texts to test. `options` are token options, such as `lemma=True`.
    """
    rows = Dataset.of(known)
    require_labels(unknown := [unknown] if isinstance(unknown, str) else unknown, rows.labels)
    labelled, unlabelled = rows.without_labels(unknown).split()
    ids, texts = _questioned(questioned, unlabelled)
    evidence = Known.of(labelled.without_empty(), author, options)
    probabilities, notes = np.full(len(texts), 0.5), [""] * len(texts)
    lengths = np.array([_slice_length(text, evidence.longest) for text in texts], int)
    for length in np.unique(lengths[lengths > 0]).tolist():
        alike = np.flatnonzero(lengths == length)
        probabilities[alike], strange = _weighed(evidence, [texts[row] for row in alike], length)
        for row in alike[strange]:
            notes[row] = OTHER_KIND
    if lacking := _lacking(evidence):
        logging.getLogger(__name__).warning(f"No text can be verified, for there are {lacking}.")
    verdicts = []
    for id, text, length, probability, note, source in zip(
        ids, texts, lengths, probabilities.tolist(), notes, evidence.sources_of(texts), strict=True
    ):
        if not length:
            note = TOO_SHORT if any(map(str.isalpha, text)) else NO_WORDS
        # Losing to anyone counts against the author, but only a fair contest can count for them.
        bars = [bar for bar in (note, lacking) if bar]
        probability = min(probability, 0.5) if bars else probability
        verdict = "yes" if probability >= YES else "no" if probability <= NO else "undecided"
        if source:
            bars.append(f"the text is among the known texts of {source}, which sways the result")
        verdicts.append(Verdict(id, probability, verdict, "; ".join(bars)))
    return Verification(evidence.names[0], evidence.imposters, evidence.too_unlike, verdicts)


def _questioned(
    given: Corpus | Sequence[str] | None, unlabelled: Dataset
) -> tuple[list[str], list[str]]:
    """Ids and texts."""
    if isinstance(given, Corpus):
        return given.ids, given.texts
    if given is None and not len(unlabelled):
        raise InputError(
            f"Every row of {unlabelled.name} has a label, so there is no text to test. "
            "Name the questioned texts too, or their label with --unknown."
        )
    texts = as_texts(unlabelled.content if given is None else given)
    return unlabelled.ids if given is None else [str(n + 1) for n in range(len(texts))], texts


def _slice_length(text: str, longest: int) -> int:
    """Trials must be about as long as the text's slices: their length, or 0 for none."""
    length = text_length(text)
    if length < SHORTEST_SLICE / 2 or not any(map(str.isalpha, text)):
        return 0
    return slice_length(min(length, longest))


def _weighed(known: Known, texts: Sequence[str], length: int) -> tuple[Floats, Array]:
    """Probabilities, and flags for the texts of another kind than the author's."""
    passages = cut_passages(texts, length)
    kept = even_sample(passages.sources, passages.sources, _MOST_SLICES)
    sources, (lineup, usage) = passages.sources[kept], known.at(length)
    scores, departures = np.zeros((2, len(kept)))
    for start in range(0, len(kept), _SLICES_AT_ONCE):
        part = slice(start, start + _SLICES_AT_ONCE)
        tokens = known.tokens([passages.texts[row] for row in kept[part]])
        scores[part], departures[part] = (
            lineup.scores(tokens) if lineup else 0,
            usage.departures(tokens),
        )
    slices = np.bincount(sources)
    scores, departures = (np.bincount(sources, each) / slices for each in (scores, departures))
    probabilities = lineup.probabilities(scores, slices) if lineup else np.full(len(texts), 0.5)
    return probabilities, departures > 1


def _lacking(known: Known) -> str:
    """Why these known texts can verify nothing, or ""."""
    if (found := len(known.imposters)) >= FEWEST_IMPOSTERS:
        return ""
    unlike = f", and {len(known.too_unlike):,} too unlike the author" if known.too_unlike else ""
    return (
        f"too few imposters ({found}{unlike}): "
        f"yes needs {FEWEST_IMPOSTERS} other authors with texts of the same kind"
    )
