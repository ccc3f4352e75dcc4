"""Measures of a text's style, read from the text as it was written. docs/style.md defines them."""

from collections.abc import Sequence

import numpy as np

from textfeat.engine.compiled import Floats
from textfeat.engine.tokenizer import Tokenizer
from textfeat.features.style.basic import basic_measures
from textfeat.features.style.dialogue import dialogue_measures
from textfeat.features.style.grammar import grammar_measures
from textfeat.features.style.marks import mark_measures
from textfeat.features.style.prose import Prose
from textfeat.features.style.richness import richness_measures
from textfeat.features.style.schema import BASIC, COUNTS, FULL
from textfeat.features.style.shapes import shape_measures

__all__ = ["measure_style", "style_names"]

_BEYOND_BASIC = (
    shape_measures,
    richness_measures,
    dialogue_measures,
    mark_measures,
    grammar_measures,
)


def style_names(style: str | None) -> tuple[str, ...]:
    return {None: (), "basic": BASIC, "full": FULL}[style]


def measure_style(texts: Sequence[str], tokenizer: Tokenizer, style: str | None) -> Floats:
    """A row for each text and a column for each of `style_names`; NaN where one is missing."""
    names = style_names(style)
    if not names or not len(texts):
        return np.empty((len(texts), len(names)))
    prose = Prose.of(texts, tokenizer)
    columns = basic_measures(prose)
    for measures in _BEYOND_BASIC if style == "full" else ():
        columns |= measures(prose)
    table = np.array([columns.pop(name) for name in names], np.float64)
    if not prose.word_counts.all():
        table[np.ix_(~np.isin(names, COUNTS), prose.word_counts == 0)] = np.nan
    return np.ascontiguousarray(table.T)
