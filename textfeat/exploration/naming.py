"""The units and names of a few of a model's features. Naming millions takes too long."""

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.features.counted import Counter
from textfeat.features.reduction import Reduction
from textfeat.features.selection import Selection
from textfeat.features.shaped import ShapedView
from textfeat.features.style import style_names
from textfeat.features.view import View
from textfeat.features.vocabulary import Hashed


def origins(view: View | ShapedView) -> dict[str, tuple[Array, Array]]:
    """For each unit, its columns in the view, and their places among the unit's own features.

    Reduced features are left out: each is a mixture of all.
    """
    text, stages = (view, ()) if isinstance(view, View) else (view.text, view.shaping.stages)
    places = {unit: np.flatnonzero(kept) for unit, kept in text.kept.items()}
    places["style"] = np.arange(text.style_range.shape[1])
    survivors = np.arange(text.width)
    for stage in stages:
        if isinstance(stage, Selection):
            survivors = stage.names(survivors)
        elif isinstance(stage, Reduction):
            survivors = survivors[:0]
    found, start = {}, 0
    for unit, own in places.items():
        columns = np.flatnonzero((survivors >= start) & (survivors < start + len(own)))
        found[unit], start = (columns, own[survivors[columns] - start]), start + len(own)
    table = np.arange(len(_table_names(view)))
    return found | {"column": (view.width - len(table) + table, table)}


def names_of(
    unit: str, places: Array, counter: Counter, view: View | ShapedView | None = None
) -> dict[int, str]:
    """The names at these places among a unit's features. A hashed feature's is ""."""
    places = np.unique(places)
    if unit in ("style", "column"):
        listed = style_names(counter.settings.style) if unit == "style" else _table_names(view)
        return dict(enumerate(listed))
    vocabulary = counter.vocabularies[unit]
    if isinstance(vocabulary, Hashed) or not len(places):
        return dict.fromkeys(places.tolist(), "")
    kept = np.zeros(vocabulary.width, bool)
    kept[places] = True
    return dict(zip(places.tolist(), vocabulary.take(kept).names(), strict=True))


def _table_names(view: View | ShapedView | None) -> tuple[str, ...]:
    encoder = view.shaping.encoder if isinstance(view, ShapedView) else None
    return tuple(encoder.names) if encoder else ()
