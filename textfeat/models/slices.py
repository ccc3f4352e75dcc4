"""Slices of known works: the even lengths of text on which style is measured."""

from dataclasses import dataclass, replace

import numpy as np

from textfeat.engine.compiled import Array, Floats

_FAMILIES = 3


@dataclass(frozen=True, eq=False)
class Slices:
    classes: Array
    works: Array  # numbered from 0, in the order of the classes
    lone: Array  # for each class, whether its works are only the parts of one

    @classmethod
    def of(cls, classes: Array, works: Array) -> "Slices":
        """For slices in reading order. A class's only work is cut in three, to hold out in turn."""
        pairs = np.unique([classes, works], axis=1)
        lone = np.bincount(pairs[0]) == 1
        thirds = 3 * places(classes) // np.bincount(classes)[classes]
        parts = np.where(lone[classes], thirds, works)
        return cls(
            classes, np.unique([classes, parts], axis=1, return_inverse=True)[1].ravel(), lone
        )

    def in_families(self, gram: Floats) -> "Slices":
        """With each class's works joined by likeness into a few, given the slices' dot products.

        Rows that pass for works may be chapters of one book, which vouch for each other too well.
        """
        # These are slow to import, and predicting needs neither.
        from scipy.cluster.hierarchy import fcluster, linkage
        from scipy.spatial.distance import squareform

        means = np.eye(self.works.max() + 1)[self.works] / np.bincount(self.works)
        products, families = means.T @ gram @ means, np.arange(means.shape[1])
        for end, count in zip(np.cumsum(self.work_counts), self.work_counts, strict=True):
            if count > _FAMILIES:
                own = slice(end - count, end)
                squares = np.add.outer(*[products.diagonal()[own]] * 2) - 2 * products[own, own]
                tree = linkage(squareform(np.sqrt(squares.clip(0)), checks=False), "ward")
                families[own] = own.start - 1 + fcluster(tree, _FAMILIES, "maxclust")
        return replace(self, works=np.unique(families, return_inverse=True)[1][self.works])

    @property
    def work_counts(self) -> Array:
        """For each class."""
        return np.bincount(self.classes[np.unique(self.works, return_index=True)[1]])

    @property
    def testable(self) -> Array:
        """Flags for the slices whose class is still known when their work is held out."""
        return np.asarray(self.work_counts[self.classes] > 1)


def places(keys: Array) -> Array:
    """For each row, how many earlier rows have its key."""
    order = np.argsort(keys, kind="stable")
    found = np.empty(len(keys), int)
    found[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return found


def thinned(keys: Array, most: int, least: int = 1) -> Array:
    """Flags for evenly spaced rows of each key: `most` in all, unless `least` of each are more."""
    sizes, each = np.bincount(keys), least
    while each < sizes.max() and np.minimum(sizes, each + 1).sum() <= most:
        each += 1
    return np.asarray(places(keys) * each % sizes[keys] < each)


def even_sample(classes: Array, works: Array, most: int) -> Array:
    """The rows to keep: `most` of each class at most, spread over its works and along each."""
    kept = []
    for name in np.unique(classes):
        rows = np.flatnonzero(classes == name)
        rows = rows[thinned(np.unique(works[rows], return_inverse=True)[1], most)]
        kept.append(rows[np.arange(len(rows)) * most % len(rows) < most])
    return np.sort(np.concatenate(kept))
