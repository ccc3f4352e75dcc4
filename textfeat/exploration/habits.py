"""Which style measures differ most between classes, and which move together."""

from dataclasses import dataclass

import pandas as pd
from scipy.special import chdtrc

from textfeat.engine.compiled import Array, Floats
from textfeat.features.style.schema import COUNTS, FUNCTION_CLASSES, WORD_RATES

# Counts, and shares that fall as a text grows, tell its length and not its style.
_LEFT_OUT = {*COUNTS, *WORD_RATES, "unique_word_share", "hapax_share", "entropy"}
# These parts of speech would repeat the function-word shares under the same names.
_LEFT_OUT |= {f"pos_{name}_share" for name in FUNCTION_CLASSES}
_USUAL = (
    "mean_sentence_length",
    "mean_word_length",
    "mattr",
    "punctuation_share",
    "function_word_share",
    "dialogue_share",
    "sentence_length_sd",
    "yule_k",
)
_MEASURES = 12
_SAME_THING = 0.9  # a correlation


@dataclass(frozen=True, eq=False)
class Habits:
    rows: Array  # of the corpus: those measured
    names: list[str]  # the measures that differ most, in that order; without classes, usual ones
    values: Floats  # a column for each measure, with NaN where a text is too short for it
    separation: Floats  # the share of each measure's variation in rank that the classes explain
    significant: Array  # a flag for each measure
    correlations: Floats  # Spearman's


def find_habits(table: pd.DataFrame, rows: Array, classes: Array) -> Habits:
    """`table` has the style measures of these rows, and `classes` is -1 for a row with none."""
    usable = (table.notna().mean() >= 0.5) & (table.nunique() > 1)
    names = [name for name in dict.fromkeys([*_USUAL, *table]) if usable[name]]
    table = table[[name for name in names if name not in _LEFT_OUT]]
    tests = [_kruskal(table[name][classes >= 0], classes[classes >= 0]) for name in table]
    separation, p_values = (
        pd.Series([test[at] for test in tests], table.columns, float) for at in (0, 1)
    )
    correlations = table.rank().corr()
    chosen: list[str] = []
    for name in separation.sort_values(ascending=False, kind="stable").index:
        if len(chosen) < _MEASURES and not (correlations[name][chosen].abs() > _SAME_THING).any():
            chosen.append(name)
    return Habits(
        rows,
        chosen,
        table[chosen].to_numpy(float),
        separation[chosen].to_numpy(float),
        p_values[chosen].to_numpy() * len(tests) < 0.01,  # The best of many is lucky: Bonferroni.
        table[chosen].corr("spearman").to_numpy(float),
    )


def _kruskal(values: pd.Series, classes: Array) -> tuple[float, float]:
    """The Kruskal-Wallis test's eta squared, and its p-value."""
    ranks = values.rank()
    groups = ranks.groupby(classes).agg(["mean", "count"]).dropna()
    texts, count = ranks.count(), len(groups)
    if not 1 < count < texts or not ranks.var():
        return 0.0, 1.0
    statistic = (groups["count"] * (groups["mean"] - ranks.mean()) ** 2).sum() / ranks.var()
    effect = (statistic - count + 1) / (texts - count)
    return max(float(effect), 0.0), float(chdtrc(count - 1, statistic))
