"""What is searched where the user does not say."""

from typing import Any

from textfeat.tuning.axes import Axis, Range

MODELS = ("lr", "nb")

# The comparison that `tune` makes without a grid: each line changes one thing.
COMPARISON: tuple[dict[str, Any], ...] = tuple(
    {"weight": weight, "ngram": (1, order), "style": style}
    for weight, order, style in (
        ("count", 1, None),
        ("tfidf", 1, None),
        ("sublinear", 1, None),
        ("sublinear", 2, None),
        ("sublinear", 3, None),
        ("sublinear", 2, "basic"),
    )
)
GRIDS: dict[str, dict[str, Axis]] = {
    "lr": {"C": (1, 10, 100)},
    "nb": {"alpha": (0.01, 0.03, 0.1, 0.3, 1)},
    "svm": {"C": (0.1, 1, 10)},
    "knn": {"k": (1, 5, 15, 45)},
    "delta": {"distance": ("burrows", "cosine"), "words": (100, 300, 1000)},
    "lightgbm": {},
}

FEATURES: dict[str, Axis] = {
    "weight": ("count", "tfidf", "sublinear"),
    "ngram": ((1, 1), (1, 2), (1, 3)),
    "style": (None, "basic"),
}
PARAMETERS: dict[str, dict[str, Axis]] = {
    "lr": {"C": Range(0.03, 1000.0)},
    "nb": {"alpha": Range(0.001, 3.0)},
    "svm": {"C": Range(0.003, 30.0)},
    "knn": {"k": Range(1, 50)},
    "delta": {"distance": ("burrows", "cosine"), "words": Range(50, 2000)},
    "lightgbm": {
        "learning_rate": Range(0.02, 0.3),
        "num_leaves": Range(4, 64),
        "min_child_samples": Range(3, 60),
        "colsample_bytree": Range(0.2, 1.0),
        "reg_lambda": Range(0.01, 30.0),
        "class_weight": ("none", "balanced"),
    },
}
