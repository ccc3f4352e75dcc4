"""All the settings that a search may try, checked before any work is spent on them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from itertools import product
from math import prod
from typing import Any

from textfeat.errors import UsageError, unknown_name
from textfeat.features.options import make_settings
from textfeat.models.boosting_params import BOOSTING_NAMES
from textfeat.models.delta_recipe import DeltaParams
from textfeat.models.recipes import Recipe, recipe_for_texts
from textfeat.settings import MODELS, Settings
from textfeat.tuning import usual
from textfeat.tuning.axes import OPTIONS, Axis, Point, Range, axis_of, described, written

_MOST_POINTS = 10_000
_PARAMETERS = {model: list(own) for model, own in usual.PARAMETERS.items()} | {
    "delta": [field.name for field in fields(DeltaParams)]
}
_NAMES = ["model", *(name for name in OPTIONS if name != "columns")]
_NAMES += dict.fromkeys(name for own in _PARAMETERS.values() for name in own)


@dataclass(frozen=True)
class Space:
    features: Mapping[str, Axis]  # token and feature options
    models: Mapping[str, Mapping[str, Axis]]  # each with its own parameters
    options: Mapping[str, Any]  # the same for every point, like the next
    params: Mapping[str, Mapping[str, Any]]  # by model
    named: tuple[str, ...]  # the axes that the user gave
    comparison: Sequence[Point] = ()  # in place of every combination of the features

    @classmethod
    def of(
        cls,
        grid: Mapping[str, Any],
        model: str | None,
        params: Mapping[str, Any],
        options: Mapping[str, Any],
        sampled: bool,
    ) -> "Space":
        """A `sampled` space is for Optuna, and may hold ranges."""
        axes = _axes(grid, [*params, *options, *["model"] * bool(model)], sampled)
        named, params = tuple(axes), {setting_name(key): value for key, value in params.items()}
        features = {name: axes.pop(name) for name in named if name in OPTIONS}
        listed = axes.pop("model", (model,) if model else ())
        names = _models(listed, [*axes, *params])
        fixed = {name: _own(name, params) for name in names}
        models = {
            name: _own(name, axes) or _usual_parameters(name, fixed[name], sampled, bool(named))
            for name in names
        }
        comparison: list[Point] = []
        if not named and names != ["delta"]:
            # Beside --char-ngram alone, word n-grams would be more than was asked for.
            taken = {*options, *["ngram"] * bool(options.get("char_ngram"))}
            taken |= {"weight"} if str(options.get("reduce")).startswith("lda") else set()
            features = {name: own for name, own in usual.FEATURES.items() if name not in taken}
            comparison = [{name: point[name] for name in features} for point in usual.COMPARISON]
        space = cls(features, models, options, fixed, named, comparison)
        space._check()
        return space

    def axes(self, model: str) -> dict[str, Axis]:
        return {**self.features, **self.models[model]}

    def values(self, option: str) -> list[Any]:
        """All that an option is set to anywhere in the space."""
        axis = self.features.get(option, (self.options.get(option),))
        return list(filter(None, _samples(axis)))

    def word_lists(self) -> list[Settings]:
        """With the lists read, since a file may change while its name does not."""
        names = "stop_words", "user_dict"
        return [make_settings(**{name: own}) for name in names for own in self.values(name)]

    def points(self) -> list[Point]:
        """The whole grid."""
        size = sum(prod(len(_samples(a)) for a in self.axes(m).values()) for m in self.models)
        if size > _MOST_POINTS:
            raise UsageError(f"The grid has {size:,} points. Sample it with --trials N.")
        points = (
            {"model": model, **features, **params}
            for features in self.comparison or _combinations(self.features)
            for model, own in self.models.items()
            for params in _combinations(own)
        )
        return list({repr(point): point for point in points}.values())

    def row_of(self, point: Point) -> str:
        """Points of a grid that differ only in a parameter that it does not name share a row."""
        model = point["model"]
        free = () if model == "delta" else self.models[model].keys() - set(self.named)
        return repr({name: value for name, value in point.items() if name not in free})

    def arguments(self, point: Point) -> tuple[str, dict[str, Any], dict[str, Any]]:
        """The model, its parameters and the options, as `classify` takes them."""
        model = point["model"]
        params = {name: point[name] for name in self.models[model] if name in point}
        # "none" leaves an option out, but word n-grams are there unless they are refused.
        options = {
            name: point[name]
            for name in self.features
            if name in point and (point[name] is not None or name == "ngram")
        }
        return model, {**self.params[model], **params}, {**self.options, **options}

    def recipe(self, point: Point) -> Recipe:
        model, params, options = self.arguments(point)
        if model == "delta":
            return DeltaParams.of(params).for_texts(options)
        return recipe_for_texts(model, params, options, (), works=False)

    def _check(self) -> None:
        """Each value must suit some model. Values that only clash with each other fail later."""
        points: dict[str, list[Point]] = {}
        for model in self.models:
            points[model] = [{"model": model}]
            for name, axis in self.axes(model).items():
                for value in _samples(axis):
                    if value is not None or name not in OPTIONS:
                        own = points.setdefault(described({name: value}), [])
                        own.append({"model": model, name: value})
        for alike in points.values():
            for point in alike[:-1]:
                with suppress(UsageError):
                    self.recipe(point)
                    break
            else:
                self.recipe(alike[-1])


def setting_name(given: str) -> str:
    name = given.strip().lstrip("-").lower().replace("-", "_")
    return "C" if name == "c" else name


def _axes(grid: Mapping[str, Any], fixed: Iterable[str], sampled: bool) -> dict[str, Axis]:
    axes: dict[str, Axis] = {}
    taken = set(map(setting_name, fixed))
    for key, values in grid.items():
        if (name := setting_name(key)) in ("with", "columns"):
            raise UsageError("--grid cannot vary table columns. Name them with --with.")
        if name in taken or name in axes:
            raise UsageError(f"--grid {key} is also set by another option. Keep one of the two.")
        axes[name] = axis_of(name, values)
        if isinstance(axes[name], Range) and not sampled:
            raise UsageError(f"--grid {key} is a range. List its values, or add --trials N.")
    return axes


def _models(listed: Axis, parameters: Sequence[str]) -> list[str]:
    """Those listed, or else those that the parameters belong to."""
    owners = {name: _owners(name) for name in parameters}
    models = [str(model).lower() for model in _samples(listed)]
    for model in models:
        if model == "auto":
            raise UsageError(
                "--model auto is a fixed blend, with nothing to search. "
                "Leave --model out, or score the blend with `textfeat classify`."
            )
        if model not in _PARAMETERS:
            raise unknown_name("model", model, MODELS[1:])
    models = models or [own[0] for own in owners.values()] or list(usual.MODELS)
    for name, own in owners.items():
        if not set(own) & set(models):
            raise UsageError(
                f"{name} is a parameter of {' and '.join(own)}, and the search has only "
                f"{', '.join(models)}. Change the model, or leave {name} out."
            )
    return list(dict.fromkeys(models))


def _owners(parameter: str) -> list[str]:
    if owners := [model for model, own in _PARAMETERS.items() if parameter in own]:
        return owners
    if parameter in _NAMES:
        raise UsageError(f"{parameter} is no model's parameter. Write --{written(parameter)}.")
    if parameter.lower() in BOOSTING_NAMES:
        return ["lightgbm"]
    known = [*map(written, _NAMES), *BOOSTING_NAMES]
    raise unknown_name("setting", parameter, known)


def _own(model: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if model in _owners(name)}


def _usual_parameters(
    model: str, fixed: Mapping[str, Any], sampled: bool, has_grid: bool
) -> dict[str, Axis]:
    if model == "delta" and has_grid and not sampled:
        return {}
    axes = usual.PARAMETERS[model] if sampled else usual.GRIDS[model]
    return {name: axis for name, axis in axes.items() if name not in fixed}


def _samples(axis: Axis) -> tuple[Any, ...]:
    return (axis.low, axis.high) if isinstance(axis, Range) else axis


def _combinations(axes: Mapping[str, Axis]) -> list[Point]:
    return [dict(zip(axes, row, strict=True)) for row in product(*map(_samples, axes.values()))]
