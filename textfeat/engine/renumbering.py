"""Giving ids new numbers. The number -1 means none."""

import numpy as np

from textfeat.engine.compiled import Array, Ids, kernel


def ranks_of(flags: Array) -> Ids:
    """Each flagged entry's number among the flagged, and -1 for the others."""
    return np.where(flags, np.cumsum(flags, dtype=np.int32) - np.int32(1), np.int32(-1))


def renumbered(ids: Ids, new_ids: Ids) -> Ids:
    out = np.empty_like(ids)
    renumber(ids, new_ids, out)
    return out


def shifted(ids: Ids, by: int) -> Ids:
    return np.where(ids < 0, ids, ids + np.int32(by))


@kernel
def renumber(ids: Ids, new_ids: Ids, out: Ids) -> None:
    """Like `new_ids[ids]`, without NumPy's 64-bit copy of the ids, and -1 stays -1."""
    for at, old in enumerate(ids):
        out[at] = new_ids[np.uint32(old)] if old >= 0 else -1
