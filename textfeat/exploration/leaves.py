"""What stands at the tips of a dendrogram: works, or batches of them where they are too many."""

from dataclasses import dataclass

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.exploration.sampling import balanced_sample
from textfeat.models.slices import places

FEWEST = 3  # texts to compare: the z-scores of two are opposites, whatever they say
COMPARED = 100  # classes: the largest
_MOST_WORKS = 200
_BATCHES, _BATCHES_OF_A_CLASS = 100, 8
_UNLABELLED = 20  # works that are shown beside batches


@dataclass(frozen=True, eq=False)
class Leaves:
    kind: str  # "text", "work", "batch" or "class"
    names: list[str]
    classes: Array  # -1 for none
    of_rows: Array  # each text's leaf, or -1 where it was left out


def choose_leaves(
    rows: Array, classes: Array, works: Array, ids: list[str], groups: list[str], seed: int
) -> Leaves:
    """From these rows of the corpus, whose classes are numbered from the largest."""
    _, firsts, units = np.unique(works[rows], return_index=True, return_inverse=True)
    if len(firsts) < FEWEST:  # Their texts are compared instead.
        firsts, units, groups = np.arange(len(rows)), np.arange(len(rows)), ids
    owners, names = classes[rows[firsts]], [groups[row] or ids[row] for row in rows[firsts]]
    kind = "text" if len(firsts) == len(rows) else "work"
    keys = np.full(len(owners), -1)
    if len(owners) > _MOST_WORKS and owners.max() > 0:
        each = int(np.clip(_BATCHES // (owners.max() + 1), 1, _BATCHES_OF_A_CLASS))
        batches = _batches(owners, each) if each > 1 else np.zeros_like(owners)
        pooled = np.flatnonzero((owners >= 0) & (owners < COMPARED) & (batches >= 0))
        keys[pooled] = (owners * each + batches)[pooled]
        alone = np.flatnonzero(owners < 0)[:_UNLABELLED]
        keys[alone] = keys.max() + 1 + np.arange(len(alone))
        kind = "batch" if each > 1 else "class"
        for unit in pooled:
            names[unit] = f"batch {batches[unit] + 1}" if each > 1 else ""
    else:
        shown = balanced_sample(owners, _MOST_WORKS if len(keys) <= _MOST_WORKS else _BATCHES, seed)
        keys[shown] = shown
    kept = np.flatnonzero(keys >= 0)
    _, heads, keys[kept] = np.unique(keys[kept], return_index=True, return_inverse=True)
    of_rows = np.full(len(classes), -1)
    of_rows[rows] = keys[units]
    return Leaves(kind, [names[unit] for unit in kept[heads]], owners[kept[heads]], of_rows)


def _batches(owners: Array, most: int) -> Array:
    """Each work's batch within its class, or -1 for none.

    Batches are of one size: large ones are less noisy, and would look alike for that alone.
    """
    sizes = np.bincount(owners + 1)
    size = max(int(np.median(sizes[1:])) // most, 1)
    counts = (sizes // size).clip(1, most)
    batches = places(owners) * counts[owners + 1] // sizes[owners + 1]
    return np.where(places(owners * most + batches) < size, batches, -1)
