"""Each author's probability along a text."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from textfeat.corpus import Corpus
from textfeat.errors import InputError, require_type
from textfeat.models.model import Model
from textfeat.stylometry.windows import Cut, Span, as_corpus

_WINDOWS, _LENGTHS = 40, (300, 5600)


@dataclass(frozen=True)
class Attributed(Span):
    prediction: str  # "" where the text gives no evidence
    probabilities: dict[str, float]
    note: str


@dataclass(frozen=True)
class Attribution:
    length: int  # characters, like the window
    window: int
    classes: list[str]
    windows: list[Attributed]
    stretches: list[Attributed]  # runs of windows with one prediction, and their mean probabilities


def rolling(text: Corpus | str, model: Model, *, window: int | None = None) -> Attribution:
    """What the model says of each window of the text. A corpus's rows are one text, in order."""
    require_type(model, (Model,), "load gives one")
    if model.columns:
        raise InputError(
            "The model reads table columns, which a window of text does not have. "
            "Train one without --with."
        )
    cut = Cut.of(as_corpus(text), window, _WINDOWS, _LENGTHS)
    predictions = model.predictions(cut.texts)
    windows = [
        Attributed(
            **vars(span),
            prediction=label,
            probabilities=dict(zip(model.classes, own, strict=True)),
            note=note,
        )
        for span, label, own, note in zip(
            cut.spans,
            predictions.labels,
            predictions.probabilities.tolist(),
            predictions.remarks,
            strict=True,
        )
    ]
    stretches = [_joined(list(run)) for _, run in groupby(windows, lambda each: each.prediction)]
    return Attribution(cut.spans[-1].end, cut.window, model.classes, windows, stretches)


def _joined(run: list[Attributed]) -> Attributed:
    """It has a note if most of its windows have that one."""
    first, last, notes = run[0], run[-1], [each.note for each in run]
    means = {
        name: float(np.mean([each.probabilities[name] for each in run]))
        for name in first.probabilities
    }
    note = next((note for note in set(notes) if notes.count(note) > len(run) / 2), "")
    return replace(first, end=last.end, last_id=last.last_id, probabilities=means, note=note)
