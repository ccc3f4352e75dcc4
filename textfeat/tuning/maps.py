"""The winner's text features in few dimensions: the variance kept, and maps of the texts."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from textfeat.engine.compiled import Array, Floats
from textfeat.errors import InputError
from textfeat.features.fitting import Fitting
from textfeat.features.reduction import Reduction, tsne
from textfeat.features.shaped import fit_view
from textfeat.settings import method_and_count
from textfeat.tuning.axes import Point
from textfeat.tuning.bench import Bench

_TEXTS, _FEATURES = 500, 5000
_SIZES = (5, 20, 100)


@dataclass(frozen=True, eq=False)
class Maps:
    classes: Array  # of the texts sampled
    features: int
    explained: Floats  # each principal component's share of the variance
    places: dict[str, Floats]  # by reduction


def reduced_maps(bench: Bench, point: Point) -> Maps | None:
    """No step here sees a label, so classes that lie apart really differ."""
    recipe, fitting = bench.space.recipe(point), Fitting(seed=bench.seed)
    [source] = recipe.sources
    rows = np.sort(np.random.default_rng(bench.seed).permutation(len(bench.truth))[:_TEXTS])
    if not source.orders:
        return None
    most = source.max_features or _FEATURES
    plain = replace(source, select=None, reduce=None, columns=(), hash=None, max_features=most)
    try:
        _, matrix = fit_view(bench.counts.of(recipe).take(rows), plain, fitting)
        sizes = sorted({min(size, min(matrix.shape) - 1) for size in _SIZES})
        if sizes[0] < 2:
            return None
        explained = Reduction.fit(matrix, "pca", sizes[-1], fitting).explained
    except InputError:  # The sample is too small for a frequency limit.
        return None
    searched = bench.space.values("reduce")
    method = method_and_count(source.reduce or "pca")[0]
    places = {}
    for name in searched[:3] if len(searched) > 1 else [f"{method}:{size}" for size in sizes]:
        with suppress(InputError):
            reduction = Reduction.fit(matrix, *method_and_count(name), fitting)
            places[name] = tsne(reduction.apply(matrix).toarray(), bench.seed)
    return Maps(bench.truth[rows], matrix.shape[1], explained, places)
