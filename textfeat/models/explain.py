"""Why a model chose a class: what it would lose without each word or phrase."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from textfeat.corpus.passages import cut_passages
from textfeat.engine.ragged import string_offsets
from textfeat.engine.spelling import has_words
from textfeat.engine.threads import batches
from textfeat.engine.tokenizer import Tokenizer
from textfeat.errors import require_type
from textfeat.features.texts import as_texts
from textfeat.languages.chinese import HAN
from textfeat.models.model import Model, Predictions

_SHORTLIST = 24
_PASSAGE, _MOST_PASSAGES = 2500, 8  # a book is explained from an even sample
_BATCH = 2**18  # characters
_IS_HAN = re.compile(f"[{HAN}]")
_SPELLINGS = {"е": "[её]", "'": "['’]", " ": r"\s+"}


@dataclass(frozen=True)
class Explanation:
    winner: str
    runner_up: str
    # Each phrase, with how far the winner's log odds against the runner-up fall without it.
    evidence: list[tuple[str, float]]

    def __str__(self) -> str:
        return "; ".join(f"{phrase} ({effect:+.2f})" for phrase, effect in self.evidence)


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """Finds a phrase of an explanation in the text as it was written."""
    letters = "".join(_SPELLINGS.get(letter) or re.escape(letter) for letter in phrase)
    # Not `\w` less Han: a class that wide takes a hundred times as long to compile.
    inside = "[0-9A-Za-zÀ-ÖØ-öø-ɏЀ-џ]"
    start = "" if _IS_HAN.match(phrase[0]) else rf"(?<!{inside})(?<!{inside}['’])"
    end = "" if _IS_HAN.match(phrase[-1]) else rf"(?!['’]?{inside})"
    return re.compile(f"{start}(?i:{letters}){end}")


def explain(
    model: Model, texts: Sequence[str], top: int = 8, predictions: Predictions | None = None
) -> list[Explanation | None]:
    """For each text, the words and two-word phrases that count most. None without a prediction.

    `predictions` are the model's for these texts and any after them, if the caller has them.
    """
    texts = as_texts(texts)
    require_type(model, (Model,), "an AuthorClassifier has an explain method of its own")
    if predictions is None or predictions.logits is None:
        return explain(model, texts, top, model.predictions(texts))
    rows = np.flatnonzero(predictions.indices[: len(texts)] >= 0)
    # By log odds: far behind a sure winner, the probabilities are all alike.
    rivals = np.argsort(-predictions.logits[rows], axis=1, kind="stable")[:, :2].tolist()
    samples = [_sample(texts[row]) for row in rows]
    explanations: list[Explanation | None] = [None] * len(texts)
    for batch in batches(string_offsets(samples), _BATCH):
        shortlists = _shortlists(model, samples[batch], rivals[batch])
        variants = [
            [text, *(phrase_pattern(phrase).sub("", text) for phrase in phrases)]
            for text, phrases in zip(samples[batch], shortlists, strict=True)
        ]
        logits = model.logits([text for own in variants for text in own])[0]
        by_text = np.split(logits, string_offsets(variants)[1:-1])
        for row, (winner, second), phrases, own in zip(
            rows[batch], rivals[batch], shortlists, by_text, strict=False
        ):
            margins = own[:, winner] - own[:, second]
            effects = dict(zip(phrases, (margins[0] - margins[1:]).tolist(), strict=True))
            explanations[row] = Explanation(
                model.classes[winner], model.classes[second], _strongest(effects, top)
            )
    return explanations


def _sample(text: str) -> str:
    passages = cut_passages([text], _PASSAGE).texts
    return "".join(passages[:: -(-len(passages) // _MOST_PASSAGES)])


def _shortlists(model: Model, texts: list[str], rivals: list[list[int]]) -> list[list[str]]:
    """Removing every phrase would take quadratic time, so each is first scored on its own."""
    settings = model.counters[0].settings.tokens
    settings = replace(settings, lemma=False, stem=False, stop_words=None, simplify=False)
    tokens = Tokenizer(texts, replace(settings, punctuation=settings.knows_chinese)).words()
    counts = [Counter(_phrases(own)) for own in tokens.lists()]
    places = {phrase: at for at, phrase in enumerate({p: None for own in counts for p in own})}
    logits = model.logits(["", *places])[0]
    alone = logits[1:] - logits[0]
    shortlists = []
    for own, (winner, second) in zip(counts, rivals, strict=True):
        rows = [places[phrase] for phrase in own]
        promise = (alone[rows, winner] - alone[rows, second]) * np.sqrt(list(own.values()))
        phrases = list(own)
        shortlists.append([phrases[at] for at in np.argsort(-promise, kind="stable")[:_SHORTLIST]])
    return shortlists


def _phrases(tokens: list[str]) -> list[str]:
    words = [token if has_words(token) else "" for token in tokens]
    pairs = [
        first + ("" if _IS_HAN.match(first[-1]) and _IS_HAN.match(second) else " ") + second
        for first, second in pairwise(words)
        if first and second
    ]
    return [*filter(None, words), *pairs]


def _strongest(effects: dict[str, float], top: int) -> list[tuple[str, float]]:
    """A phrase and a word in it are the same evidence, so only the stronger is kept."""
    chosen: list[tuple[str, float]] = []
    for phrase, effect in sorted(effects.items(), key=lambda item: (-item[1], len(item[0]))):
        pairs = (sorted([phrase, other], key=len) for other, _ in chosen)
        if effect > 1e-6 and not any(phrase_pattern(part).search(whole) for part, whole in pairs):
            chosen.append((phrase, effect))
        if len(chosen) == top:
            break
    return chosen
