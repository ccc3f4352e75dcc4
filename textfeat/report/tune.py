"""The page on a search: what won, what mattered, and whether more texts would help."""

from typing import Any

from textfeat.report import tuning_charts as charts
from textfeat.report.figures import COLOURS, colour
from textfeat.report.page import Page
from textfeat.report.wording import counted, percent, source_name
from textfeat.tuning.axes import described
from textfeat.tuning.curves import curve_folds, learning_curve, validation_curve
from textfeat.tuning.importance import importances, varied
from textfeat.tuning.maps import reduced_maps
from textfeat.tuning.table import TITLES, ranking_table
from textfeat.tuning.tune import Tuning

_MOST_ROWS, _MOST_LINES, _MOST_CURVES = 100, 300, 4


def tune_page(result: Tuning) -> Page:
    """The curves train the winner again, with fewer texts and with other values."""
    header, rows = ranking_table(result.ranking, result.metric)
    maps = reduced_maps(result.bench, result.best)
    classes = result.bench.classes
    names = classes[: len(COLOURS)] + ["Others"] * (len(classes) > len(COLOURS))
    return Page.of(
        "tune.html",
        f"Search on {source_name(result.searched.rows.name, result.sources)}",
        _finding(result),
        result.sources,
        result=result,
        header=header,
        rows=rows[:_MOST_ROWS],
        total=len(rows),
        maps=maps,
        legend=[(colour(at), "●", name) for at, name in enumerate(names)],
        variance=maps and charts.variance_chart(maps.explained),
        tsne=maps and maps.places and charts.maps_chart(maps),
        **_search_figures(result),
    )


def _finding(result: Tuning) -> list[str]:
    metric, (best, *others), scores = result.metric, result.ranking, result.scores
    close = sum(
        trial.state == "complete" and trial.loss(metric) - best.loss(metric) <= best.spread(metric)
        for trial in others
    )
    lead = f"{TITLES[metric]} in the search was {best.score(metric):.3f}. " + (
        f"About as good, within its spread over the folds: {counted(close, 'other setting')}."
        if close
        else "No other setting comes within its spread over the folds."
    )
    unseen = scores and (
        f"On {counted(scores.texts, 'text')} that the search never saw, it was right for "
        f"{percent(scores.accuracy)}, with macro-F1 {scores.macro_f1:.3f} and log loss "
        f"{scores.log_loss:.3f}. Always naming the commonest class would give "
        f"{percent(scores.majority_baseline)}."
    )
    headline = f"The best of {counted(len(result.history), 'trial')} is {described(result.best)}."
    return [headline, unseen or "It was not tested on texts that the search never saw.", lead]


def _search_figures(result: Tuning) -> dict[str, Any]:
    bench, best, metric = result.bench, result.best, result.metric
    ran = [trial for trial in result.history if not trial.error]
    complete = [trial for trial in result.ranking if trial.state == "complete"][:_MOST_LINES]
    shares = importances(ran, metric, bench.seed)
    names = [name for name in shares or varied(ran) if name in bench.space.axes(best["model"])]
    curves = [validation_curve(bench, best, name, metric) for name in names[:_MOST_CURVES]]
    return {
        "curve_folds": len(curve_folds(bench)),
        "learning": charts.learning_chart(learning_curve(bench, best, metric), metric),
        "validation": curves and charts.validation_chart(curves, metric),
        "history": charts.history_chart(ran, metric),
        "parallel": varied(complete) and charts.parallel_chart(complete, metric),
        "importance": shares and charts.importance_chart(shares),
    }
