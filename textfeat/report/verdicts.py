"""What a model says of questioned texts, as the classify and predict pages both show it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.models.explain import explain
from textfeat.models.model import Model, Predictions
from textfeat.report.highlight import excerpt, marked
from textfeat.report.wording import counted, probability, series, short

_LISTED, _EXPLAINED = 200, 20  # texts
_RIVALS = 5
_CLOSE = 2  # a winner less than so many times as likely as the runner-up


@dataclass(frozen=True)
class Candidate:
    name: str
    probability: float
    distance: float | None  # Delta's


@dataclass(frozen=True)
class Verdict:
    name: str
    winner: str  # "" where the text gives no evidence
    note: str  # why not or, beside a winner, that the text fits none of the classes
    candidates: list[Candidate]  # the likeliest first
    agreement: float | None  # the share of Delta's settings that name the winner
    dissent: str

    @property
    def is_sound(self) -> bool:
        return bool(self.winner) and not self.note

    @property
    def fits_none(self) -> bool:
        return bool(self.winner and self.note)

    @property
    def is_fragile(self) -> bool:
        return self.is_sound and self.agreement is not None and self.agreement <= 0.5

    @property
    def is_close(self) -> bool:
        first, second = self.candidates[:2]
        return self.is_sound and first.probability < _CLOSE * second.probability


def verdicts_of(names: Sequence[str], predictions: Predictions) -> list[Verdict]:
    table: dict[str, Any] = dict(predictions.table(names))
    classes = predictions.classes

    def cell(column: str, row: int) -> Any:
        return table[column][row] if column in table else None

    def verdict(row: int) -> Verdict:
        own = predictions.probabilities[row]
        # Far candidates' probabilities can be equal to the last digit, and their distances never.
        ranks = predictions.comparison.distances[row] if predictions.comparison else -own
        candidates = [
            Candidate(classes[at], float(own[at]), cell(f"d_{classes[at]}", row))
            for at in np.argsort(ranks, kind="stable")[: _RIVALS if row < _LISTED else 2]
        ]
        winner, note = table["prediction"][row], table["note"][row]
        details = cell("agreement", row), cell("dissent", row) or ""
        return Verdict(names[row], winner, note, candidates, *details)

    return list(map(verdict, range(len(names))))


def headline(verdicts: Sequence[Verdict], noun: str) -> str:
    sound = [each for each in verdicts if each.is_sound]
    tally = Counter(short(each.winner) for each in sound).most_common()
    total = counted(len(verdicts), noun)
    subject = short(verdicts[0].name)
    if not sound:
        if all(each.winner for each in verdicts):
            subject = f"{subject} fits" if len(verdicts) == 1 else f"The {total} fit"
            return f"{subject} none of the known authors."
        subject = f"{subject} cannot" if len(verdicts) == 1 else f"None of the {total} can"
        return f"{subject} be attributed."
    verb = "narrowly attributed" if all(each.is_close for each in sound) else "attributed"
    (first, most), *rest = tally
    if len(verdicts) == 1:
        return f"{subject} is {verb} to {first}."
    if most == len(verdicts):
        return f"{f'Both {noun}s' if most == 2 else f'All {total}'} are {verb} to {first}."
    if len(sound) == len(verdicts) <= 3:
        others = [f"{short(each.name)} to {short(each.winner)}" for each in sound[1:]]
        return series([f"{subject} is {verb} to {short(sound[0].winner)}", *others]) + "."
    parts = [f"{most:,} {'is' if most == 1 else 'are'} {verb} to {first}"]
    parts += [f"{count:,} to {name}" for name, count in rest[: 3 if len(rest) <= 3 else 2]]
    if len(rest) > 3:
        parts.append(f"{sum(count for _, count in rest[2:]):,} to {len(rest) - 2:,} others")
    strange = sum(each.fits_none for each in verdicts)
    unfit = f"{strange:,} {'fits' if strange == 1 else 'fit'} none of the known authors; "
    return f"Of {total}, {unfit if strange else ''}{series(parts)}."


def certainty(verdicts: Sequence[Verdict]) -> str:
    """How sure the model is, and the texts on which it is not."""
    sentences = []
    if sure := [each.candidates[0].probability for each in verdicts if each.is_sound]:
        low, high = probability(min(sure)), probability(max(sure))
        spread = f"a probability of {low}" if low == high else f"probabilities from {low} to {high}"
        sentences.append(
            f"The model gives {'this verdict' if len(sure) == 1 else 'these verdicts'} {spread}."
        )
    doubts = {
        "A close call with the runner-up": [each for each in verdicts if each.is_close],
        "Named by no more than half of Delta's settings": [
            each for each in verdicts if each.is_fragile
        ],
        "Unlike all the known authors, and perhaps by someone else": [
            each for each in verdicts if each.fits_none
        ],
        "No evidence to go on": [each for each in verdicts if not each.winner],
    }
    for doubt, own in doubts.items():
        if own:
            sentences.append(f"{doubt}: {series([short(each.name) for each in own], 4)}.")
    return " ".join(sentences)


def closed_choice(classes: Sequence[str]) -> str:
    names = series(list(map(short, classes))) if len(classes) <= 6 else ""
    return (
        f"The model chooses only {'between' if len(classes) == 2 else 'among'} "
        f"{names or f'its {len(classes):,} classes'}: "
        "a text by anyone else still goes to the nearest of them, often with a high probability. "
        "The command textfeat verify tests whether it is by any of them."
    )


def verdict_values(
    verdicts: list[Verdict], model: Model, texts: Sequence[str] | None
) -> dict[str, Any]:
    """What verdicts.html shows. A feature file has no `texts`."""
    tally = Counter(each.winner for each in verdicts if each.is_sound)
    texts = texts[:_EXPLAINED] if texts else []
    readings = []
    for text, explanation in zip(texts, explain(model, texts) if texts else [], strict=True):
        evidence = explanation.evidence if explanation else []
        phrases = [phrase for phrase, _ in evidence]
        shown, whole = excerpt(text, phrases)
        readings.append({"evidence": evidence, "runs": marked(shown, phrases), "whole": whole})
    return {
        "verdicts": verdicts[:_LISTED],
        "verdict_count": len(verdicts),
        "tally": tally.most_common(_LISTED) if len(verdicts) > _EXPLAINED else [],
        "readings": readings,
        "reads_columns": bool(model.columns),
    }
