"""Delta and the test for strangers, as parts of a model file."""

import numpy as np

from textfeat.models.delta import Delta
from textfeat.models.distances import DISTANCES
from textfeat.models.frequent import WordList
from textfeat.models.strangers import Strangers
from textfeat.store.archive import require
from textfeat.store.parts import Tree, checked


def read_delta(tree: Tree, words: int, class_count: int) -> Delta:
    classes = checked(tree["classes"], np.int32)
    require(np.array_equal(np.unique(classes), range(class_count)) and min(np.diff(classes)) >= 0)
    require(tree["distance"] in DISTANCES and 0 < tree["words"] <= words and tree["unit"] > 0)
    profiles = checked(tree["profiles"], np.float64, len(classes), words)
    means, spreads = (checked(tree[name], np.float64, words) for name in ("means", "spreads"))
    return Delta(
        tree["distance"], int(tree["words"]), profiles, classes, means, spreads, tree["unit"]
    )


def strangers_tree(strangers: Strangers | None) -> Tree | None:
    return vars(strangers) | {"listed": strangers.listed.words} if strangers else None


def read_strangers(tree: Tree | None, classes: int) -> Strangers | None:
    if not tree:
        return None
    listed = WordList(list(map(str, tree["listed"])))
    words, common = len(listed.words), tree["rates"].shape[-1]
    require(common <= words)
    shapes = {
        "draws": (words,),
        "weights": (words, classes),
        "biases": (classes,),
        "leans": (classes,),
        "lean_spread": (2,),
        "rates": (classes, common),
        "rate_spread": (2, common),
        "misfit_limits": (classes,),
    }
    arrays = {name: checked(tree[name], np.float64, *shape) for name, shape in shapes.items()}
    return Strangers(listed, float(tree["shortest"]), **arrays)
