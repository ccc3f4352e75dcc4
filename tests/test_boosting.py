"""--model lightgbm, against LightGBM's own predictions."""

import sys

import numpy as np
import pandas as pd
import pytest

from textfeat import UsageError, classify, read_corpus, save, vectorize
from textfeat.engine.threads import running

lightgbm = pytest.importorskip("lightgbm")


def table(rows, classes, seed):
    """The label follows the shop's number, in no order that a threshold could use."""
    generator = np.random.default_rng(seed)
    shops = generator.integers(10, 22, rows)
    labels = np.where(generator.random(rows) < 0.8, shops, generator.integers(60, size=rows))
    texts = [" ".join(generator.choice(list("abcdefghijkl"), 14)) for _ in shops]
    columns = {"shop": shops, "x": generator.normal(labels % classes), "label": labels % classes}
    return pd.DataFrame({"text": texts, **columns})


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_lightgbms_own(classes):
    old, new = table(400, classes, 0), table(100, classes, 1)
    new.loc[0, "shop"] = 22  # which training lacks
    params = {"n_estimators": 20, "num_leaves": 6, "learning_rate": 0.2, "colsample_bytree": 1}
    corpus = read_corpus(old, columns=["x:raw", "shop:category"])
    with running(1):
        all_rounds = params | {"early_stopping_rounds": 0}
        model = classify(corpus, model="lightgbm", params=all_rounds, evaluate=False).model

    fitted = vectorize(read_corpus(old))

    def matrix(frame):
        words = vectorize(read_corpus(frame), like=fitted).matrix.toarray()
        return np.column_stack([words, frame.x, frame.shop - 10])

    reference = lightgbm.LGBMClassifier(**params, min_data_per_group=20, verbosity=-1, n_jobs=1)
    reference.fit(matrix(old), old.label, categorical_feature=[13])
    np.testing.assert_allclose(model.predict_proba(new), reference.predict_proba(matrix(new)))


def test_early_stopping_keeps_it_from_learning_noise():
    frame = table(300, 2, 0)

    def loss(**params):
        with running(1):
            result = classify(read_corpus(frame), model="lightgbm", params=params, holdout=0.3)
        return result.scores.log_loss

    assert loss() < 0.75 < loss(early_stopping_rounds=0, n_estimators=300)


def test_the_same_bytes_with_any_number_of_threads(tmp_path):
    corpus = read_corpus(table(200, 3, 0), columns=["x", "shop:category"])
    params = {"n_estimators": 5, "subsample": 0.7, "class_weight": "balanced"}
    for jobs in 1, 2:
        with running(jobs):
            model = classify(corpus, model="lightgbm", params=params, evaluate=False).model
        save(model, tmp_path / f"{jobs}.model")
    assert (tmp_path / "1.model").read_bytes() == (tmp_path / "2.model").read_bytes()


def test_one_text_a_class():
    corpus = read_corpus([{"text": "a b", "label": "x"}, {"text": "c d", "label": "y"}])
    assert len(classify(corpus, model="lightgbm").model.predict(["a"])) == 1


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"num_leafs": 5}, "Did you mean num_leaves"),
        ({"num_leaves": 2.5}, "whole number from 2"),
        ({"class_weight": "balance"}, "Did you mean balanced"),
    ],
)
def test_wrong_parameters(params, words):
    with pytest.raises(UsageError, match=words):
        classify(read_corpus(table(9, 2, 0)), model="lightgbm", params=params)


def test_a_missing_extra_prints_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(UsageError, match="pip install lightgbm"):
        classify(read_corpus(table(9, 2, 0)), model="lightgbm")
