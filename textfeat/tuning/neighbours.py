"""Nearest neighbours for several k at the price of one: finding them is all the work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix, vstack

from textfeat.engine.compiled import Floats
from textfeat.models.neighbours import Neighbours

_SHARES_AT_ONCE = 2**22


def votes(scorer: Neighbours, counts: Sequence[int], matrix: csr_matrix) -> list[Floats]:
    """The scorer's scores with each of these numbers of neighbours."""
    rows = len(scorer.classes)
    # With every training row as a class of its own, the scores name the neighbours.
    finder = replace(scorer, classes=np.arange(rows, dtype=np.int32), k=max(counts))
    step = max(_SHARES_AT_ONCE // rows, 1)
    parts = (finder.scores(matrix[at : at + step]) for at in range(0, matrix.shape[0], step))
    found = vstack([csr_matrix(part) for part in parts]).tocoo()
    order = np.lexsort((-found.data, found.row))
    texts, classes, shares = found.row[order], scorer.classes[found.col[order]], found.data[order]
    ranks = np.arange(len(texts)) - np.searchsorted(texts, texts)

    def vote(count: int) -> Floats:
        totals, near = np.zeros((matrix.shape[0], scorer.classes.max() + 1)), ranks < count
        np.add.at(totals, (texts[near], classes[near]), shares[near])
        return np.asarray(totals / totals.sum(axis=1, keepdims=True).clip(1e-12))

    return list(map(vote, counts))
