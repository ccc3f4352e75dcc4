"""`--select`: keeping the best features by one measure of merit."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.sparse import csr
from textfeat.errors import InputError
from textfeat.features.fitting import Fitting, reproducibly

_USUAL_COUNT = 1000


@dataclass(frozen=True, eq=False)
class Selection:
    kept: Array  # a flag for each column

    @classmethod
    def fit(
        cls, matrix: csr_matrix, method: str, count: int | None, fitting: Fitting
    ) -> "Selection":
        """At most `count` features. Those without any merit are dropped, however few are left."""
        count = count or _USUAL_COUNT
        if method == "variance":
            merit = _variances(matrix)
        else:
            classes = fitting.labels_for(f"--select {method}")[0]
            merit = _merit(matrix, classes, method, count, fitting.random_state)
        kept = merit > 0
        if not kept.any():
            raise InputError(
                f"--select {method} finds no merit in any of the {len(kept):,} features of these "
                f"{matrix.shape[0]:,} texts. Choose another method."
            )
        # Columns are in the order of their names, so a stable sort breaks ties by the term.
        kept[np.argsort(-merit, kind="stable")[count:]] = False
        return cls(kept)

    @property
    def width(self) -> int:
        return int(self.kept.sum())

    def names(self, names: Array) -> Array:
        return np.asarray(names[self.kept])

    def apply(self, matrix: csr_matrix) -> csr_matrix:
        return matrix[:, self.kept]


def _variances(matrix: csr_matrix) -> Floats:
    from sklearn.utils.sparsefuncs import mean_variance_axis

    return np.asarray(mean_variance_axis(matrix, axis=0)[1])


def _merit(matrix: csr_matrix, classes: Array, method: str, count: int, seed: int) -> Floats:
    if method == "mi":
        return _mutual_information(matrix, classes)
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_selection import RFE, chi2
    from sklearn.svm import LinearSVC

    def svm(**options: Any) -> Any:
        return LinearSVC(
            dual=False, tol=1e-2, class_weight="balanced", random_state=seed, **options
        )

    with reproducibly(), warnings.catch_warnings():
        # A ranking needs no exact weights, and many small classes are usual among authors.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        if method == "chi2":
            merit = chi2(abs(matrix), classes)[0]
        elif method == "l1":
            merit = abs(svm(penalty="l1", C=10).fit(matrix, classes).coef_).sum(axis=0)
        elif method == "trees":
            trees = ExtraTreesClassifier(max_depth=32, class_weight="balanced", random_state=seed)
            merit = trees.fit(matrix, classes).feature_importances_
        elif count < matrix.shape[1]:
            merit = RFE(svm(), n_features_to_select=count, step=0.1).fit(matrix, classes).support_
        else:
            merit = np.ones(matrix.shape[1])
    return np.asarray(np.nan_to_num(merit), float)


def _mutual_information(matrix: csr_matrix, classes: Array) -> Floats:
    """Between the class and whether a text has the feature.

    scikit-learn's gives the same, but builds a table for one column at a time.
    """
    from scipy.special import rel_entr

    present = csr(matrix.data != 0, matrix.indices, matrix.indptr, matrix.shape[1])
    overall = np.bincount(present.indices, present.data, present.shape[1]) / len(classes)
    information = np.zeros(present.shape[1])
    for index, rows in enumerate(np.bincount(classes)):
        own = present[classes == index]
        inside = np.bincount(own.indices, own.data, own.shape[1]) / rows
        information += rows * (rel_entr(inside, overall) + rel_entr(1 - inside, 1 - overall))
    return information / len(classes)
