"""How a model did on texts with known labels: confusion, calibration and the worst errors."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from textfeat.engine.compiled import Array, Floats
from textfeat.evaluation.examples import numbered
from textfeat.evaluation.leaks import work_numbers
from textfeat.evaluation.scores import Scores, share_interval
from textfeat.evaluation.testing import Evaluation
from textfeat.report.figures import COLOURS, GREY, chart, new_axes
from textfeat.report.wording import short, text_names

_LISTED, _IN_MATRIX = 200, 25  # classes
_PAIRS, _ERRORS, _OPENING = 20, 10, 320
_TEXTS_FOR_TENTHS = 300


def outcomes(evaluation: Evaluation) -> tuple[Array, Floats]:
    """For each text scored, whether the model was right and how sure it was."""
    predictions = evaluation.predictions
    truth = numbered(evaluation.rows.labels, predictions.classes)[1]
    return truth == predictions.indices, predictions.probabilities.max(axis=1)


def performance_values(evaluation: Evaluation) -> dict[str, Any]:
    scores, (right, confidence) = evaluation.scores, outcomes(evaluation)
    tested = [(name, own) for name, own in scores.per_class.items() if own.texts]
    if len(tested) > _IN_MATRIX:
        tested.sort(key=lambda item: item[1].f1)
    works = work_numbers(evaluation.rows.groups, len(right))
    return {
        "per_class": [
            [short(name), own.texts, own.recall, own.precision, own.f1]
            for name, own in tested[:_LISTED]
        ],
        "tested": len(tested),
        "weakest_first": len(tested) > _IN_MATRIX,
        "calibration": _calibration_chart(right, confidence, works),
        "errors": _worst_errors(evaluation, right, confidence),
        "error_count": int((~right).sum()) - scores.unpredicted,
        **_confusion(scores),
    }


def _confusion(scores: Scores) -> dict[str, Any]:
    counts = np.array(scores.confusion)
    shares = counts / np.array([own.texts for own in scores.per_class.values()]).clip(1)[:, None]
    signs = 2 * np.eye(len(counts)) - 1
    if len(counts) <= _IN_MATRIX:
        cells = [[f"{count:,}" if count else "" for count in row] for row in scores.confusion]
        return {"matrix": (cells, (signs * np.sqrt(shares)).tolist()), "pairs": []}
    errors = counts * (signs < 0)
    worst = np.argsort(-errors, axis=None, kind="stable")[: min(_PAIRS, np.count_nonzero(errors))]
    pairs = [
        [short(scores.classes[truth]), short(scores.classes[taken]), int(errors[truth, taken])]
        for truth, taken in zip(*np.unravel_index(worst, errors.shape), strict=True)
    ]
    return {"matrix": None, "pairs": pairs}


def _worst_errors(evaluation: Evaluation, right: Array, confidence: Floats) -> list[dict[str, Any]]:
    rows, taken = evaluation.rows, evaluation.predictions.labels
    wrong = np.flatnonzero(~right & (evaluation.predictions.indices >= 0))
    names = text_names(rows.ids, rows.groups)

    def opening(row: int) -> str:
        text = rows.content[row] if isinstance(rows.content, list) else ""
        words = text[:_OPENING].split()
        if len(text) > _OPENING:  # The last word is cut, unless the script has no spaces.
            words = [*(words[:-1] if len(words) > 20 else words), "…"]
        return " ".join(words)

    return [
        {
            "name": names[row],
            "truth": rows.labels[row],
            "taken": taken[row],
            "probability": confidence[row],
            "opening": opening(row),
        }
        for row in wrong[np.argsort(-confidence[wrong], kind="stable")[:_ERRORS]]
    ]


@chart
def _calibration_chart(right: Array, confidence: Floats, works: Array) -> Figure:
    figure, axes = new_axes(3.7, 5.6)
    count = 10 if len(right) >= _TEXTS_FOR_TENTHS else 5
    bins = np.minimum(confidence * count, count - 1).astype(int)
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
    for index in np.unique(bins):
        own = bins == index
        said, found = confidence[own].mean(), right[own].mean()
        axes.vlines(said, *share_interval(right[own], works[own]), color=COLOURS[0], alpha=0.5)
        axes.plot(said, found, "o", color=COLOURS[0])
        # Above the plot, where no point or interval can be in the way.
        axes.text((index + 0.5) / count, 1.06, f"{own.sum():,}", ha="center", size=8)
    axes.text(-0.03, 1.06, "Texts", ha="right", size=8)
    axes.set(xlim=(0, 1.02), ylim=(-0.02, 1.03), xticks=np.linspace(0, 1, count + 1))
    axes.set(xlabel="How sure the model was", ylabel="How often it was right")
    axes.grid(axis="x")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    return figure
