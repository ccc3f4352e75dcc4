"""The models on offer: what each counts, and which learners it fits."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from textfeat.corpus.passages import text_length
from textfeat.engine.ngrams import Ngrams
from textfeat.errors import UsageError, unknown_name
from textfeat.features.counted import Counter
from textfeat.features.fitting import Form
from textfeat.features.options import make_settings
from textfeat.models.boosting import boosted_trees, library
from textfeat.models.boosting_params import boosting_params
from textfeat.models.emphasis import habitual, telling
from textfeat.models.language_model import language_model
from textfeat.models.linear import Linear
from textfeat.models.logistic import logistic_regression
from textfeat.models.members import Learner, Scorer
from textfeat.models.naive_bayes import naive_bayes
from textfeat.models.neighbours import Neighbours
from textfeat.models.rows import TrainingRows
from textfeat.models.svm import svm
from textfeat.models.table_members import table_learners
from textfeat.settings import FEATURE_OPTIONS, MODELS, SHAPE_OPTIONS, Settings, as_number
from textfeat.steps import parse_columns

_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 300, 2500  # characters
_COMMON_FEATURES = 8000


@dataclass(frozen=True)
class Recipe:
    name: str
    sources: tuple[Settings, ...]  # what is counted
    learners: tuple[Learner, ...]
    blends: bool = False  # or else the best learner is chosen
    calibrates: bool = True  # or else the learners' scores are log probabilities already
    passage_length: int | None = None


@dataclass(frozen=True)
class _Single:
    fit: Callable[[TrainingRows, float], Scorer]
    parameter: str
    grid: tuple[float, ...]  # the first is used where there is too little data to choose
    scale: float | None = None  # roughly, from scores to log odds
    form: Form = "scaled"


_SINGLES = {
    "lr": _Single(logistic_regression, "C", (10, 0.1, 1, 100, 1000)),
    "nb": _Single(naive_bayes, "alpha", (0.1, 0.001, 0.003, 0.01, 0.03, 0.3, 1), form="positive"),
    "svm": _Single(svm, "C", (1, 0.01, 0.1, 10), scale=3),
    "knn": _Single(Neighbours.fit, "k", (5, 1, 15, 45), scale=4),
}


def recipe_for_texts(
    name: str,
    params: Mapping[str, Any],
    options: Mapping[str, Any],
    texts: Sequence[str],
    works: bool,
) -> Recipe:
    """`options` are the token and feature options given. `works`: rows come in known works."""
    checked_values(name, params)
    if name != "auto":
        folds_marks = options.get("tokenizer") != "sklearn"  # which promises scikit-learn's matrix
        return _single(name, params, make_settings(**{"fold_marks": folds_marks, **options}))
    options = dict(options)
    columns = parse_columns(options.pop("columns", None))
    own_features = {name: options[name] for name in FEATURE_OPTIONS if name in options}
    token_options = {name: value for name, value in options.items() if name not in own_features}
    given = make_settings(**{"fold_marks": True, **token_options}).tokens
    lengths = [text_length(text) for text in texts]
    # A Han character tells as much as a few letters, so shorter n-grams do.
    order = 4 if sum(lengths) > 2 * sum(map(len, texts)) else 6
    tokens = replace(given, punctuation=given.knows_chinese)
    ngrams = Settings(tokens, ngram=(1, 3), char_ngram=(1, order))
    sources = [replace(ngrams, char_keep_case=True, mark_ends=True)]
    length = int(np.clip(np.percentile(lengths, 90), _SHORTEST_PASSAGE, _LONGEST_PASSAGE))
    learners = [_bayes(Settings(ngram=(1, 2))), *_language_models(sources[0].orders)]
    if own_features:
        own = Settings.of(**{"weight": "sublinear", **own_features})
        sources.append(replace(own, tokens=given if own.ngram else given.for_characters()))
        learners.append(_own_svm(sources[1], 1))
    else:
        works = works or bool(np.median(lengths) >= 2 * length)
        rich = Settings(ngram=(1, 2), char_ngram=(1, order - 1))
        common = Settings(ngram=(1, 2), char_ngram=(1, order - 2))
        learners += _svms(rich, common, len(texts), works)
    learners += table_learners(columns)
    return Recipe(name, tuple(sources), tuple(learners), blends=True, passage_length=length)


def recipe_for_counts(
    name: str,
    params: Mapping[str, Any],
    counter: Counter,
    texts: int,
    works: bool,
    options: Mapping[str, Any],
) -> Recipe:
    """For the counts in a feature file, whose frequency limits have been applied.

    `options` may replace the steps that follow weighting, which are fitted anew in any case.
    """
    checked_values(name, params)
    stored = counter.settings
    view = replace(stored, min_df=1, max_df=1.0, min_count=1, max_features=None, hash=None)
    view = Settings.of(**view.options() | dict(options))
    if name != "auto":
        return _single(name, params, view)
    if not stored.orders:
        return replace(_single("svm", {"C": 1}, view), name=name)
    columns, view = view.columns, replace(view, columns=())
    plain = replace(view, **dict.fromkeys(SHAPE_OPTIONS))  # type: ignore[arg-type]
    svms = [_own_svm(view, 0)] if view.shapes else _svms(view, view, texts, works)
    whole = {
        unit: orders
        for unit, orders in stored.orders.items()
        if orders[0] == 1 < orders[1] and isinstance(counter.vocabularies[unit], Ngrams)
    }
    whole = {} if stored.limits or stored.char_within_words else whole
    learners = (_bayes(plain), *_language_models(whole), *svms, *table_learners(columns))
    logging.getLogger(__name__).warning(
        f"Blending what the feature file allows: {', '.join(each.name for each in learners)}. "
        "The strongest model needs the text: give classify the corpus itself."
    )
    return Recipe(name, (stored,), learners, blends=True)


def checked_values(name: str, params: Mapping[str, Any]) -> tuple[float, ...]:
    """The values to try for the model's parameter."""
    if name not in MODELS:
        raise unknown_name("model", name, MODELS)
    if name == "lightgbm":
        library()
        boosting_params(params)
        return ()
    single = _SINGLES.get(name)
    for key, written in params.items():
        if not single:
            raise UsageError(
                f"--param {key}: --model auto has no parameters. Choose a single model."
            )
        if key.lower() != single.parameter.lower():
            raise unknown_name(f"--model {name} parameter", key, [single.parameter])
        value = as_number(written)
        if not 1e-10 <= value <= 1e10 or (name == "knn" and not value.is_integer()):
            kind = "whole number" if name == "knn" else "number"
            raise UsageError(f"--param {key}={written}: give a positive {kind}.")
        return (value,)
    return single.grid if single else ()


def _single(name: str, params: Mapping[str, Any], settings: Settings) -> Recipe:
    if name == "lightgbm":
        fit = partial(boosted_trees, params=boosting_params(params))
        label = " ".join([name, *(f"{key}={value}" for key, value in params.items())])
        return Recipe(
            name, (settings,), (Learner(label, fit, settings, form="native"),), calibrates=False
        )
    single, values = _SINGLES[name], checked_values(name, params)

    def learner(value: float) -> Learner:
        label = f"{name} {single.parameter}={value:g}"
        return Learner(
            label,
            lambda rows: single.fit(rows, value),
            settings,
            single.scale or 1,
            form=single.form,
        )

    return Recipe(name, (settings,), tuple(map(learner, values)), calibrates=bool(single.scale))


def _own_svm(features: Settings, source: int) -> Learner:
    return Learner("SVM", partial(svm, cost=0.5), features, 2.0, source)


def _bayes(features: Settings) -> Learner:
    def fit(rows: TrainingRows) -> Linear:
        return naive_bayes(rows, 0.02).centred(rows.class_totals, 0.0)

    return Learner("naive Bayes", fit, replace(features, weight="sublinear", style=None), 0.05)


def _language_models(blocks: Mapping[str, tuple[int, int]]) -> list[Learner]:
    def fit(rows: TrainingRows) -> Linear:
        # Tokens are not independent evidence, so a text's score grows more slowly than its length.
        return language_model(rows).centred(rows.class_totals, 0.4)

    def learner(unit: str) -> Learner:
        orders = {"ngram" if unit == "word" else "char_ngram": blocks[unit]}
        name = f"{'word' if unit == 'word' else 'character'} language model"
        return Learner(name, fit, Settings.of(weight="count", **orders), 0.15)

    return list(map(learner, blocks))


def _svms(rich: Settings, common: Settings, texts: int, works: bool) -> list[Learner]:
    # A feature of one text says little, and such features are most of all.
    rich = replace(rich, weight="sublinear", min_df=2 if texts >= 500 else 1)
    common = replace(common, weight="binary", norm="l2", max_features=_COMMON_FEATURES)
    rough = partial(svm, tolerance=0.3)  # In a blend, more exactness costs time and gains nothing.
    learners = [
        Learner("common-feature SVM", partial(rough, cost=1.0), common, 0.8),
        Learner("telling-feature SVM", partial(rough, cost=0.3, emphasis=telling), rich, 0.8),
        Learner("habit SVM", partial(rough, cost=0.5, emphasis=habitual), rich, 0.8),
    ]
    return learners if works else learners[:-1]
