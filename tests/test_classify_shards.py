"""Training on a folder of shards, in memory and one shard at a time."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from test_sharded import LOW, small_shards, write_rows  # noqa: F401

from textfeat import classify, load, read_corpus, vectorize_files

ROWS = 900


@pytest.fixture(scope="module")
def folder(tmp_path_factory, small_shards):  # noqa: F811
    """Three authors in turn, each with a slight leaning; the last rows have no label."""
    folder, generator = tmp_path_factory.mktemp("shards"), np.random.default_rng(0)
    leanings = generator.dirichlet(np.full(400, 8), 3)
    authors = np.repeat([0, 1, 2, 0, 1, 2], [ROWS // 3] * 3 + [5] * 3)
    rows = [
        (" ".join(f"w{word}" for word in generator.choice(400, 40, p=leanings[author])), label)
        for at, author in enumerate(authors)
        for label in ["abc"[author] if at < ROWS else ""]
    ]
    vectorize_files(
        write_rows(folder / "c.csv", rows, ("text", "author")), folder / "s", memory=LOW
    )
    assert len(load(folder / "s").files) > 10
    return folder


def test_shards_that_fit_give_what_one_file_gives(cli, folder):
    cli("vectorize", folder / "c.csv")
    for model in "auto", "svm":
        options = "--model", model, "--json"
        assert cli("classify", folder / "s", *options).json == cli("classify", *options).json


@pytest.mark.parametrize(
    ("name", "params", "reference", "tolerance"),
    [
        ("nb", {"alpha": 0.1}, MultinomialNB(alpha=0.1), 1e-9),
        ("lr", {"C": 3}, LogisticRegression(C=3, tol=1e-8), 0.02),
    ],
)
def test_a_streamed_model_is_scikit_learns(folder, monkeypatch, name, params, reference, tolerance):
    from sklearn.feature_extraction.text import TfidfVectorizer

    monkeypatch.delattr("textfeat.features.shards.Shards.counted")
    result = classify(load(folder / "s"), model=name, params=params, memory="400K")
    corpus = read_corpus(folder / "c.csv")
    vectorizer = TfidfVectorizer()
    reference.fit(vectorizer.fit_transform(corpus.texts[:ROWS]), corpus.labels[:ROWS])
    expected = reference.predict_proba(vectorizer.transform(corpus.texts[ROWS:]))
    rows, predictions = result.predictions()
    assert rows.ids == corpus.ids[ROWS:]
    assert predictions.probabilities == pytest.approx(expected, abs=tolerance)
    assert result.model.predict_proba(corpus.texts[ROWS:]) == pytest.approx(expected, abs=tolerance)
    assert result.evaluation.method.startswith("hold-out") and result.scores.accuracy > 0.6


def test_the_command_streams_saves_and_tests(cli, folder):
    low = "classify", folder / "s", "--memory", "400K"
    ran = cli(*low, "--save", "m.model", "-o", "p.csv", "--report", "r.html")
    assert "the model is lr" in ran.err and f"Training: {ROWS} texts" in ran.out
    assert load("m.model").classes == list("abc")
    tested = cli(*low, "--model", "nb", "--test", folder / "c.csv", "--json").json
    assert tested["overlap"]["duplicates"] == ROWS
    assert "raise --memory" in cli(*low, "--model", "knn", status=2).err
    assert "folder of shards" in cli("classify", folder / "c.csv", "--memory", "1G", status=2).err


def test_copies_in_other_shards_are_not_scored(tmp_path, folder):
    texts = read_corpus(folder / "c.csv").texts[:400]
    labels = np.random.default_rng(0).choice(["a", "b"], 400)
    rows = [*zip(texts, labels, strict=True)]
    source = write_rows(tmp_path / "c.csv", rows + rows[:300], ("text", "author"))
    vectorize_files(source, tmp_path / "s", memory=LOW, ngram=(1, 2))
    result = classify(load(tmp_path / "s"), model="nb", memory="3M", holdout=0.2)
    assert "were not scored" in result.evaluation.notes[0]
    assert result.scores.accuracy < 0.7  # The labels are noise, so only a leak could do better.
