"""The page on a trained model: whom it names, and how far to trust it."""

from typing import Any

import numpy as np

from textfeat.engine.tokens import END
from textfeat.evaluation.classify import Classification
from textfeat.evaluation.testing import Evaluation
from textfeat.exploration.reliance import find_reliance
from textfeat.features.reduction import Reduction
from textfeat.features.shaped import ShapedView
from textfeat.report.measures import measure_name
from textfeat.report.page import Page
from textfeat.report.performance import outcomes, performance_values
from textfeat.report.tuning_charts import variance_chart
from textfeat.report.verdicts import (
    Verdict,
    certainty,
    closed_choice,
    headline,
    verdict_values,
    verdicts_of,
)
from textfeat.report.wording import counted, percent, short, source_name, text_names

_WITH_FEATURES = 24  # classes
_NO_SCORE = (
    "The model was not tested on texts with known labels, so nothing here shows how often it is "
    "right, and its probabilities may be far off."
)
_MEANINGS = {  # of a blend's members
    "naive Bayes": "Adds up how much likelier each word is in one class than in the others.",
    "word language model": "Asks how well each class's texts foretell this one, word by word.",
    "character language model": "Asks how well they foretell it, character by character.",
    "common-feature SVM": "Weighs which of the commonest words and letter runs a text has.",
    "telling-feature SVM": "Stresses the words and letter runs that one class uses far more or "
    "less than the rest, which often show its subjects.",
    "habit SVM": "Stresses the words and letter runs that recur from work to work, so that one "
    "book's names and subjects count for little.",
    "SVM": "Weighs the features that the options chose.",
    "column regression": "Weighs the table's other columns, each by itself.",
    "column forest": "Decision trees on the table's other columns, which can combine them.",
}


def classify_page(result: Classification) -> Page:
    evaluation, examples = result.evaluation, result.training.examples
    rows = result.questioned.split()[1]
    values: dict[str, Any] = {"verdicts": []}
    if len(rows):
        verdicts = verdicts_of(text_names(rows.ids, rows.groups), rows.predicted_by(result.model))
        texts = rows.content if isinstance(rows.content, list) else None
        values = verdict_values(verdicts, result.model, texts)
        finding = _attribution(result, verdicts)
    elif evaluation:
        finding = [_accuracy(evaluation), _test(evaluation), *_weakest(evaluation)]
    else:
        trained = f"{counted(result.training.texts, 'text')} in {len(examples.classes):,} classes"
        finding = [f"A model was trained on {trained}.", _NO_SCORE]
    return Page.of(
        "classify.html",
        f"Classification of {source_name(result.questioned.name, result.sources)}",
        finding,
        result.sources,
        evaluation=evaluation,
        members=result.members,
        meanings=_MEANINGS,
        variance=_variance(result),
        examples=examples,
        trained_texts=result.training.texts,
        **values,
        **(performance_values(evaluation) if evaluation else {}),
        **_features(result),
    )


def _attribution(result: Classification, verdicts: list[Verdict]) -> list[str]:
    evaluation, opening = result.evaluation, headline(verdicts, "questioned text")
    sound = [each for each in verdicts if each.is_sound]
    if sound:
        opening = f"{opening[:-1]}{_doubt(evaluation)}."
    trust = f"{_test(evaluation)}{_like_these(evaluation, sound)}" if evaluation else _NO_SCORE
    return [opening, certainty(verdicts), trust, closed_choice(result.model.classes)]


def _doubt(evaluation: Evaluation | None) -> str:
    """What a reader of the headline alone must not miss."""
    if not evaluation:
        return ", but the model is untested"
    scores = evaluation.scores
    if scores.accuracy <= scores.majority_baseline:
        return ", but the test shows it is no better than guessing"
    if scores.accuracy_interval[0] <= scores.majority_baseline:
        return ", but the test does not rule out luck"
    return ""


def _accuracy(evaluation: Evaluation) -> str:
    scores = evaluation.scores
    return (
        f"The model names the right one of {len(evaluation.predictions.classes):,} classes for "
        f"{percent(scores.accuracy)} of the texts{_doubt(evaluation)}."
    )


def _test(evaluation: Evaluation) -> str:
    scores = evaluation.scores
    low, high = map(percent, scores.accuracy_interval)
    likely = f"close to {low}" if low == high else f"between {low} and {high.replace('>99', '100')}"
    record = (
        "On texts with known labels that were kept out of training, it was right for "
        f"{round(scores.accuracy * scores.texts):,} of {scores.texts:,} "
        f"({percent(scores.accuracy)}). Its true rate is likely {likely}; always naming the "
        f"commonest class would give {percent(scores.majority_baseline)}."
    )
    if any(evaluation.overlap.values()):
        record += " Some test texts repeat training texts or share their works, which flatters it."
    return record


def _like_these(evaluation: Evaluation, sound: list[Verdict]) -> str:
    """The record on the tested verdicts that are most like the ones given."""
    if not sound:
        return ""
    right, confidence = outcomes(evaluation)
    winners = {each.winner for each in sound}
    least = min(int(10 * min(each.candidates[0].probability for each in sound)), 9) / 10
    alike = np.array([label in winners for label in evaluation.predictions.labels])
    alike &= confidence >= least
    whom = f"named {short(sound[0].winner)}" if len(winners) == 1 else "named one of these"
    case = f"{whom} with a probability of {least:.0%} or more" if least else whom
    if not alike.any():
        return f" In that test it never {case}, so verdicts like these are untried."
    if alike.all():
        return ""
    return f" When it {case}, it was right for {right[alike].sum():,} of {alike.sum():,}."


def _weakest(evaluation: Evaluation) -> list[str]:
    scores = evaluation.scores
    tested = {name: own for name, own in scores.per_class.items() if own.texts}
    name = min(tested, key=lambda name: (tested[name].recall, -tested[name].texts))
    own, taken = tested[name], scores.confusion[scores.classes.index(name)]
    if own.recall == 1 or len(tested) < 2:
        return []
    errors = {
        other: n for other, n in zip(scores.classes, taken, strict=True) if n and other != name
    }
    rival = max(errors, key=errors.__getitem__, default=None)
    return [
        f"It does worst on {short(name)}, with {round(own.recall * own.texts):,} of "
        f"{counted(own.texts, 'text')} right"
        + (f" and {errors[rival]:,} taken for {short(rival)}." if rival else ".")
    ]


def _variance(result: Classification) -> str | None:
    """The figure of the variance that `--reduce pca` or `svd` keeps."""
    views = (each.view for each in result.model.members if isinstance(each.view, ShapedView))
    for stage in (stage for view in views for stage in view.shaping.stages):
        if isinstance(stage, Reduction) and len(stage.explained):
            return variance_chart(stage.explained)
    return None


def _features(result: Classification) -> dict[str, Any]:
    examples = result.training.examples
    largest = np.argsort(-examples.priors, kind="stable")[:_WITH_FEATURES]
    reliance = find_reliance(result.model, examples, largest.tolist())

    def spelled(unit: str, name: str) -> str:
        if unit == "style":
            return measure_name(name)
        name = name.replace(END, "¶")
        return short(name.replace(" ", "·") if unit == "char" else name)

    features = {
        label: {unit: [spelled(unit, name) for name in own] for unit, own in units.items() if own}
        for label, units in reliance.features.items()
    }
    return {"weighed": reliance.weighed, "features": features}
