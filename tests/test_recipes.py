"""The commands of docs/recipes.md, as they are written there, on a part of each corpus."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from textfeat import load

PAGE = (Path(__file__).parents[1] / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = PAGE.split("\n## ")


def blocks(number, language):
    return re.findall(rf"```{language}\n(.*?)```", RECIPES[number], re.DOTALL)


@pytest.fixture
def follow(cli, data_dir):
    def run(number, rows):
        for name in set(re.findall(r"[\w.]+\.csv\.gz", RECIPES[number])):
            frame = pd.read_csv(data_dir / name, dtype=str, keep_default_na=False)
            frame.sample(rows, random_state=0).sort_index().to_csv(name, index=False)
        lines = "".join(blocks(number, "sh")).splitlines()
        return [cli(*shlex.split(line)[1:], "--jobs", 1).out for line in lines]

    return run


def accuracy(out):
    return float(re.search(r"^Accuracy +([\d.]+)", out, re.MULTILINE)[1])


def test_spooky(follow):
    _, comparison, blend = follow(1, 400)
    assert min(accuracy(comparison), accuracy(blend)) > 0.5
    assert "<svg" in Path("style.html").read_text(encoding="utf-8")
    assert "Learning curve" in Path("curves.html").read_text(encoding="utf-8")


def test_chinese_counts_and_tfidf(follow):
    assert accuracy(follow(2, 1000)[-1]) > 0.5
    assert load("counts.npz").names == load("tfidf.npz").names


def test_dict_features():
    exec(blocks(2, "python")[0], names := {})
    features = names["features"]
    assert "今天" in features.names
    assert features.matrix[:, -1].toarray().ravel().tolist() == [-3, 9, 1]


def test_song_genre(follow):
    Path("songs.toml").write_text(blocks(3, "toml")[0])
    reductions, search = follow(3, 200)
    assert all(f"{name}:20" in reductions for name in ("pca", "svd", "autoencoder"))
    assert "8 trials" in search
    assert load("songs.model").classes == ["edm", "pop", "r&b", "rap", "rock"]


def test_newsgroups(follow):
    [out] = follow(4, 500)
    assert "5 trials, 10-fold" in out
    assert accuracy(out) > 0.4
