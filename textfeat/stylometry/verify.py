"""Did this author write it? docs/stylometry.md explains the method."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.compiled import Array, Floats
from textfeat.errors import InputError, require_type
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.features.texts import as_texts
from textfeat.models.screen import NO_WORDS
from textfeat.models.slices import even_sample
from textfeat.stylometry.known import SHORTEST_SLICE, Known, slice_length
from textfeat.stylometry.options import has_letters, unknown_labels

YES, NO = 0.8, 0.2  # the probabilities from which a verdict is given
FEWEST_IMPOSTERS = 2

TOO_SHORT = "the text is too short to judge"
OTHER_KIND = "the text is too unlike the author's known texts, as in genre or language"
FEW_IMPOSTERS = "there are too few imposters for a yes"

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
    require_type(known, (Corpus,), "read_corpus gives one")
    rows = Dataset.of(known)
    require_labels(unknown := unknown_labels(unknown), rows.labels)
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
    if lacking := len(evidence.imposters) < FEWEST_IMPOSTERS:
        logging.getLogger(__name__).warning(_advice(evidence))
    verdicts = []
    for id, text, length, probability, note, source in zip(
        ids, texts, lengths, probabilities.tolist(), notes, evidence.sources_of(texts), strict=True
    ):
        if not length:
            note = TOO_SHORT if has_letters(text) else NO_WORDS
        # Losing to anyone counts against the author, but only a fair contest can count for them.
        bars = [note] if note else [FEW_IMPOSTERS] if lacking and probability > NO else []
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
    if length < SHORTEST_SLICE / 2 or not has_letters(text):
        return 0
    return slice_length(min(length, longest))


def _weighed(known: Known, texts: Sequence[str], length: int) -> tuple[Floats, Array]:
    """Probabilities, and flags for the texts of another kind than the author's."""
    passages = cut_passages(texts, length)
    kept = even_sample(passages.sources, passages.sources, _MOST_SLICES)
    sources, (lineup, register) = passages.sources[kept], known.at(length)
    scores, departures = np.zeros((2, len(kept)))
    for start in range(0, len(kept), _SLICES_AT_ONCE):
        part = slice(start, start + _SLICES_AT_ONCE)
        tokens = known.tokens([passages.texts[row] for row in kept[part]])
        scores[part] = lineup.scores(tokens) if lineup else 0
        departures[part] = register.departures(tokens)
    slices = np.bincount(sources)
    scores, departures = (np.bincount(sources, each) / slices for each in (scores, departures))
    probabilities = lineup.probabilities(scores, slices) if lineup else np.full(len(texts), 0.5)
    return probabilities, departures > 1


def _advice(known: Known) -> str:
    author, unlike = known.names[0], len(known.too_unlike)
    cause = f"{len(known.imposters)} of the {FEWEST_IMPOSTERS} needed"
    if unlike:
        cause += f", and {unlike:,} too unlike {author} to be a fair test"
    choose = ", or use `textfeat classify` to choose among the known authors"
    return (
        f"No verdict can be yes with too few imposters ({cause}). Add texts by other writers of "
        f"the same genre and period{choose if len(known.names) > 1 else ''}."
    )
