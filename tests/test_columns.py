"""Models of text and table columns together."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from textfeat import AuthorClassifier, InputError, classify, load, read_corpus, save

EVERY_STEP = {
    "age": [
        *("impute=mean", "clip", "log", "raw", "standard", "minmax", "threshold=3"),
        *("bins", "quantile_bins", "product=price", "ratio=price"),
    ],
    "town": ["onehot", "ordinal", "count", "count_rank", "target", "hash=4", "cross=shop"],
    "shop": [],
    "moods": [],
    "day": ["parts", "cyclical", "span"],
}


def reviews(rows, seed):
    """The text tells a little of the label, and the age tells more."""
    generator = np.random.default_rng(seed)
    pleased = np.arange(rows) % 2
    words = np.array([first + second for first in "bcdfgh" for second in "aeiou"])
    return pd.DataFrame(
        {
            "title": [words[3 * own + generator.integers(15)] for own in pleased],
            "body": [" ".join(generator.choice(words, 12)) for _ in pleased],
            "label": np.where(pleased, "yes", "no"),
            "age": generator.normal(35 + 12 * pleased, 5).round(1),
            "price": generator.integers(1, 90, rows),
            "town": generator.choice(["Ely", "Rye", "York", ""], rows),
            "shop": generator.choice(["north", "south"], rows),
            "moods": generator.choice(["calm|odd", "odd", "sad|calm"], rows),
            "day": [f"{generator.integers(1, 29)}/{1 + row % 12}/2024" for row in range(rows)],
        }
    )


OLD, NEW = reviews(160, 0), reviews(100, 1)
TEXT = ["title", "body"]


@pytest.fixture(scope="module")
def model():
    corpus = read_corpus(OLD, text=TEXT, columns=["age", "town", "day"])
    return classify(corpus, evaluate=False, folds=2).model


def test_the_default_model_uses_the_columns(model):
    alone = classify(read_corpus(OLD, text=TEXT), evaluate=False, folds=2).model
    assert np.mean(model.predict(NEW) == NEW.label) > 0.8 > np.mean(alone.predict(NEW) == NEW.label)


def test_a_word_counts_apart_in_a_title():
    """Every row has both words, and only their places tell the label."""
    places = [("good", "bad") if own == "yes" else ("bad", "good") for own in OLD.label]
    frame = OLD.assign(title=[f"a {first} one" for first, _ in places])
    frame["body"] += [f" a {second} one" for _, second in places]
    corpus = read_corpus(frame, text=TEXT)
    model = classify(corpus, evaluate=False, folds=2, stop_words=["one"]).model
    names = model.members[-1].view.names(model.counters[0])
    assert {"column:title=good", "column:title=a bad"} <= set(names)
    assert "column:title=one" not in names
    foreign = {"title": "язык", "body": "это совсем другой язык, и слов в нём много " * 3}
    assert model.predict([*frame[:2].to_dict("records"), foreign]) == ["no", "yes", ""]


def test_frames_dicts_and_headers_in_any_order_and_case(model):
    shuffled = NEW[NEW.columns[::-1]].rename(columns=str.upper)
    np.testing.assert_array_equal(
        model.predict_proba(shuffled.to_dict("records")), model.predict_proba(NEW)
    )


def test_a_missing_column_is_named(model):
    with pytest.raises(InputError, match="no column 'town'"):
        model.predict(NEW.drop(columns="town"))
    with pytest.raises(InputError, match=r"without the table column.*age"):
        model.predict(["ba be"])


def test_values_are_evidence_without_a_usable_text(model):
    foreign = "это совсем другой язык, и слов в нём много " * 3
    cases = [("", 60), ("", 20), (foreign, 60), ("", None)]
    rows = [{"title": "", "body": body, "age": age, "town": "", "day": ""} for body, age in cases]
    assert model.predict(rows) == ["yes", "no", "yes", ""]


def test_rows_without_text_are_trained_on_and_are_not_duplicates():
    frame = OLD.assign(body=OLD.body.where(OLD.index >= 40, ""))
    result = classify(read_corpus(frame, columns="age"), model="lr", params={"C": 1})
    assert (result.scores.texts, result.scores.unpredicted) == (160, 0)
    assert result.training.examples.relations.duplicates == 0


def test_the_training_dates_settle_the_order_of_later_ones(model):
    doubtful, plain = (NEW[:1].assign(day=day) for day in ("01/02/2024", "2024-02-01"))
    np.testing.assert_array_equal(model.predict_proba(doubtful), model.predict_proba(plain))


@pytest.mark.parametrize("name", ["nb", "svm", "knn"])
def test_every_model_takes_every_step(name):
    options = {"model": name, "text": TEXT, "columns": EVERY_STEP, "features": {"reduce": "pca:3"}}
    params = {"nb": {"alpha": 1}, "svm": {"C": 0.1}, "knn": {"k": 15}}[name]
    fitted = clone(AuthorClassifier(**options, params=params)).fit(OLD, OLD.label)
    assert fitted.score(NEW, NEW.label) > 0.7
    assert np.isfinite(fitted.predict_proba(NEW.assign(age=-1e90, price=0))).all()


def test_saved_models_predict_the_same_in_a_new_process(tmp_path, model):
    corpus = read_corpus(OLD, text=TEXT, columns=EVERY_STEP)
    models = [model] + [
        classify(corpus, evaluate=False, scale="minmax", select="chi2:20", **options).model
        for options in (
            {"model": "lightgbm", "reduce": "pca:4"},
            {"model": "nb", "params": {"alpha": 1}, "reduce": "svd:4"},
            {"model": "lr", "params": {"C": 1}, "reduce": "lda:3"},
            {"model": "lr", "params": {"C": 1}, "reduce": "autoencoder:3"},
        )
    ]
    for at, each in enumerate(models):
        save(each, tmp_path / f"{at}.model")
    NEW.to_csv(tmp_path / "new.csv", index=False)
    script = """
import json, sys, textfeat
sys.modules["lightgbm"] = None
models = [textfeat.load(f"{at}.model") for at in range(5)]
rows = [textfeat.read_corpus("new.csv", **model.reading) for model in models]
print(json.dumps([m.predict_proba(own).tolist() for m, own in zip(models, rows)]))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert json.loads(printed) == [each.predict_proba(NEW).tolist() for each in models]


@pytest.mark.parametrize(
    "damage",
    [
        lambda tree: tree["views"][-1]["shaping"]["encoder"]["lessons"].pop(),
        lambda tree: tree["views"][-1]["shaping"]["encoder"]["columns"][0][2].append("eval"),
        lambda tree: (own := tree["members"][-1]["trees"]).update(features=own["roots"]),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, model, damage):
    save(model, tmp_path / "a.model")
    with zipfile.ZipFile(tmp_path / "a.model") as file:
        entries = {name: file.read(name) for name in file.namelist()}
    damage(tree := json.loads(entries["textfeat.json"]))
    with zipfile.ZipFile(tmp_path / "b.model", "w") as file:
        for name, content in (entries | {"textfeat.json": json.dumps(tree)}).items():
            file.writestr(name, content)
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "b.model")


def test_target_rates_of_shuffled_labels_score_at_chance():
    frame = reviews(400, 2)
    frame["label"] = np.random.default_rng(0).permutation(frame.label)
    frame["buyer"] = np.arange(400) // 2
    scores = classify(read_corpus(frame, columns="buyer:target=1"), model="lightgbm").scores
    assert 0.42 < scores.accuracy < 0.58
    assert scores.log_loss < 0.72  # Rates that held a row's own label would make it sure.


def test_a_column_that_gives_the_label_away_is_reported():
    pleased = OLD.label == "yes"
    frame = OLD.assign(shelf=OLD.label + OLD.shop, stars=OLD.age / 99 + 3 * pleased, row=OLD.body)
    corpus = read_corpus(frame, columns=["shelf", "stars", "age", "town", "row:category"])
    notes = classify(corpus, model="nb", params={"alpha": 1}).evaluation.notes
    assert [note.split()[2] for note in notes] == ["shelf", "stars"]


def test_the_commands_together(cli):
    OLD.to_csv("old.csv", index=False)
    NEW.assign(label="", body=["", *NEW.body[1:]], title="")[:3].to_csv("new.csv", index=False)
    named = "--text", "title", "--text", "body", "--with", "age", "--with", "town:category"
    fixed = "--model", "lr", "--param", "C=1"
    saving = "--save", "a.model", "--report", "a.html", "--test", "new.csv", "--explain", "--json"
    direct = cli("classify", "old.csv", *named, *fixed, *saving).json["predictions"]
    assert cli("predict", "a.model", "new.csv", "--explain", "--json").json == direct
    assert "column:town=york" in cli("inspect", "a.model", "--json").json["fitted_features"]
    cli("predict", "a.model", "new.csv", "--report", "b.html")

    cli("vectorize", "old.csv", *named)
    cli("vectorize", "new.csv", "--like", "features.npz", "-o", "new.npz")
    for test in "new.csv", "new.npz":
        stored = cli("classify", *fixed, "--test", test, "--save", "b.model", "--json").json
        assert [row["p_yes"] for row in stored["predictions"]] == [row["p_yes"] for row in direct]
    cli("predict", "b.model", "new.csv")
    assert "--with cannot change" in cli("classify", "--with", "age", status=2).err
    assert "--with does not go" in cli("classify", "--model", "delta", status=2).err
