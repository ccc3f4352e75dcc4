"""The figures of an exploration."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from scipy.cluster.hierarchy import dendrogram

from textfeat.engine.compiled import Array, Floats
from textfeat.exploration.explore import Exploration
from textfeat.exploration.likeness import TextMap, Tree
from textfeat.report.figures import (
    COLOURS,
    GREY,
    INK,
    ROW,
    WIDTH,
    chart,
    colour,
    label_points,
    new_axes,
)
from textfeat.report.wording import percent, short, text_names

# Matplotlib's name for each shape, and the character for it in a legend.
_SHAPES = dict(zip("os^Dv<>p", "●■▲◆▼◀▶⬟", strict=True))
_NAMED_POINTS = 100
_PANELS_IN_A_ROW = 3
_ROUND = [1, 2, 5, 10]


@chart
def lengths_chart(lengths: Array) -> Figure:
    figure, axes = new_axes(2.0)
    low, high = lengths.min(), lengths.max() + 1
    is_wide = high > 30 * low
    spacing = np.geomspace if is_wide else np.linspace
    # Edges between whole numbers: other edges would make a comb of short texts.
    edges = np.unique(spacing(low, high, 31).round()) - 0.5
    axes.hist(lengths, edges.tolist(), color=COLOURS[0], edgecolor="white", linewidth=0.5)
    if is_wide:
        axes.set(xscale="log", xlim=(0.7 * low, 1.1 * high))
        axes.xaxis.set_major_locator(LogLocator(subs=[1] if high > 1000 * low else [1, 2, 5]))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=_ROUND))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set(xlabel="Words in a text", ylabel="Texts")
    return figure


@chart
def box_plots(
    titles: Sequence[str], values: Floats, classes: Array, names: list[str], rest: list[str]
) -> Figure:
    """A panel for each title, with a box for each class named and then a grey one for the rest."""
    named, names = len(names), names + rest
    rows = -(-len(titles) // _PANELS_IN_A_ROW)
    figure = Figure((WIDTH, rows * (0.9 + ROW * 1.1 * len(names))))
    panels = figure.subplots(rows, _PANELS_IN_A_ROW, sharey=True, squeeze=False).ravel()
    for axes, title, column in zip(panels, titles, values.T, strict=False):
        known = ~np.isnan(column)
        places = [at for at in range(len(names)) if known[classes == at].any()]
        boxes = [
            np.percentile(column[known & (classes == at)], [5, 25, 50, 75, 95]) for at in places
        ]
        low, first, middle, third, high = np.reshape(boxes, (-1, 5)).T
        hues = [colour(at) if at < named else GREY for at in places]
        axes.hlines(places, low, high, colors=hues, linewidth=1)
        axes.hlines(places, first, third, colors=hues, linewidth=9, alpha=0.75)
        axes.plot(middle, places, "|", color=INK, markersize=10, markeredgewidth=1.5)
        axes.set_title(fill(title, 32))
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=_ROUND))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[0].set_yticks(range(len(names)), [short(name, 24) for name in names])
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    for axes in panels[len(titles) :]:
        axes.set_visible(False)
    return figure


@chart
def map_chart(result: Exploration, text_map: TextMap) -> Figure:
    figure, axes = new_axes(5.8)
    classes, points = result.class_of[text_map.rows], text_map.points
    names = text_names(result.corpus.ids, result.corpus.groups)
    ids = [names[row] for row in text_map.rows]
    kinds = np.minimum(classes, len(COLOURS))
    for kind in np.unique(kinds)[::-1]:  # Grey lies below, and the unlabelled on top.
        rows = np.flatnonzero(kinds == kind)
        hue, shape = _style(kind)
        marks = axes.scatter(
            points[rows, 0],
            points[rows, 1],
            s=34 if len(ids) < 300 else 14,
            marker=shape,
            linewidths=1.0 * (kind < 0),
        )
        marks.set(facecolor="white" if kind < 0 else hue, edgecolor=hue)
        marks.set_alpha(0.4 if hue == GREY else 0.8)
        marks.set_urls([_described(result, classes[row], ids[row]) for row in rows])
    axes.set(xticks=[], yticks=[])
    axes.margins(0.07)
    axes.spines[:].set_visible(True)
    if text_map.explained:
        first, second = map(percent, text_map.explained)
        axes.set_xlabel(f"First component: {first} of the variation")
        axes.set_ylabel(f"Second component: {second}")
    unlabelled = np.flatnonzero(classes < 0)
    unlabelled = unlabelled if len(unlabelled) <= _NAMED_POINTS else unlabelled[:0]
    # Classes that share grey can only be told apart by name.
    grey = np.unique(classes[classes >= len(COLOURS)])[:_NAMED_POINTS]
    label_points(
        axes,
        np.vstack([points[unlabelled], *(np.median(points[classes == at], axis=0) for at in grey)]),
        [*(ids[row] for row in unlabelled), *(result.classes[at] for at in grey)],
        marks=points[unlabelled],
    )
    return figure


def map_legend(result: Exploration, text_map: TextMap) -> list[tuple[str, str, str]]:
    kinds = np.unique(np.minimum(result.class_of[text_map.rows], len(COLOURS))).tolist()
    names = [*result.classes[: len(COLOURS)], "other classes"]
    legend = [(_style(at)[0], _SHAPES[_style(at)[1]], names[at]) for at in kinds if at >= 0]
    return legend + [(INK, "○", "no label")] * bool(legend and kinds[0] < 0)


@chart
def tree_chart(result: Exploration, tree: Tree) -> Figure:
    leaves = tree.leaves
    figure, axes = new_axes(0.6 + ROW * len(leaves.names))
    # A branch has a class's colour for as long as all its leaves are of that class.
    owners = leaves.classes.tolist()
    for left, right in tree.linkage[:, :2].astype(int):
        owners.append(owners[left] if owners[left] == owners[right] else -1)
    drawn = dendrogram(tree.linkage, no_plot=True, link_color_func=lambda at: colour(owners[at]))
    for along, across, hue in zip(
        drawn["dcoord"], drawn["icoord"], drawn["color_list"], strict=True
    ):
        axes.plot(along, (np.array(across) - 5) / 10, color=hue, linewidth=1.2, clip_on=False)
    for place, leaf in enumerate(drawn["leaves"]):
        owner = leaves.classes[leaf]
        axes.annotate(
            _described(result, owner, leaves.names[leaf]),
            (0, place),
            (4, 0),
            textcoords="offset points",
            verticalalignment="center",
            color=INK if colour(owner) == GREY else colour(owner),
            weight="bold" if owner < 0 and result.classes else "normal",
        )
    axes.set(yticks=[], xlabel="Distance at which branches join")
    axes.set_xlim(tree.linkage[:, 2].max() * 1.02, 0)
    axes.set_ylim(len(leaves.names) - 0.3, -0.5)
    axes.spines["left"].set_visible(False)
    return figure


def _style(kind: int) -> tuple[str, str]:
    return (INK, "o") if kind < 0 else (colour(kind), [*_SHAPES, "o"][kind])


def _described(result: Exploration, owner: int, name: str) -> str:
    label = short(result.classes[owner], 24) if owner >= 0 else ""
    return " · ".join(filter(None, [label, short(name, 36)])) or " "
