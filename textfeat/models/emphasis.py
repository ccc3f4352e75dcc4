"""Which features an SVM should lean on."""

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.engine.sparse import csr
from textfeat.models.rows import TrainingRows, totals_by
from textfeat.models.svm import Emphasis


def telling(rows: TrainingRows) -> Emphasis:
    """Those that occur at unlike rates inside and outside the class (after Wang and Manning)."""
    by_class = totals_by(rows.classes, _presence(rows.matrix))
    everywhere = np.asarray(by_class.sum(axis=0), np.float32)[0]
    total = float(by_class.sum())
    by_class = by_class.astype(np.float32)

    def scales(index: int) -> Array:
        inside = by_class[index].toarray()[0]
        share = min(max(float(inside.sum()) / total, 1e-6), 1 - 1e-6)
        ratios = (inside / share + 2) / ((everywhere - inside) / (1 - share) + 2)
        return _averaging_one(np.abs(np.log(ratios)) + 0.1, everywhere)

    return scales


def habitual(rows: TrainingRows) -> Emphasis:
    """Those spread evenly over the works. Names and subjects crowd into a few."""
    by_work = totals_by(rows.works, _presence(rows.matrix))
    texts = np.asarray(by_work.sum(axis=0))[0].clip(1)
    # The chance that two of a feature's texts are from one work, and what chance alone would give.
    crowding = np.asarray(by_work.power(2).sum(axis=0))[0].clip(1) / texts**2
    same_work = ((np.bincount(rows.works) / len(rows.works)) ** 2).sum()
    by_chance = same_work * (1 - 1 / texts) + 1 / texts
    scales = _averaging_one(np.minimum(by_chance / crowding, 1) ** 2, texts)
    return lambda _: scales


def _presence(matrix: csr_matrix) -> csr_matrix:
    return csr(np.ones(matrix.nnz), matrix.indices, matrix.indptr, matrix.shape[1])


def _averaging_one(scales: Array, frequencies: Array) -> Array:
    return np.asarray(scales / ((scales * frequencies).sum() / frequencies.sum()))
