"""Which texts use the most frequent words alike: a map, a tree, and nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist, squareform

from textfeat.engine.compiled import Array, Floats
from textfeat.exploration.leaves import FEWEST, Leaves
from textfeat.features.reduction import tsne
from textfeat.models.distances import delta_distances


@dataclass(frozen=True)
class Agreement:
    """How often the nearest labelled neighbour, from another work, has the same label."""

    hits: int
    count: int
    chance: float


@dataclass(frozen=True, eq=False)
class TextMap:
    method: str
    rows: Array  # of the corpus
    points: Floats
    explained: list[float]  # PCA's share of the variance on each axis
    agreement: Agreement | None


@dataclass(frozen=True, eq=False)
class Tree:
    leaves: Leaves
    distance: str
    distances: Floats
    linkage: Floats  # Ward's, in SciPy's form
    agreement: Agreement | None


def make_map(
    rates: Floats, rows: Array, classes: Array, works: Array, method: str, seed: int
) -> TextMap | None:
    """`rates` has the relative frequencies of the commonest words in these rows of the corpus."""
    if not _comparable(rates):
        return None
    rates = rates[:, np.ptp(rates, axis=0) > 0]
    scores = (rates - rates.mean(axis=0)) / rates.std(axis=0)
    # At unit length, as Cosine Delta takes them: short texts would otherwise fill the picture.
    scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-12)
    points, explained = (tsne(scores, seed), []) if method == "tsne" else _components(scores)
    agreement = _agreement(squareform(pdist(scores)), classes[rows], works[rows])
    return TextMap(method, rows, points, explained, agreement)


def make_tree(rates: Floats, leaves: Leaves, distance: str) -> Tree | None:
    if not _comparable(rates):
        return None
    distances = delta_distances(rates, distance)
    merges = linkage(squareform(distances, checks=False), "ward", optimal_ordering=True)
    agreement = _agreement(distances, leaves.classes, np.arange(len(rates)))
    return Tree(leaves, distance, distances, merges, agreement)


def relative(counts: csr_matrix, columns: Array) -> Floats:
    """These columns as shares of all their rows' words."""
    return np.asarray(counts[:, columns].toarray() / np.asarray(counts.sum(axis=1)))


def _comparable(rates: Floats) -> bool:
    return len(rates) >= FEWEST and bool(np.ptp(rates, axis=0).any())


def _components(scores: Floats) -> tuple[Floats, list[float]]:
    scores = np.pad(scores - scores.mean(axis=0), ((0, 0), (0, 1)))  # One word gives two axes.
    left, sizes, _ = np.linalg.svd(scores, full_matrices=False)
    points = left[:, :2] * sizes[:2]
    # An axis has no direction of its own, so the first text's side settles it.
    points *= np.where(points[0] > 0, -1, 1)
    return points, (sizes[:2] ** 2 / (sizes**2).sum()).tolist()


def _agreement(distances: Floats, classes: Array, works: Array) -> Agreement | None:
    """Over the rows whose class has another work. `classes` is -1 for a row with none."""
    eligible = (works[:, None] != works) & (classes >= 0)
    same = eligible & (classes[:, None] == classes)
    rows = np.flatnonzero(same.any(axis=1))
    if not len(rows) or len(np.unique(classes[classes >= 0])) < 2:
        return None
    nearest = np.where(eligible, distances, np.inf)[rows].argmin(axis=1)
    chance = same[rows].sum(axis=1) / eligible[rows].sum(axis=1)
    return Agreement(int(same[rows, nearest].sum()), len(rows), float(chance.mean()))
