"""textfeat style, and --style full in a feature file."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from textfeat import load, read_corpus, style_table


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "texts.csv"
    rows = ["a,Ann,The cat sat. It slept!", "b,Боб,Кошки ловили мышей.", "c,李,我的猫。", "d,Ann,"]
    path.write_text("\n".join(["id,author,text", *rows]), encoding="utf-8")
    return path


def test_prints_and_writes_the_table(cli, corpus):
    expected = style_table(read_corpus(corpus))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(cli("style", corpus).out)), expected)
    assert "4 texts" in cli("style", corpus, "-o", "style.csv").out
    pd.testing.assert_frame_equal(pd.read_csv("style.csv"), expected)


def test_json_has_null_for_a_missing_measure(cli, corpus):
    first, *_, empty = cli("style", corpus, "--style", "basic", "--json").json
    assert (first["id"], first["label"], first["mean_sentence_length"]) == ("a", "Ann", 2.5)
    assert (empty["words"], empty["mean_sentence_length"]) == (0, None)


def test_takes_a_user_dictionary(cli, corpus):
    Path("words.txt").write_text("我的猫 100000", encoding="utf-8")
    assert cli("style", corpus, "--user-dict", "words.txt", "--json").json[2]["words"] == 1


def test_refuses_an_option_without_effect_and_its_input_as_output(cli, corpus):
    cli("style", corpus, "--lemma", status=2)
    cli("style", corpus, "-o", corpus, status=2)


def test_a_feature_file_holds_no_missing_value(cli, corpus):
    cli("vectorize", corpus, "--style", "full")
    features = load("features.npz")
    assert "style:mattr" in features.names
    assert np.isfinite(features.matrix.data).all()
