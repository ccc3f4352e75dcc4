import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from invented import library, write

import textfeat
from textfeat import InputError, UsageError, classify, delta_distances, read_corpus

AUTHORS = ["Ann", "Bob", "Cy"]
KNOWN = library(AUTHORS)


def z(table, known):
    return (table - known.mean(axis=0)) / known.std(axis=0, ddof=1)


# From two rows of frequencies, and the same two as z-scores.
FORMULAS = {
    "burrows": lambda a, b, x, y: np.abs(x - y).mean(),
    "argamon": lambda a, b, x, y: np.sqrt(((x - y) ** 2).sum()) / len(x),
    "eder": lambda a, b, x, y: sum(
        abs(x[i] - y[i]) * (len(x) - (i + 1) + 2) / len(x) for i in range(len(x))
    ),
    "cosine": lambda a, b, x, y: 1 - x @ y / np.sqrt((x @ x) * (y @ y)),
    "eder_simple": lambda a, b, x, y: np.abs(np.sqrt(a) - np.sqrt(b)).sum(),
    "minmax": lambda a, b, x, y: 1 - np.minimum(a, b).sum() / np.maximum(a, b).sum(),
}


def by_hand(known, text, distance, words, culling=0, rule="centroid"):
    counts = [Counter(each.split()) for each in known.text]
    totals = sum(counts, Counter())
    kept = [w for w in totals if 100 * sum(w in own for own in counts) >= culling * len(counts)]
    listed = sorted(kept, key=lambda word: (-totals[word], word))[:words]
    *table, own = (
        np.array([each[word] for word in listed]) / each.total()
        for each in [*counts, Counter(text.split())]
    )
    table, found = np.array(table), []
    for author in AUTHORS:
        rows = table[known.author == author]
        rows = [rows.mean(axis=0)] if rule == "centroid" else rows
        found.append(min(FORMULAS[distance](own, r, z(own, table), z(r, table)) for r in rows))
    return found


def delta(data, **params):
    data = read_corpus(data) if isinstance(data, pd.DataFrame) else data
    return classify(data, model="delta", params=params, evaluate=False).model


def test_distances_equal_stylos(data_dir):
    reference = json.loads((data_dir / "delta_reference.json").read_text())
    for name, expected in reference["distances"].items():
        found = delta_distances(reference["frequencies"], name)
        np.testing.assert_allclose(found, expected, atol=1e-9, rtol=0)


@pytest.mark.parametrize("distance", FORMULAS)
@pytest.mark.parametrize("more", [{}, {"culling": 100}, {"rule": "nearest"}])
def test_model_follows_the_formulas(distance, more):
    text = write("Bob", 9) + " unheard" * 100  # unknown words count towards the length
    predictions = delta(KNOWN, distance=distance, words=120, **more).predictions([text])
    expected = by_hand(KNOWN, text, distance, 120, **more)
    np.testing.assert_allclose(predictions.comparison.distances[0], expected, atol=1e-9)
    assert predictions.labels == [AUTHORS[np.argmin(expected)]]


def test_rows_of_a_work_are_one_text():
    pieces = KNOWN.assign(text=[[text[:800], text[800:]] for text in KNOWN.text]).explode("text")
    found = [
        delta(known).predictions([write("Cy", 9)]).comparison.distances
        for known in (KNOWN, pieces.drop(columns="id"))
    ]
    np.testing.assert_allclose(*found)


def test_a_word_with_no_spread_counts_for_nothing():
    assert delta_distances([[0.1, 0.2], [0.1, 0.4]])[0, 1] == pytest.approx(2**0.5 / 2)


@pytest.mark.parametrize("table", [[1, 2], [[1, 2]], [[1, -2], [1, 2]], [["a"]], [[np.nan], [1]]])
def test_bad_tables_are_refused(table):
    with pytest.raises(InputError, match="frequencies"):
        delta_distances(table)


def test_agreement_counts_the_other_settings():
    text = write("Ann", 9, 60) + " " + write("Bob", 9, 60)
    table = delta(KNOWN).predictions([text]).table(["mixed"])
    verdicts = [
        AUTHORS[np.argmin(by_hand(KNOWN, text, distance, words))]
        for distance in FORMULAS
        for words in (100, 200, 320)
    ]
    assert table["agreement"][0] == pytest.approx(verdicts.count(table["prediction"][0]) / 18)
    assert {name for name in AUTHORS if name in table["dissent"][0]} == set(verdicts) - {
        table["prediction"][0]
    }


def test_commands_show_distances_and_models_reload(cli):
    asked = library(["Bob"], [9]).assign(author="")
    pd.concat([KNOWN, asked, asked.assign(id="blank", work="blank", text="")]).to_csv("all.csv")
    shown = cli("classify", "all.csv", "--model", "delta", "--save", "d.model", "-o", "o.csv").out
    assert all(name in shown for name in ("Distance", "Runner-up", "Agreement"))
    first, blank = cli("classify", "all.csv", "--model", "delta", "--json").json["predictions"]
    assert first["prediction"] == "Bob" != first["runner_up"]
    assert (blank["prediction"], blank["d_Bob"], blank["agreement"]) == ("", None, None)
    assert pd.read_csv("o.csv").d_Bob[0] == pytest.approx(first["d_Bob"])
    assert cli("predict", "d.model", "all.csv", "--json").json[-2] == pytest.approx(first)
    assert cli("predict", "d.model", "all.csv", "--explain", "--json").json[-2]["evidence"]
    assert cli("inspect", "d.model", "--json").json["features"] == 320


def test_cross_validated_rows_have_their_distances(cli):
    KNOWN.sample(frac=1, random_state=0).to_csv("known.csv")
    cli("classify", "known.csv", "--model", "delta", "-o", "o.csv")
    table = pd.read_csv("o.csv")
    assert list(table.filter(like="d_").idxmin(axis=1).str[2:]) == list(table.prediction)


def test_feature_file_gives_the_same_distances(tmp_path):
    textfeat.save(delta(textfeat.vectorize(read_corpus(KNOWN))), tmp_path / "d.model")
    models = textfeat.load(tmp_path / "d.model"), delta(KNOWN)
    found = [model.predictions([write("Cy", 9)]).comparison.distances for model in models]
    np.testing.assert_allclose(*found)
    with pytest.raises(InputError, match="needs word counts"):
        delta(textfeat.vectorize(read_corpus(KNOWN), hash=64))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"distanse": "cosine"}, "Did you mean distance"),
        ({"distance": "burows"}, "Did you mean burrows"),
        ({"rule": "neerest"}, "Did you mean nearest"),
        ({"words": "1.5"}, "whole number"),
        ({"words": 0}, "whole number"),
        ({"culling": 0.5}, "percentage"),
        ({"culling": "many"}, "percentage"),
    ],
)
def test_wrong_parameters(params, message):
    with pytest.raises(UsageError, match=message):
        delta(KNOWN, **params)


def test_feature_options_apply_or_are_refused():
    corpus = read_corpus(KNOWN)
    assert classify(corpus, model="delta", char_ngram=(3, 3)).scores.accuracy == 1
    with pytest.raises(UsageError, match="--weight does not go"):
        classify(corpus, model="delta", weight="tfidf")


def test_disputed_federalist_papers_are_madisons(data_dir):
    corpus = read_corpus(data_dir / "federalist.csv.gz", where=["author!=joint"])
    result = classify(corpus, model="delta", unknown=["disputed"], evaluate=False)
    assert result.predictions()[1].labels == ["Madison"] * 12


@pytest.mark.parametrize("model", ["auto", "nb", "delta"])
def test_a_stranger_keeps_the_prediction_and_gets_a_warning(cli, model):
    KNOWN.to_csv("known.csv")
    asked = [library(["Zed"], [0], words=3000), library(["Zed"], [1], words=50)]
    pd.concat([*asked, library(AUTHORS, range(10, 20))]).to_csv("asked.csv")
    cli("classify", "known.csv", "--model", model, "--no-evaluate", "--save", "m.model")
    result = cli("predict", "m.model", "asked.csv", "--json")
    stranger, short, *known = result.json
    assert "fits none" in stranger["note"] and "fit none" in result.err
    assert stranger["prediction"] in AUTHORS
    assert not short["note"]
    assert sum(bool(row["note"]) for row in known) <= 2


def test_the_estimator_warns_of_a_stranger():
    known = read_corpus(KNOWN)
    fitted = textfeat.AuthorClassifier(model="nb").fit(known.texts, known.labels, known.groups)
    with pytest.warns(UserWarning, match="fit none"):
        fitted.predict(read_corpus(library(["Zed"], [9], words=3000)).texts)


def test_a_stranger_is_found_from_a_feature_file():
    features = textfeat.vectorize(read_corpus(KNOWN), ngram=(1, 2))
    asked = read_corpus(library(["Zed", "Ann"], [9], words=3000))
    result = classify(features, test=asked, model="nb")
    assert list(result.predictions()[1].fits_none) == [True, False]
    assert list(result.model.predictions(asked.texts).fits_none) == [True, False]
    assert result.scores.unpredicted == 0
