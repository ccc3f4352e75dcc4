"""The values that one setting may take in a search."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.errors import UsageError
from textfeat.settings import FEATURE_OPTIONS, TOKEN_OPTIONS

Point = Mapping[str, Any]  # the model, and a value for each setting that is searched

OPTIONS = (*TOKEN_OPTIONS, *FEATURE_OPTIONS)
_REAL = ("C", "alpha")  # never whole numbers, however their ends are written


@dataclass(frozen=True)
class Range:
    """All numbers between two ends; whole ones, if the ends are."""

    low: float
    high: float

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @property
    def is_logarithmic(self) -> bool:
        return 0 < 10 * self.low <= self.high

    def rounded(self, value: float) -> float:
        """To what a table shows, so that the printed value gives the printed score."""
        return (
            round(value) if self.is_whole else min(max(float(f"{value:.3g}"), self.low), self.high)
        )

    def spread(self, count: int) -> tuple[float, ...]:
        values = (np.geomspace if self.is_logarithmic else np.linspace)(self.low, self.high, count)
        return tuple(dict.fromkeys(map(self.rounded, values.tolist())))


Axis = tuple[Any, ...] | Range


def axis_of(name: str, given: Any) -> Axis:
    """From a list of values, a single one, or a range written "LOW..HIGH"."""
    is_pair = name.endswith("ngram") and isinstance(given, tuple) and _are_whole(given)
    is_many = isinstance(given, Iterable) and not isinstance(given, str) and not is_pair
    values = [_value(name, value) for value in (given if is_many else [given])]
    if not values:
        raise UsageError(f"--grid {written(name)} has no values. Write {written(name)}=A,B.")
    if ranges := [value for value in values if isinstance(value, Range)]:
        if name.endswith("ngram"):
            raise UsageError(f"--grid {written(name)} takes a list of orders, as in 1,1-2,1-3.")
        if len(values) > 1:
            raise UsageError(f"--grid {written(name)}: give one range or a list, not both.")
        return ranges[0]
    # 1 and 1.0 are equal, but one is a number of texts and the other a share.
    return tuple({repr(value): value for value in values}.values())


def is_range(text: str) -> bool:
    return bool(re.fullmatch(r"[-+\d.e ]*\d *\.\.[-+\d.e ]+", text))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def written(name: str) -> str:
    """A setting's name as on the command line, where only a model's parameters keep their `_`."""
    return name.replace("_", "-") if name in OPTIONS else name


def spelled(value: object) -> str:
    """A value as `--grid` takes it."""
    match value:
        case None | bool():
            return str(value).lower()
        case (int(low), int(high)):
            return str(low) if low == high else f"{low}-{high}"
        case tuple():
            return f"{len(value):,} words"
    return getattr(value, "__name__", str(value))


def described(point: Point) -> str:
    return " ".join(f"{written(name)}={spelled(value)}" for name, value in point.items())


def _are_whole(values: Iterable[object]) -> bool:
    return all(isinstance(value, int) for value in values)


def _value(name: str, value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list):
        return tuple(value)
    if not isinstance(value, str):
        return value
    if not is_range(value):
        return _number(value)
    low, high = map(_number, value.split("..", 1))
    if isinstance(low, str) or isinstance(high, str) or not low < high:
        raise UsageError(
            f"--grid {written(name)}={value}: a range is two numbers, the lower first, "
            "as in 0.01..10."
        )
    ends = Range(low, high)
    return ends if ends.is_whole and name not in _REAL else Range(float(low), float(high))


def _number(text: str) -> float | str:
    for kind in int, float:
        try:
            return number if math.isfinite(number := kind(text)) else text
        except (ValueError, OverflowError):
            continue
    return text
