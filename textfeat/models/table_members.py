"""The members of the default blend that read table columns.

Each scores a class by how much likelier the values make it than its prior, so a column that
tells nothing adds nothing to the text's evidence.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.models.linear import Linear
from textfeat.models.logistic import logistic_regression
from textfeat.models.members import Learner
from textfeat.models.rows import TrainingRows, class_shares
from textfeat.models.trees import LEAF, Trees
from textfeat.settings import Settings
from textfeat.steps import Column

_TREES = 150
_MOST_DRAWS = 5000  # rows for one tree
_LEAVES = 400  # of one tree, at most


def table_learners(columns: tuple[Column, ...]) -> list[Learner]:
    if not columns:
        return []
    view = Settings(ngram=None, columns=columns)
    return [
        Learner("column regression", _regression, view, 0.3),
        Learner("column forest", _forest, view, 0.7),
    ]


def _regression(rows: TrainingRows) -> Linear:
    rows = _without_repeats(rows)
    fitted = logistic_regression(rows, 0.3)
    return replace(fitted, biases=fitted.biases - np.log(class_shares(rows.classes)))


def _forest(rows: TrainingRows) -> Trees:
    from sklearn.ensemble import RandomForestClassifier

    rows = _without_repeats(rows)
    draws = min(len(rows.classes), _MOST_DRAWS)
    forest = RandomForestClassifier(
        _TREES,
        min_samples_leaf=max(2, draws // _LEAVES),
        max_samples=draws,
        random_state=rows.seed % 2**31,
    )
    narrow = rows.matrix.shape[1] <= 256  # Trees grow faster on a dense matrix.
    forest.fit(rows.matrix.toarray() if narrow else rows.matrix, rows.classes)
    trees = [each.tree_ for each in forest.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
    is_leaf = children[:, 0] < 0
    shares = np.vstack([tree.value[:, 0] for tree in trees]) * is_leaf[:, None] / len(trees)
    return Trees(
        roots.astype(np.int32),
        np.where(is_leaf, LEAF, np.concatenate([tree.feature for tree in trees])).astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]),
        (children + np.repeat(roots, sizes)[:, None]).astype(np.int32),
        csr_matrix((len(is_leaf), 1)),
        csr_matrix(shares),
        class_shares(rows.classes),
    )


def _without_repeats(rows: TrainingRows) -> TrainingRows:
    """The passages of one work repeat its values, which were still observed only once."""
    digests = rows.matrix @ np.random.default_rng(0).random(rows.matrix.shape[1])
    kept = np.sort(np.unique([rows.works, rows.classes, digests], axis=1, return_index=True)[1])
    return replace(
        rows, matrix=rows.matrix[kept], classes=rows.classes[kept], works=rows.works[kept]
    )
