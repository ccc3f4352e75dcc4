"""The parameters of `--model lightgbm`, under LightGBM's own names."""

from collections.abc import Mapping
from typing import Any

from textfeat.errors import UsageError, unknown_name
from textfeat.settings import as_number

_DEFAULTS = {
    "n_estimators": 1000,
    "early_stopping_rounds": 30,
    "learning_rate": 0.05,
    "num_leaves": 15,
    "colsample_bytree": 0.5,
    "subsample": 1.0,
    "class_weight": "none",
}
# The type of the limits is the parameter's.
_RANGES: dict[str, tuple[float, float]] = {
    "n_estimators": (1, 100_000),
    "early_stopping_rounds": (0, 100_000),
    "learning_rate": (1e-6, 10.0),
    "num_leaves": (2, 4096),
    "max_depth": (-1, 256),
    "min_child_samples": (1, 10**9),
    "min_child_weight": (0.0, 1e9),
    "min_split_gain": (0.0, 1e9),
    "colsample_bytree": (1e-6, 1.0),
    "subsample": (0.01, 1.0),
    "reg_alpha": (0.0, 1e9),
    "reg_lambda": (0.0, 1e9),
    "max_bin": (2, 65_535),
    "cat_smooth": (0.0, 1e9),
}
_CHOICES = {"class_weight": ("none", "balanced"), "extra_trees": ("false", "true")}
_ALIASES = {
    "num_iterations": "n_estimators",
    "min_data_in_leaf": "min_child_samples",
    "min_gain_to_split": "min_split_gain",
    "feature_fraction": "colsample_bytree",
    "bagging_fraction": "subsample",
    "lambda_l1": "reg_alpha",
    "lambda_l2": "reg_lambda",
}
BOOSTING_NAMES = (*_RANGES, *_CHOICES, *_ALIASES)


def boosting_params(params: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults, with these in their place. LightGBM itself passes over a misspelt name."""
    checked: dict[str, Any] = dict(_DEFAULTS)
    for key, written in params.items():
        name = _ALIASES.get(key.lower(), key.lower())
        if name in _RANGES:
            checked[name] = _within(key, written, *_RANGES[name])
        elif name not in _CHOICES:
            raise unknown_name("--model lightgbm parameter", key, [*_RANGES, *_CHOICES])
        elif str(written).lower() in _CHOICES[name]:
            checked[name] = str(written).lower()
        else:
            raise unknown_name(f"--param {key} value", written, _CHOICES[name])
    return checked


def _within(key: str, written: object, low: float, high: float) -> float:
    value, whole = as_number(written), isinstance(low, int)
    if not low <= value <= high or (whole and not value.is_integer()):
        kind = "whole number" if whole else "number"
        raise UsageError(f"--param {key}={written}: give a {kind} from {low:g} to {high:g}.")
    return int(value) if whole else value
