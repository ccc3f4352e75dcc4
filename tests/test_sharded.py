"""A corpus that is vectorized shard by shard gives what it gives in memory."""

import csv
import gzip
import json
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import mmread
from scipy.sparse import load_npz, vstack
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer
from textfeat.corpora import sample_path

from textfeat import InputError, load, read_corpus, save, vectorize, vectorize_files

LOW = "64K"


@pytest.fixture(scope="module", autouse=True)
def small_shards():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("textfeat.sharded.budget.SMALLEST_PART", 12_000)
        patch.setattr("textfeat.sharded.budget.SMALLEST_RANGE", 9_000)
        yield patch


def write_rows(path, rows, header=("text",)):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    samples = read_corpus([sample_path(name) for name in ("en", "zh", "ru")])
    rows = [*zip(samples.texts, samples.labels, samples.groups, range(999), strict=False)]
    rows += [("", "", "", 1), ('a "quoted"\\ \x01word\n😀', samples.labels[0].upper(), "", 2)]
    path = tmp_path_factory.mktemp("corpus") / "corpus.csv"
    return write_rows(path, rows, ("text", "author", "work", "year"))


def assert_same(ours, expected):
    assert ours.names == expected.names
    assert (ours.ids, ours.labels, ours.groups) == (expected.ids, expected.labels, expected.groups)
    assert ours.size == expected.size
    assert (ours.matrix != expected.matrix).nnz == 0
    for unit, counts in expected.counted.blocks.items():
        assert (ours.counted.blocks[unit] != counts).nnz == 0


@pytest.mark.parametrize("output", ["f.npz", "shards/"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ngram": (1, 3), "punctuation": True, "weight": "bm25", "min_count": 2},
        {"ngram": (2, 3), "char_ngram": (2, 4), "min_df": 2, "max_df": 0.3, "style": "basic"},
        {"ngram": (1, 2), "max_features": 3001, "lemma": True, "stop_words": "nltk"},
        {"ngram": (1, 2), "tokenizer": "whitespace", "weight": "binary", "max_features": 9000},
        {"ngram": (1, 2), "char_ngram": 3, "hash": 1001, "weight": "bm25"},
        {"vocabulary": ["the", "的", "absent"]},
        {"ngram": None, "style": "full"},
    ],
    ids=str,
)
def test_the_result_is_that_of_the_run_in_memory(corpus, tmp_path, options, output):
    path, texts = f"{tmp_path}/{output}", read_corpus(corpus)
    expected = vectorize(texts, **options)
    assert vectorize_files(corpus, path, memory=LOW, **options) == expected.size
    assert_same(load(path), expected)
    assert_same(vectorize(texts, like=load(path)), expected)
    assert [file.name for file in tmp_path.iterdir()] == [output.strip("/")]


@settings(max_examples=25)
@given(
    st.lists(st.text("abя \n", max_size=30), max_size=25),
    st.sampled_from([(1, 1), (1, 3), (2, 2), (3, 4)]),
    st.sampled_from(["word", "char"]),
    st.sampled_from([1, 2]),
)
def test_tiny_shards_and_ranges_give_scikit_learns_matrix(
    tmp_path_factory, texts, orders, analyzer, min_df
):
    folder, texts = tmp_path_factory.mktemp("tiny"), [*texts, *["aa bb ab ba aa"] * 2]
    source = folder / "t.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    theirs = TfidfVectorizer(analyzer=analyzer, ngram_range=orders, min_df=min_df)
    expected = theirs.fit_transform(texts)
    options = {"ngram" if analyzer == "word" else "char_ngram": orders, "min_df": min_df}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("textfeat.sharded.budget.SMALLEST_PART", 40)
        patch.setattr("textfeat.sharded.budget.SMALLEST_RANGE", 25)
        vectorize_files(source, folder / "f.npz", memory="1K", tokenizer="sklearn", **options)
    assert json.loads(np.load(folder / "f.npz")["names"].item()) == [
        *theirs.get_feature_names_out()
    ]
    assert np.allclose(load_npz(folder / "f.npz").toarray(), expected.toarray())


def test_like_streams_with_every_step(cli, corpus):
    cli("vectorize", corpus, "--ngram", "1-2", "--reduce", "svd:4", "--with", "year:number")
    cli("vectorize", corpus, "--like", "features.npz", "-o", "whole.npz")
    cli("vectorize", corpus, "--like", "features.npz", "-o", "shards", "--memory", LOW)
    cli("vectorize", corpus, "--like", "shards", "-o", "again.npz", "--memory", LOW)
    assert cli("inspect", "shards", "--json").json["shards"] > 3
    assert_same(load("shards"), load("whole.npz"))
    assert_same(load("again.npz"), load("whole.npz"))
    assert "--like" in cli("vectorize", corpus, "--reduce", "svd:4", "--memory", LOW, status=2).err


def test_a_large_input_is_sharded_unasked(cli, corpus, monkeypatch):
    monkeypatch.setattr("textfeat.sharded.budget.DEFAULT_PER_THREAD", 300_000)
    cli("vectorize", corpus, "-o", "shards/", "--jobs", 2)
    shards = load("shards")
    assert len(list(shards)) > 3
    assert_same(shards, vectorize(read_corpus(corpus)))


def test_pipes_and_packed_files_stream(cli, corpus, tmp_path):
    (tmp_path / "c.csv.gz").write_bytes(gzip.compress(corpus.read_text().encode("gb18030")))
    cli("vectorize", "c.csv.gz", "--encoding", "gb18030", "--memory", LOW, "-o", "packed.npz")
    cli("vectorize", "-", "--memory", LOW, "-o", "piped.npz", stdin=corpus.read_text())
    for name in "packed.npz", "piped.npz":
        assert_same(load(name), vectorize(read_corpus(corpus)))


def test_other_tools_open_what_was_written_in_shards(cli, corpus, tmp_path):
    expected = vectorize(read_corpus(corpus))
    for output in "shards/", "m.mtx", "m.svm":
        cli("vectorize", corpus, "--memory", LOW, "-o", output)
    save(expected, "whole.svm")
    for ending in "", ".rows.csv", ".columns.csv":
        assert (tmp_path / f"m.svm{ending}").read_bytes() == (
            tmp_path / f"whole.svm{ending}"
        ).read_bytes()
    for matrix in (
        vstack([load_npz(file) for file in sorted(tmp_path.glob("shards/rows-*.npz"))]),
        mmread("m.mtx"),
        load_svmlight_file("m.svm", zero_based=False, n_features=len(expected.names))[0],
    ):
        assert abs(matrix - expected.matrix).max() < 1e-15


def test_a_folder_loses_only_its_old_shards(cli, corpus, tmp_path):
    cli("vectorize", corpus, "--memory", LOW, "-o", "shards/")
    cli("vectorize", sample_path("en"), "-o", "shards/")
    assert sorted(file.name for file in (tmp_path / "shards").iterdir()) == [
        "columns.npz",
        "rows-000000.npz",
    ]
    (tmp_path / "shards/notes.txt").write_text("mine")
    earlier = load("shards")
    cli("vectorize", sample_path("en"), "--weight", "count", "-o", "shards/")
    assert (tmp_path / "shards/notes.txt").read_text() == "mine"
    with pytest.raises(InputError, match="another run"):
        earlier.matrix.sum()
    assert "such as shards" in cli("vectorize", corpus, "-o", ".", status=2).err


def test_a_missing_or_foreign_shard_is_named(cli, corpus, tmp_path):
    cli("vectorize", corpus, "--memory", LOW, "-o", "shards/")
    assert "Name the folder" in cli("inspect", "shards/rows-000001.npz", status=1).err
    (tmp_path / "shards/rows-000001.npz").replace(tmp_path / "shards/rows-000002.npz")
    with pytest.raises(InputError, match=r"rows-000001\.npz: No such file"):
        load("shards").matrix.sum()
    with pytest.raises(InputError, match=r"rows-000002\.npz is from another run"):
        load("shards").files[2].read(load("shards").space)


def test_an_error_leaves_the_old_output_and_no_scratch(cli, corpus, tmp_path):
    lines = len(corpus.read_text().splitlines())
    (tmp_path / "bad.csv").write_text(corpus.read_text() + "one,two,three,four,five\n")
    (tmp_path / "features.npz").write_text("old")
    assert f"line {lines + 1}" in cli("vectorize", "bad.csv", "--memory", LOW, status=1).err
    assert "leaves none" in cli("vectorize", corpus, "--memory", LOW, "--min-df", 999, status=1).err
    assert sorted(file.name for file in tmp_path.iterdir()) == ["bad.csv", "features.npz"]
    assert (tmp_path / "features.npz").read_text() == "old"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupt_leaves_no_scratch(corpus, tmp_path, stop):
    (tmp_path / "long.csv").write_bytes(corpus.read_bytes() * 100)
    command = [sys.executable, "-m", "textfeat", "vectorize", "long.csv", "--memory", LOW, "-q"]
    heed = partial(signal.signal, stop, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=heed) as process:
        while not any(tmp_path.glob(".*/counted-*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait(60) == 130
    assert [file.name for file in tmp_path.iterdir()] == ["long.csv"]


@pytest.mark.parametrize("size", ["2", "lots", "0G", "-1G", "2 gigs", "1,000M"])
def test_memory_needs_a_size_with_its_unit(cli, corpus, size):
    assert "such as 2G" in cli("vectorize", corpus, "--memory", size, status=2).err


@pytest.mark.parametrize("size", ["2G", "2g", "1.5 GB", "1,5GiB", "800M", "2000000000"])
def test_memory_as_people_write_it(cli, corpus, size):
    assert "libraries" not in cli("vectorize", corpus, "--memory", size).err
