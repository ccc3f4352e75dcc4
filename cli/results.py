"""Scores and predictions as tables."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from textfeat.cli.terminal import say, say_table

if TYPE_CHECKING:
    from textfeat.evaluation.testing import Evaluation
    from textfeat.models.model import Model, Predictions

Table = dict[str, Any]
Explained = tuple["Model", Sequence[str]] | None

_REMARKS = ("agreement", "dissent", "evidence", "note")
_MOST_ROWS = 50
_JSON_ITEMS = 1000  # spelled at once
_WIDEST_CONFUSION = 12


def prediction_table(ids: Sequence[str], predictions: "Predictions", explained: Explained) -> Table:
    [table] = prediction_tables([(ids, predictions, explained)])
    return table


def prediction_tables(
    batches: Iterable[tuple[Sequence[str], "Predictions", Explained]],
) -> Iterator[Table]:
    """A table for each batch, and then the warnings for them all."""
    texts = blank = strange = 0
    for ids, predictions, explained in batches:
        texts += len(ids)
        blank += sum(map(bool, predictions.notes))
        strange += int(predictions.fits_none.sum())
        yield _explained(predictions.table(ids), predictions, explained)
    if blank:
        logging.getLogger("textfeat").warning(
            f"{blank:,} of {texts:,} texts get no prediction. Each one's note says why."
        )
    if strange:
        logging.getLogger("textfeat").warning(
            f"{strange:,} of {texts:,} texts fit none of the known authors, as their notes say. "
            "Their predictions only name the nearest; `textfeat verify` tests an author."
        )


def _explained(table: Table, predictions: "Predictions", explained: Explained) -> Table:
    if explained:
        from textfeat.models.explain import explain

        explanations = explain(*explained, predictions=predictions)
        table["runner_up"] = [each.runner_up if each else "" for each in explanations]
        table["evidence"] = [str(each or "") for each in explanations]
    return table


def as_records(table: Table) -> list[dict[str, Any]]:
    columns = [cells.tolist() if hasattr(cells, "tolist") else cells for cells in table.values()]
    # JSON has no NaN, the one value that differs from itself.
    columns = [[cell if cell == cell else None for cell in cells] for cells in columns]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


@contextmanager
def json_list() -> Iterator[Callable[[list[Any]], None]]:
    """Gives a function that prints items as they come. Together they are one JSON list."""
    from textfeat.store.atomic import writing
    from textfeat.store.tables import json_text

    started = False

    def write(text: str) -> None:
        with writing(None):
            print(text, end="", flush=True)

    def extend(items: list[Any]) -> None:
        nonlocal started
        for start in range(0, len(items), _JSON_ITEMS):
            write((", " if started else "[") + json_text(items[start : start + _JSON_ITEMS])[1:-1])
            started = True

    yield extend
    write("]\n" if started else "[]\n")


def as_table(records: Sequence[dict[str, Any]]) -> Table:
    return {name: [record[name] for record in records] for name in records[0]}


def say_predictions(records: Sequence[dict[str, Any]], works: Sequence[str] = ()) -> None:
    works = [*works, *[""] * _MOST_ROWS]
    rows = list(map(_shown, records[:_MOST_ROWS], works))
    header = [
        name
        for name in rows[0]
        if name == "Prediction" or any(row[name] not in ("", None) for row in rows)
    ]
    say_table(header, [[row[name] for name in header] for row in rows])
    if "Agreement" in header:
        say("", "Agreement: the share of the distances and word counts that give this verdict.")
    if len(records) > _MOST_ROWS:
        say(f"… and {len(records) - _MOST_ROWS:,} more. Write them all with -o FILE.")


def _shown(record: dict[str, Any], work: str) -> dict[str, Any]:
    winner, second = record["prediction"], record.get("runner_up")
    return {
        "Text": record["id"],
        "Work": work if record["id"].isdecimal() else "",  # A row's number says little.
        "Prediction": winner,
        "Probability": record.get(f"p_{winner}"),
        "Distance": record.get(f"d_{winner}"),
        "Runner-up": second,
        "Its distance": record.get(f"d_{second}"),
        **{name.capitalize(): record.get(name) for name in _REMARKS},
    }


def say_scores(evaluation: "Evaluation") -> None:
    scores = evaluation.scores
    low, high = scores.accuracy_interval
    say(f"Scores: {evaluation.method}, {scores.texts:,} texts", "")
    rows = [
        ["Accuracy", scores.accuracy, f"95% interval {low:.3f} to {high:.3f}"],
        ["Majority baseline", scores.majority_baseline, ""],
        ["Macro-F1", scores.macro_f1, ""],
        ["Log loss", scores.log_loss, ""],
        [
            "Calibration error",
            scores.calibration_error,
            f"mean confidence {scores.mean_confidence:.3f}",
        ],
    ]
    if scores.unpredicted:
        rows.append(["No prediction", scores.unpredicted, "counted as errors"])
    say_table(None, rows)
    say("")
    per_class = [
        [name, *vars(own).values()] if own.texts else [name, None, None, None, 0]
        for name, own in scores.per_class.items()
    ]
    say_table(["Class", "Precision", "Recall", "F1", "Texts"], per_class[:_MOST_ROWS])
    if len(per_class) > _MOST_ROWS:
        say(f"… and {len(per_class) - _MOST_ROWS:,} more classes, which --json lists.")
    say("")
    _say_confusion(scores.classes, scores.confusion)
    if scores.accuracy <= scores.majority_baseline < 1:
        say(
            "",
            "The model does no better than always naming the commonest class. Do not rely on it.",
        )
    for note in evaluation.notes:
        say("", note)


def _say_confusion(classes: list[str], confusion: list[list[int]]) -> None:
    rows = list(zip(classes, confusion, strict=True))
    if len(classes) <= _WIDEST_CONFUSION:
        say_table(["True ↓  predicted →", *classes], [[name, *counts] for name, counts in rows])
        return
    errors = [
        (truth, taken, count)
        for truth, counts in rows
        for taken, count in zip(classes, counts, strict=True)
        if count and taken != truth
    ]
    say_table(["Most confused", "Taken for", "Texts"], sorted(errors, key=lambda e: -e[2])[:10])
