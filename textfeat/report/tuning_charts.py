"""The figures of a search."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from textfeat.engine.compiled import Floats
from textfeat.report.figures import COLOURS, GREY, PALE, ROW, WIDTH, chart, colour, new_axes
from textfeat.report.wording import short
from textfeat.tuning.axes import spelled, written
from textfeat.tuning.curves import Curve
from textfeat.tuning.importance import levels, varied
from textfeat.tuning.maps import Maps
from textfeat.tuning.table import TITLES
from textfeat.tuning.trial import Trial

BLUE, ORANGE = COLOURS[:2]
_MOST_LABELS = 7
_ABSENT = -0.15  # the height of a parameter that a trial's model does not have


@chart
def learning_chart(curve: Curve, metric: str) -> Figure:
    figure, axes = new_axes(2.8)
    _draw_curve(axes, curve, curve.values)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=curve.name, ylabel=TITLES[metric])
    return figure


@chart
def validation_chart(curves: Sequence[Curve], metric: str) -> Figure:
    columns = min(len(curves), 2)
    rows = -(-len(curves) // columns)
    figure = Figure((WIDTH, 2.4 * rows))
    for at, curve in enumerate(curves, 1):
        axes, places = figure.add_subplot(rows, columns, at), range(len(curve.values))
        _draw_curve(axes, curve, places)
        axes.set_xticks(places, [short(spelled(value), 16) for value in curve.values])
        axes.set(title=written(curve.name), ylabel=TITLES[metric])
    return figure


@chart
def history_chart(history: Sequence[Trial], metric: str) -> Figure:
    figure, axes = new_axes(2.8)
    scores = np.array([trial.score(metric) for trial in history])
    pruned, numbers = np.array([trial.pruned for trial in history]), np.arange(len(history)) + 1
    better = np.fmin if metric == "log_loss" else np.fmax
    axes.step(numbers, better.accumulate(np.where(pruned, np.nan, scores)), ORANGE, where="post")
    axes.plot(numbers[pruned], scores[pruned], "x", color=GREY, markersize=4)
    axes.plot(numbers[~pruned], scores[~pruned], "o", color=BLUE, markersize=4)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Trial", ylabel=TITLES[metric])
    return figure


@chart
def parallel_chart(ranking: Sequence[Trial], metric: str) -> Figure:
    """A line for each trial, the best first, through its settings' values and its score."""
    figure, axes = new_axes(3.6)
    names = varied(ranking)
    scores, places = np.unique([t.score(metric) for t in ranking], return_inverse=True)
    scales = [levels(ranking, name) for name in names]
    scales.append(([f"{score:.3f}" for score in scores], places.astype(float)))
    heights = np.array([own / max(len(labels) - 1, 1) for labels, own in scales]).T
    for rank, line in reversed(list(enumerate(heights))):
        hue = ORANGE if not rank else BLUE if rank < len(ranking) / 4 else PALE
        axes.plot(np.nan_to_num(line, nan=_ABSENT), ".-", color=hue, linewidth=1 if rank else 2.2)
    for at, (labels, _) in enumerate(scales):
        axes.axvline(at, color=GREY, linewidth=0.8)
        for place in np.unique(np.linspace(0, len(labels) - 1, _MOST_LABELS).round()).astype(int):
            height, box = place / max(len(labels) - 1, 1), {"fc": "white", "ec": "none", "pad": 1}
            axes.text(at + 0.04, height, short(labels[place], 16), size=8, va="center", bbox=box)
    axes.set_xticks(range(len(scales)), [*map(written, names), TITLES[metric]])
    axes.set(yticks=[], xlim=(-0.1, len(names) + 0.4))
    axes.spines[:].set_visible(False)
    return figure


@chart
def importance_chart(shares: Mapping[str, float]) -> Figure:
    figure, axes = new_axes(0.5 + 1.3 * ROW * len(shares))
    axes.barh(list(map(written, shares)), list(shares.values()), 0.6, color=BLUE)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure


@chart
def variance_chart(explained: Floats) -> Figure:
    figure, axes = new_axes(2.4)
    axes.plot(np.arange(len(explained)) + 1, np.cumsum(explained), color=BLUE)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set(xlabel="Components", ylabel="Variance kept", ylim=(0, None))
    axes.grid(axis="y")
    return figure


@chart
def maps_chart(maps: Maps) -> Figure:
    figure = Figure((WIDTH, 3.2))
    for at, (name, places) in enumerate(maps.places.items(), 1):
        axes = figure.add_subplot(1, len(maps.places), at)
        x, y = places.T
        axes.scatter(x, y, s=12, c=list(map(colour, maps.classes)), alpha=0.75, linewidths=0)
        axes.set(title=name, xticks=[], yticks=[])
    return figure


def _draw_curve(axes: Axes, curve: Curve, places: Sequence[float]) -> None:
    for scores, hue in (curve.training, ORANGE), (curve.held_out, BLUE):
        axes.fill_between(places, scores.min(axis=1), scores.max(axis=1), fc=hue, alpha=0.15)
        axes.plot(places, scores.mean(axis=1), "o-", color=hue, markersize=4)
    axes.grid(axis="y")
