"""Decision trees, to and from JSON and arrays."""

import numpy as np

from textfeat.models.trees import LEAF, Trees
from textfeat.store.archive import require
from textfeat.store.parts import Tree, checked, finite, matrix_tree, read_matrix


def trees_tree(trees: Trees) -> Tree:
    return vars(trees) | {"levels": matrix_tree(trees.levels), "values": matrix_tree(trees.values)}


def read_trees(tree: Tree, width: int, classes: int) -> Trees:
    roots, features = checked(tree["roots"], np.int32), checked(tree["features"], np.int32)
    nodes = len(features)
    children = checked(tree["children"], np.int32, nodes, 2)
    require(roots.min() >= 0 and roots.max() < nodes)
    require(features.min() >= LEAF and features.max() < width)
    # A child that comes after its parent cannot lead back to it.
    forks = np.flatnonzero(features != LEAF)
    require(((children[forks] > forks[:, None]) & (children[forks] < nodes)).all())
    levels = read_matrix(tree["levels"], nodes, int(tree["levels"]["values"].max(initial=0)) + 1)
    values, priors = read_matrix(tree["values"], nodes, classes), finite(tree["priors"])
    require(np.isfinite(values.data).all() and len(priors) in (0, classes) and (priors > 0).all())
    return Trees(
        roots, features, finite(tree["thresholds"], nodes), children, levels, values, priors
    )
