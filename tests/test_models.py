"""Single models and scores, against independent references."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import hstack
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from textfeat.corpora import sample_path

from textfeat import TfidfVectorizer, classify, read_corpus, tokenize, vectorize
from textfeat.features.view import View
from textfeat.models.language_model import language_model
from textfeat.models.rows import TrainingRows

SAMPLE = read_corpus(sample_path("en"))
TRAIN, TEST = SAMPLE.take(range(0, 72, 2)), SAMPLE.take(range(1, 72, 2))
VECTORIZER = TfidfVectorizer().fit(TRAIN.texts)
KNOWN, NEW = VECTORIZER.transform(TRAIN.texts), VECTORIZER.transform(TEST.texts)


def probabilities(model, **params):
    return classify(TRAIN, model=model, params=params, evaluate=False).model.predict_proba(
        TEST.texts
    )


def test_naive_bayes():
    expected = MultinomialNB(alpha=0.3).fit(KNOWN, TRAIN.labels).predict_proba(NEW)
    np.testing.assert_allclose(probabilities("nb", alpha=0.3), expected)


@pytest.mark.parametrize("cost", [0.1, 10, 1000])
def test_logistic_regression(cost):
    known, new = (hstack([rows, np.ones((36, 1))]) for rows in (KNOWN, NEW))
    reference = LogisticRegression(C=cost, fit_intercept=False, tol=1e-9, max_iter=1000)
    expected = reference.fit(known, TRAIN.labels).predict_proba(new)
    np.testing.assert_allclose(probabilities("lr", C=cost), expected, atol=0.01)


def test_svm():
    expected = LinearSVC(C=1).fit(KNOWN, TRAIN.labels).decision_function(NEW)
    ours = classify(TRAIN, model="svm", params={"C": 1}).model.logits(TEST.texts)[0]
    centred = [(scores - scores.mean(axis=1, keepdims=True)).ravel() for scores in (ours, expected)]
    assert np.corrcoef(centred)[0, 1] > 0.99


def test_nearest_neighbours():
    labels = [f"class {row % 7}" for row in range(36)]
    model = classify(replace(TRAIN, labels=labels, groups=None), model="knn", params={"k": 1}).model
    expected = KNeighborsClassifier(1, metric="cosine").fit(KNOWN, labels).predict(NEW)
    assert model.predict(TEST.texts) == list(expected)


def kneser_ney(texts, order, vocabulary):
    """The textbook recursion. None stands for whatever came before a text."""
    counts = Counter(
        tuple(t[max(i - n, 0) : i]) for t in texts for i in range(1, len(t) + 1) for n in [order]
    )
    adjusted = Counter(counts)
    for size in range(order, 1, -1):
        adjusted.update(gram[1:] for gram in list(adjusted) if len(gram) == size)

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / vocabulary
        after = {gram[-1]: n for gram, n in adjusted.items() if gram[:-1] == context}
        if not after:
            return lower
        discounts = {token: 0.9 if n == 1 else 1 for token, n in after.items()}
        own = after.get(word, 0) - discounts.get(word, 0)
        return (own + sum(discounts.values()) * lower) / sum(after.values())

    return lambda text: sum(
        np.log(probability(tuple(text[max(at - order + 1, 0) : at]), word))
        for at, word in enumerate(text)
    )


def test_language_models_are_kneser_ney():
    generator = np.random.default_rng(0)
    texts = [
        " ".join(generator.choice(list("abcdef"), 25, p=[0.4, 0.3, 0.1, 0.1, 0.05, 0.05])) + " end"
        for _ in range(9)
    ]
    features = vectorize(replace(SAMPLE.take(range(9)), texts=texts), ngram=(1, 3), weight="count")
    view, matrix = View.fit(features.counted.take(np.arange(6)), features.settings)
    rows = TrainingRows(matrix, np.arange(6) % 2, np.arange(6), view, features.space.counter)
    ours = language_model(rows).scores(view.of(features.counted))
    tokens = tokenize(texts)
    for author in 0, 1:
        expected = map(kneser_ney(tokens[author:6:2], 3, 7), tokens)
        np.testing.assert_allclose(ours[:, author], list(expected))


def test_scores_are_scikit_learns():
    labels = np.random.default_rng(0).choice(["a", "b", "c"], 72, p=[0.5, 0.3, 0.2]).tolist()
    evaluation = classify(replace(SAMPLE, labels=labels, groups=None), model="knn").evaluation
    scores, predictions = evaluation.scores, evaluation.predictions
    assert scores.accuracy == metrics.accuracy_score(labels, predictions.labels)
    assert scores.macro_f1 == pytest.approx(
        metrics.f1_score(labels, predictions.labels, average="macro")
    )
    assert scores.log_loss == pytest.approx(metrics.log_loss(labels, predictions.probabilities))
    assert scores.confusion == metrics.confusion_matrix(labels, predictions.labels).tolist()
    assert scores.majority_baseline == labels.count("a") / 72
    expected = metrics.precision_recall_fscore_support(labels, predictions.labels, zero_division=0)
    ours = [list(vars(own).values()) for own in scores.per_class.values()]
    np.testing.assert_allclose(ours, np.transpose(expected))


@pytest.fixture(scope="module")
def spooky(data_dir):
    return [read_corpus(data_dir / f"spooky.{side}.csv.gz") for side in ("train", "test")]


def test_the_published_spooky_recipe(spooky):
    recipe = {"model": "nb", "params": {"alpha": 0.01}, "tokenizer": "sklearn", "ngram": (1, 2)}
    plain = classify(spooky[0], test=spooky[1], **recipe).scores.log_loss
    assert plain == pytest.approx(0.378234, abs=5e-7)
    assert classify(spooky[0], test=spooky[1], style="basic", **recipe).scores.log_loss <= 0.378


def test_the_default_beats_the_best_peer_on_spooky(spooky):
    scores = classify(spooky[0], test=spooky[1]).scores
    assert scores.accuracy > 0.89 and scores.log_loss < 0.28
    assert abs(scores.mean_confidence - scores.accuracy) < 0.02


def test_madison_wrote_the_disputed_papers(data_dir):
    result = classify(
        read_corpus(data_dir / "federalist.csv.gz"), unknown="disputed", evaluate=False
    )
    assert result.predictions()[1].labels == ["Madison"] * 12
