"""`--model lightgbm`: gradient-boosted trees, with as many rounds as held-out works support."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from textfeat.corpus.splits import assign_holdout
from textfeat.engine.compiled import Array
from textfeat.engine.ragged import string_offsets
from textfeat.engine.sparse import csr
from textfeat.engine.threads import thread_count
from textfeat.errors import from_extra
from textfeat.models.rows import TrainingRows
from textfeat.models.trees import LEAF, Trees

_HELD_OUT = 0.15
_UNTESTED_ROUNDS = 100  # where no work can be held out


def library() -> Any:
    return from_extra("lightgbm", "--model lightgbm")


def boosted_trees(rows: TrainingRows, params: Mapping[str, Any]) -> Trees:
    """Finds the number of rounds by early stopping, then trains on all rows for that many."""
    lightgbm, options = library(), dict(params)
    rounds, patience = options.pop("n_estimators"), options.pop("early_stopping_rounds")
    balanced = options.pop("class_weight") == "balanced"
    sizes = np.bincount(rows.classes)
    weights = (sizes.mean() / sizes)[rows.classes] if balanced else np.ones(len(rows.classes))
    # LightGBM's own least leaf, 20 rows, would leave a small corpus without any split.
    least = int(np.clip(len(rows.classes) // 20, 1, 20))
    options = {"min_child_samples": least, "min_data_per_group": least, **options}
    options |= {
        "objective": "binary" if rows.class_count == 2 else "multiclass",
        "num_class": 1 if rows.class_count == 2 else rows.class_count,
        "subsample_freq": int(options["subsample"] < 1),
        "seed": rows.seed % 2**31,
        "deterministic": True,
        "force_col_wise": True,
        "feature_pre_filter": False,
        "num_threads": thread_count(),
        "verbosity": -1,
    }

    def dataset(flags: Array, like: Any = None) -> Any:
        own = {"weight": weights[flags], "categorical_feature": rows.categorical}
        return lightgbm.Dataset(rows.matrix[flags], rows.classes[flags], like, **own)

    if patience:
        held = assign_holdout(rows.classes, rows.works, _HELD_OUT, rows.seed)
        if held.any() and not held.all():
            known, stop = dataset(~held), lightgbm.early_stopping(patience, verbose=False)
            trial = lightgbm.train(options, known, rounds, [dataset(held, known)], callbacks=[stop])
            rounds = trial.best_iteration or rounds
        else:
            rounds = min(rounds, _UNTESTED_ROUNDS)
    booster = lightgbm.train(options, dataset(np.ones(len(weights), bool)), rounds)
    return as_trees(booster, rows.class_count)


def as_trees(booster: Any, class_count: int) -> Trees:
    """Our features are never NaN, so LightGBM's ways for missing values are not needed."""
    nodes = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    roots = np.arange(len(nodes), dtype=np.int32)
    # With two classes, every tree adds to the log odds of the second.
    classes = [1 if class_count == 2 else root % class_count for root in range(len(nodes))]
    children = []
    for at, node in enumerate(nodes):  # The list grows as it is walked.
        children.append((len(nodes), len(nodes) + 1) if "left_child" in node else (0, 0))
        if "left_child" in node:
            nodes += node["left_child"], node["right_child"]
            classes += classes[at], classes[at]
    levels = [
        str(n["threshold"]).split("||") if n.get("decision_type") == "==" else [] for n in nodes
    ]
    numbers = np.array([int(level) for own in levels for level in own], np.int32)
    thresholds = [0 if own else n.get("threshold", 0) for n, own in zip(nodes, levels, strict=True)]
    values = np.array([node.get("leaf_value", 0) for node in nodes], float)
    return Trees(
        roots,
        np.array([node.get("split_feature", LEAF) for node in nodes], np.int32),
        np.array(thresholds, float),
        np.array(children, np.int32),
        csr(
            np.ones(len(numbers)), numbers, string_offsets(levels), int(numbers.max(initial=0)) + 1
        ),
        csr(values, np.array(classes), np.arange(len(nodes) + 1), class_count),
        np.empty(0),
    )
