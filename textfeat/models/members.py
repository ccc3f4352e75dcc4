"""A model's members: each scores the classes from its own view of the counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import cast

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import in_threads
from textfeat.features.counted import Counted
from textfeat.features.fitting import Fitting, Form
from textfeat.features.shaped import ShapedView, fit_view
from textfeat.features.view import View
from textfeat.models.delta import Comparison, Delta
from textfeat.models.frequent import MostFrequent, WordList
from textfeat.models.linear import Linear
from textfeat.models.neighbours import Neighbours
from textfeat.models.rows import TrainingRows
from textfeat.models.trees import Trees
from textfeat.settings import Settings

Scorer = Linear | Neighbours | Delta | Trees
AnyView = View | ShapedView | WordList


@dataclass(frozen=True)
class Learner:
    name: str
    fit: Callable[[TrainingRows], Scorer]
    view: Settings | MostFrequent
    weight: float = 1.0  # in the blend, until held-out scores say otherwise
    source: int = 0  # which of the model's counters it reads
    form: Form = "scaled"  # what it needs of table columns and reduced features


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    scorer: Scorer
    view: AnyView
    source: int


def fit_members(
    learners: Sequence[Learner],
    sources: Sequence[Counted],
    classes: Array,
    works: Array,
    seed: int = 0,
    class_names: Sequence[str] = (),
) -> list[Member]:
    """Neighbouring learners that ask for the same view share it."""

    def fit_on_one_view(alike: list[Learner]) -> list[Member]:
        counted = sources[alike[0].source]
        fitting = Fitting(classes, works, seed, alike[0].form, class_names)
        view, matrix = _viewed(counted, alike[0].view, fitting)
        text, categorical = (
            (view.text, view.categorical) if isinstance(view, ShapedView) else (view, [])
        )
        # Delta, the one learner with a word list, reads only the matrix.
        rows = TrainingRows(
            matrix, classes, works, cast(View, text), counted.counter, seed, categorical
        )
        return [Member(each.name, each.fit(rows), view, each.source) for each in alike]

    runs = [
        list(alike)
        for _, alike in groupby(learners, lambda each: (each.source, each.view, each.form))
    ]
    return [member for members in in_threads(fit_on_one_view, runs) for member in members]


def member_scores(members: Sequence[Member], sources: Sequence[Counted]) -> tuple[Floats, Array]:
    """Scores by member, row and class; and flags for the rows in which any member saw anything."""
    scores, seen = [], np.zeros(len(sources[0]), bool)
    for (view, source), alike in groupby(members, lambda member: (member.view, member.source)):
        if isinstance(view, ShapedView):
            matrix, saw = view.read(sources[source])
        else:
            matrix = view.of(sources[source])
            saw = view.seen(matrix)
        scores += [member.scorer.scores(matrix) for member in alike]
        seen |= saw
    return np.array(scores), seen


def compared(members: Sequence[Member], sources: Sequence[Counted]) -> Comparison | None:
    """The distances behind the scores, if the member is Delta."""
    first = members[0]
    if isinstance(first.scorer, Delta):
        return first.scorer.compare(first.view.of(sources[first.source]))
    return None


def _viewed(
    counted: Counted, wanted: Settings | MostFrequent, fitting: Fitting
) -> tuple[AnyView, csr_matrix]:
    if isinstance(wanted, Settings):
        return fit_view(counted, wanted, fitting)
    listed = wanted.fit(counted, fitting.labels_for("Delta")[1])
    return listed, listed.of(counted)
