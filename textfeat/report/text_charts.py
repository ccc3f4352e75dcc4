"""Figures that run along one long text."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from textfeat.report.figures import COLOURS, GREY, INK, WIDTH, chart, colour, label_points, new_axes
from textfeat.report.wording import short
from textfeat.stylometry.changes import Changes
from textfeat.stylometry.rolling import Attribution
from textfeat.stylometry.windows import Span

_STEPS = 400  # about as many as the eye can tell apart
_TICKS = 7


@chart
def attribution_chart(result: Attribution, names: list[str]) -> Figure:
    """A strip for each class named."""
    figure = Figure((WIDTH, 0.6 + 0.8 * len(names)))
    strips = figure.subplots(len(names), sharex=True, squeeze=False).ravel()
    windows = result.windows
    firsts = np.arange(0, len(windows), -(-len(windows) // _STEPS))
    edges = [*(windows[at].start for at in firsts), result.length]

    def steps(values: list[float]) -> list[float]:
        means = np.add.reduceat(values, firsts) / np.diff(firsts, append=len(windows))
        return list(means.round(2))

    for index, (axes, name) in enumerate(zip(strips, names, strict=True)):
        judged = [each.probabilities[name] * bool(each.prediction) for each in windows]
        sound = [value * (not each.note) for value, each in zip(judged, windows, strict=True)]
        if sound != judged:
            axes.stairs(steps(judged), edges, fill=True, color=colour(index), alpha=0.25)
        axes.stairs(steps(sound), edges, fill=True, color=colour(index))
        axes.set(ylim=(0, 1), yticks=[0, 1], title=short(name))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    _along(strips[-1], windows)
    return figure


@chart
def changes_chart(result: Changes) -> Figure:
    figure, axes = new_axes(3.4)
    scored = [(each.start, each.score) for each in result.windows if each.score is not None]
    places, scores = np.array(scored).T
    axes.plot(places, scores, color=COLOURS[0])
    axes.axhline(result.threshold, color=GREY, linestyle="--", linewidth=1)
    top = 1.18 * max(scores.max(), result.threshold)
    found = [change.position for change in result.changes]
    hues = [{"strong": COLOURS[1], "moderate": INK}.get(each.size, GREY) for each in result.changes]
    axes.vlines(found, 0, top, colors=hues, linewidth=1)
    axes.set(ylim=(0, top), ylabel="Difference of before and after")
    _along(axes, result.windows)
    points = np.column_stack([found, np.full(len(found), 0.93 * top)])
    label_points(axes, points, [str(at + 1) for at in range(len(found))], marks=points[:0])
    return figure


def _along(axes: Axes, windows: Sequence[Span]) -> None:
    """A reader finds a place by its chapter, and by its character only where there are none."""
    length = windows[-1].end
    starts = {each.start - each.offset: each.id for each in windows}
    ticks: list[int] = []
    for start in starts:
        if not ticks or start - ticks[-1] >= length / (_TICKS + 1):
            ticks.append(start)
    axes.set_xlim(0, length)
    if len(ticks) > 2:
        axes.set_xticks(ticks, [short(starts[start], 13) for start in ticks])
        axes.set_xlabel("The text from start to end, with the starts of some of its parts")
    else:
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlabel("Characters from the start")
