"""The page on a corpus."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.special import bdtrc

from textfeat.exploration.explore import Exploration
from textfeat.exploration.leaves import COMPARED
from textfeat.exploration.likeness import Agreement, Tree
from textfeat.report import corpus_charts as charts
from textfeat.report.measures import measure_name
from textfeat.report.page import Page
from textfeat.report.wording import counted, percent, series, short, source_name, text_names

_LISTED, _PLOTTED, _WITH_WORDS = 200, 40, 30  # classes
_FEW = 10  # neighbours to judge by
_PANELS = 6
_CORRELATED = 8  # texts: fewer correlate by chance
_SHORT = 100  # words
_DISTANCES = {
    "cosine": "Cosine Delta",
    "burrows": "Burrows's Delta",
    "argamon": "Argamon's Delta",
    "eder": "Eder's Delta",
    "eder_simple": "Eder's Simple distance",
    "minmax": "the min-max distance",
}


def explore_page(result: Exploration) -> Page:
    text_map, tree = result.map, result.tree
    return Page.of(
        "explore.html",
        f"A first look at {source_name(result.corpus.name, result.corpus.sources)}",
        _finding(result),
        result.corpus.sources,
        result=result,
        cautions=_cautions(result),
        classes=_classes(result),
        lengths=np.percentile(result.lengths, [0, 50, 100]).round().astype(int).tolist(),
        lengths_chart=charts.lengths_chart(result.lengths[result.lengths > 0]),
        map_chart=text_map and charts.map_chart(result, text_map),
        map_legend=text_map and charts.map_legend(result, text_map),
        tree_chart=tree and charts.tree_chart(result, tree),
        distance=tree and _DISTANCES[tree.distance],
        with_words=_WITH_WORDS,
        **_style(result),
    )


def _finding(result: Exploration) -> list[str]:
    texts, words = counted(len(result.lengths), "text"), counted(int(result.lengths.sum()), "word")
    size = f"The corpus has {texts} and {words}"
    tree, classes = result.tree, result.classes
    if len(classes) < 2:
        labels = f"one label, {short(classes[0])}" if classes else "no labels"
        finding = [f"{size}, with {labels}."]
        if tree:
            finding.append(_extremes(tree))
        return [*finding, "Comparing authors or other classes takes two labels or more."]
    finding = [_headline(result), f"{size}, in {counted(len(classes), 'class')}."]
    if len(classes) > COMPARED:
        finding[1] += f" The map and the style measures compare the {COMPARED} largest."
    if result.map and result.map.agreement and not (tree and tree.leaves.kind == "text"):
        finding[1] += _neighbours("text", result.map.agreement)
    if tree and tree.agreement:
        finding[1] += _neighbours(tree.leaves.kind, tree.agreement)
    telling = np.flatnonzero(result.style.significant[:3])
    if len(telling):
        names = [measure_name(result.style.names[at]) for at in telling]
        names = [name[0].lower() + name[1:] for name in names]
        finding.append(f"In style, the classes differ most in: {'; '.join(names)}.")
    if tree and (tree.leaves.classes < 0).any() and (tree.leaves.classes >= 0).any():
        finding.append(_unlabelled(result, tree))
    return finding


def _headline(result: Exploration) -> str:
    classes = result.classes
    fit = len(classes) <= 5 and len("".join(classes)) <= 45
    who = series(list(map(short, classes))) if fit else f"The {counted(len(classes), 'class')}"
    found = [each.agreement for each in (result.map, result.tree) if each and each.agreement]
    # The share of the way from chance to perfect, where luck does not explain it.
    gains = [
        (each.hits / each.count - each.chance) / (1 - each.chance)
        for each in found
        if bdtrc(each.hits - 1, each.count, each.chance)
        < 0.001  # Strict: neighbours come in pairs.
    ]
    if not gains:
        if all(each.count < _FEW for each in found):
            return f"{who} have too few works here to tell whether they differ."
        return f"{who} show no clear difference in their use of common words."
    degree = "clearly" if max(gains) > 0.7 else "in part" if max(gains) > 0.2 else "slightly"
    return f"{who} differ {degree} in their use of common words."


def _neighbours(kind: str, agreement: Agreement) -> str:
    other = "text from another work" if kind == "text" else f"other {kind}"
    units = counted(agreement.count, f"labelled {kind}") + (" of texts" if kind == "batch" else "")
    return (
        f" For {agreement.hits:,} of {units} ({percent(agreement.hits / agreement.count)}), the "
        f"nearest {other} is of the same class; chance would give {percent(agreement.chance)}."
    )


def _extremes(tree: Tree) -> str:
    names, distances = list(map(short, text_names(tree.leaves.names, None))), tree.distances
    apart = distances + np.diag(np.full(len(names), np.inf))
    first, second = divmod(int(apart.argmin()), len(names))
    return (
        f"Of the {counted(len(names), tree.leaves.kind)} compared, {names[first]} and "
        f"{names[second]} use common words most alike, and "
        f"{names[apart.min(axis=1).argmax()]} is farthest from any other."
    )


def _unlabelled(result: Exploration, tree: Tree) -> str:
    classes = tree.leaves.classes
    nearest = classes[classes >= 0][tree.distances[classes < 0][:, classes >= 0].argmin(axis=1)]
    tally = [
        f"{short(result.classes[at])} for {n}" for at, n in Counter(nearest.tolist()).most_common()
    ]
    kind = "text" if tree.leaves.kind == "text" else "work"
    return (
        f"The tree has {counted(len(nearest), kind)} with no label. The nearest labelled neighbour "
        f"is by {series(tally)}. That is a hint only: textfeat classify tests it."
    )


def _cautions(result: Exploration) -> list[str]:
    labelled = result.class_of >= 0
    sizes = np.bincount(result.class_of[labelled])
    cautions = []
    if empty := int((result.lengths == 0).sum()):
        cautions.append(f"Left out of the figures for having no words: {counted(empty, 'text')}.")
    if result.duplicates:
        cautions.append(
            f"Duplicates or near-duplicates of other texts: {result.duplicates:,}. "
            "A text lies next to its copy, which makes its class look more distinct than it is."
        )
    if len(sizes) > 1:
        if lone := [row["name"] for row in _classes(result, None) if row["works"] == 1]:
            cautions.append(
                f"There is only one work of {series(lone)}. With one work, a writer's habits "
                "cannot be told from the work's subject."
            )
        if sizes[0] >= 5 * sizes[-1]:
            cautions.append(
                f"The classes are uneven: {result.classes[0]} has {counted(int(sizes[0]), 'text')} "
                f"and {result.classes[-1]} has {sizes[-1]:,}."
            )
    if np.median(result.lengths) < _SHORT and result.map:
        cautions.append(
            f"Most texts have fewer than {_SHORT} words. Word rates vary much by chance in so "
            "short a text, so the map may blur differences that a model can still find."
        )
    return cautions


def _classes(result: Exploration, most: int | None = _LISTED) -> list[dict[str, Any]]:
    order = np.argsort(result.class_of, kind="stable")
    unlabelled, *rows = np.split(order, np.cumsum(np.bincount(result.class_of + 1))[:-1])
    named = list(zip(result.classes, rows, strict=True))[:most]
    if most and named and len(unlabelled):
        named.append(("(no label)", unlabelled))
    return [
        {
            "name": name,
            "texts": len(own),
            "works": len(np.unique(result.works[own])),
            "words": int(result.lengths[own].sum()),
            "median": round(np.median(result.lengths[own])),
        }
        for name, own in named
    ]


def _style(result: Exploration) -> dict[str, Any]:
    style, names = result.style, result.classes[:_PLOTTED]
    classes = result.class_of[style.rows]
    plotted = np.where(classes < 0, len(names), np.where(classes < len(names), classes, -1))
    rest = ["(no label)" if names else "all texts"] * bool((classes < 0).any())
    measures = list(map(measure_name, style.names))
    boxes = None
    if measures:
        boxes = charts.box_plots(measures[:_PANELS], style.values, plotted, names, rest)
    cells = [["" if np.isnan(r) else f"{r:z.2f}" for r in row] for row in style.correlations]
    return {
        "measures": measures,
        "box_plots": boxes,
        "plotted": len(names),
        "correlations": cells if len(style.rows) >= _CORRELATED and len(cells) > 1 else [],
        "shades": np.nan_to_num(style.correlations).tolist(),
    }
