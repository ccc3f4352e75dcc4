"""The Delta family of distances. docs/stylometry.md has the formulas."""

from collections.abc import Callable
from typing import Any

import numpy as np

from textfeat.engine.compiled import Floats
from textfeat.errors import InputError, unknown_name


def _between(texts: Floats, known: Floats, metric: str) -> Any:
    from scipy.spatial.distance import cdist  # slow to import, and only Delta needs it

    return cdist(texts, known, metric)


def _burrows(texts: Floats, known: Floats) -> Any:
    return _between(texts, known, "cityblock") / known.shape[1]


def _argamon(texts: Floats, known: Floats) -> Any:
    return _between(texts, known, "euclidean") / known.shape[1]


def _eder(texts: Floats, known: Floats) -> Any:
    words = known.shape[1]
    weights = (words + 1 - np.arange(words)) / words
    return _between(texts * weights, known * weights, "cityblock")


def _eder_simple(texts: Floats, known: Floats) -> Any:
    return _between(np.sqrt(texts), np.sqrt(known), "cityblock")


def _cosine(texts: Floats, known: Floats) -> Any:
    lengths = np.outer(np.linalg.norm(texts, axis=1), np.linalg.norm(known, axis=1))
    return (1 - texts @ known.T / lengths.clip(1e-300)).clip(0)


def _minmax(texts: Floats, known: Floats) -> Any:
    # 1 - Σ min / Σ max, since max - min is |a - b| and max + min is a + b.
    apart = _between(texts, known, "cityblock")
    return 2 * apart / (np.add.outer(texts.sum(axis=1), known.sum(axis=1)) + apart).clip(1e-300)


_Formula = Callable[[Floats, Floats], Floats]
_OF_Z_SCORES: dict[str, _Formula] = {
    "burrows": _burrows,
    "argamon": _argamon,
    "eder": _eder,
    "cosine": _cosine,
}
_OF_FREQUENCIES: dict[str, _Formula] = {"eder_simple": _eder_simple, "minmax": _minmax}
DISTANCES = (*_OF_Z_SCORES, *_OF_FREQUENCIES)
_OTHER_NAMES = {
    "wurzburg": "cosine",
    "wurzburg_cosine": "cosine",
    "simple": "eder_simple",
    "min_max": "minmax",
}


def distance_name(written: object) -> str:
    name = str(written).lower().replace("-", "_").replace(" ", "_")
    if (name := _OTHER_NAMES.get(name, name)) not in DISTANCES:
        raise unknown_name("distance", written, DISTANCES)
    return name


def distances(name: str, texts: Floats, known: Floats, means: Floats, spreads: Floats) -> Floats:
    """From each text to each known one. A word with no spread has the z-score 0."""
    if name in _OF_FREQUENCIES:
        return _OF_FREQUENCIES[name](texts, known)
    scales = np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 1e-7 * means)
    return _OF_Z_SCORES[name]((texts - means) * scales, (known - means) * scales)


def delta_distances(frequencies: Any, distance: str = "burrows", *, texts: Any = None) -> Floats:
    """The distances between the rows of a table of relative frequencies.

    Columns are words, the commonest first. With `texts`, a table of the same words, the result has
    a row for each of those, and z-scores still come from `frequencies` alone.
    """
    name, known = distance_name(distance), _table(frequencies, "frequencies")
    rows = known if texts is None else _table(texts, "texts")
    if len(known) < 2:
        raise InputError("frequencies has one row, and a word's spread needs two or more.")
    if rows.shape[1] != known.shape[1]:
        raise InputError(
            f"texts has {rows.shape[1]:,} columns and frequencies {known.shape[1]:,}. "
            "Give both the same words."
        )
    return distances(name, rows, known, known.mean(axis=0), known.std(axis=0, ddof=1))


def _table(values: Any, name: str) -> Floats:
    try:
        table = np.asarray(values.toarray() if hasattr(values, "toarray") else values, float)
    except (TypeError, ValueError):
        table = np.empty(0)
    if table.ndim != 2 or not table.size or not (np.isfinite(table) & (table >= 0)).all():
        raise InputError(
            f"{name} must be a table with a row for each text and a column for each word, "
            "and no negative or missing number."
        )
    return table
