import json
import sys
from pathlib import Path

import numpy as np
import pytest
from invented import library

from textfeat import classify, read_corpus, tune

FRAME = library(["ann", "bob", "<b>cy"], range(15), words=60)
CORPUS = read_corpus(FRAME)


@pytest.fixture
def run(cli):
    FRAME.to_csv("corpus.csv", index=False)
    return lambda line, *more, **how: cli("tune", "corpus.csv", *line.split(), *more, **how)


def test_without_a_grid_six_feature_sets_meet_two_models(run):
    result = run("--json").json
    losses = [row["log_loss"] for row in result["ranking"]]
    assert len(losses) == 12 and losses == sorted(losses)
    assert result["best"] == result["ranking"][0]["settings"]
    assert (result["search_texts"], result["texts"]) == (36, 9)


@pytest.mark.parametrize(
    ("grid", "options"),
    [
        ({"ngram": [(1, 1), (2, 2), (1, 3)], "alpha": [0.1]}, {}),
        ({"style": [None, "basic", "full"], "char_ngram": [None, (2, 3)], "C": [1]}, {}),
        ({"ngram": [(1, 1), (1, 2)], "alpha": [0.1]}, {"hash": 64}),
        ({"ngram": [(1, 1), (1, 2)], "alpha": [0.1]}, {"token_pattern": r"\w+ \w"}),
        ({"model": ["lr", "nb"], "C": [1], "alpha": [1], "reduce": ["svd:4"]}, {}),
        ({"k": [1, 3, 7]}, {}),
        ({"ngram": [1, 2], "alpha": [1]}, {}),
        ({"words": [20, 50]}, {}),
    ],
)
def test_a_trial_scores_what_classify_scores(grid, options):
    result = tune(CORPUS, grid, test=CORPUS, **options)
    for trial in result.ranking:
        model, params, own = result.bench.space.arguments(trial.settings)
        scores = classify(CORPUS, model=model, params=params, **own).scores
        assert trial.score("accuracy") == pytest.approx(scores.accuracy)
        if model in ("lr", "nb"):
            assert trial.score("log_loss") == pytest.approx(scores.log_loss)


def test_a_text_in_another_language_is_an_error_as_in_classify():
    frame = FRAME.copy()
    frame.loc[0, "text"] = "Это совсем другой язык. " * 15 + " ".join(FRAME.text[1].split()[:3])
    corpus = read_corpus(frame)
    [trial] = tune(corpus, {"alpha": [0.1]}, test=corpus).ranking
    scores = classify(corpus, model="nb", params={"alpha": 0.1}).scores
    assert scores.unpredicted == 1
    assert trial.score("log_loss") == pytest.approx(scores.log_loss)


def test_a_feature_file_is_refused_with_what_to_do(run, cli):
    cli("vectorize", "corpus.csv")
    assert "textfeat classify features.npz" in cli("tune", "features.npz", status=1).err


def test_the_winner_is_saved_as_classify_would_save_it(run, cli):
    best = run("--grid ngram=1,1-2 --grid alpha=0.1,1 --save a.model --json").json["best"]
    own = "--model", "nb", "--ngram", best["ngram"], "--param", f"alpha={best['alpha']}"
    cli("classify", "corpus.csv", *own, "--save", "b.model")
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()


def test_held_out_works_take_no_part_in_the_search():
    frame = FRAME.assign(work=[f"w{row // 3}" for row in range(len(FRAME))])
    result = tune(read_corpus(frame), {"alpha": [0.1, 1]})
    assert not set(result.tests.groups) & set(result.searched.rows.groups)
    assert result.evaluation.overlap == {"duplicates": 0, "same_work": 0}


def test_selection_on_shuffled_labels_scores_at_chance():
    frame = library(["ann", "bob"], range(60), words=60)
    frame["author"] = np.random.default_rng(0).permutation(frame["author"])
    result = tune(read_corpus(frame), {"select": ["chi2:20"], "alpha": [0.1]}, ngram=(1, 2))
    assert result.ranking[0].score("accuracy") < 0.65


def test_a_stopped_search_ends_as_an_unbroken_one_under_any_jobs(run):
    whole = run("--trials 16 --jobs 1 --json").json
    assert {row["state"] for row in whole["ranking"]} == {"complete", "pruned"}
    run("--trials 7 --study s")
    Path("s").write_bytes(Path("s").read_bytes()[:-9])
    resumed = run("--trials 16 --study s --jobs 2 --json")
    assert resumed.json == whole and "Resuming" in resumed.err
    record = Path("s").read_bytes()
    run("--trials 16 --study s")
    assert Path("s").read_bytes() == record


def test_a_study_of_something_else_is_refused_and_kept(run):
    run("--grid alpha=1,2 --study s")
    record = Path("s").read_bytes()
    for change, cause in ("--stem", "space"), ("--seed 1", "--seed"), ("--folds 3", "--folds"):
        assert cause in run(f"--grid alpha=1,2 --study s {change}", status=1).err
    assert "space" in run("--grid alpha=1,3 --study s", status=1).err
    FRAME[1:].to_csv("corpus.csv", index=False)
    assert "other data" in run("--grid alpha=1,2 --study s", status=1).err
    assert Path("s").read_bytes() == record
    Path("notes").write_text("mine")
    assert "not a study" in run("--study notes", status=1).err


def test_a_study_with_the_first_releases_stems_is_refused(run):
    run("--stem --grid alpha=1,2 --study s")
    header = json.loads(Path("s").read_text().splitlines()[0])
    del header["NLTK's stems"]
    Path("s").write_text(json.dumps(header) + "\n")
    assert "NLTK's stems" in run("--stem --grid alpha=1,2 --study s", status=1).err


def test_the_command_line_replaces_a_grid_entry_of_the_config(run):
    Path("c.toml").write_text('metric = "accuracy"\n[grid]\nngram = ["1", "1-2"]\nalpha = [1, 2]')
    result = run("--config c.toml --grid alpha=0.5 --json").json
    assert result["metric"] == "accuracy"
    assert [row["settings"]["alpha"] for row in result["ranking"]] == [0.5, 0.5]


def test_settings_that_cannot_run_are_named(run):
    assert "1 of 2 settings could not run" in run("--model nb --grid min-df=1,999").out
    assert "No trial could run" in run("--grid min-df=999 --trials 2", status=1).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--grid ngrm=1,2", "Did you mean ngram?"),
        ("--grid num_leafs=4,8", "Did you mean num_leaves?"),
        ("--grid weight=count,tfdif", "tfdif"),
        ("--grid alpha=1,-1", "positive number"),
        ("--grid alpha=", "no values"),
        ("--grid alpha=1 --grid alpha=2", "twice"),
        ("--param alpha=1 --param alpha=2", "twice"),
        ("--char-ngram 2 --token-pattern a", "only character n-grams"),
        ("--char-ngram 2 --tokenizer whitespace", "only character n-grams"),
        ("--grid alpha=0.1..1", "--trials"),
        ("--grid alpha=1..0.1 --trials 2", "lower first"),
        ("--grid alpha=1 --model lr", "parameter of nb"),
        ("--grid ngram=1,2 --ngram 1", "also set"),
        ("--grid ngram=1..3 --trials 2", "list of orders"),
        ("--model auto", "fixed blend"),
        ("--trials 0", "1 or more"),
        ("--test corpus.csv --holdout 0.2", "does not go with"),
        ("--save corpus.csv", "part of the input"),
        ("--study corpus.csv", "part of the input"),
    ],
)
def test_wrong_usage(run, line, message):
    assert message in run(line, status=2).err


def test_a_missing_optuna_prints_its_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert "pip install optuna" in run("--trials 2", status=2).err


def test_too_few_works(run):
    library(["ann", "bob"], range(2)).to_csv("corpus.csv", index=False)
    assert "no score of its own" in run("--model nb").out
    library(["ann", "bob"], range(1)).to_csv("corpus.csv", index=False)
    assert "nothing to test on" in run("", status=1).err


def test_the_report_has_every_figure(run):
    run("--grid ngram=1,1-2 --grid alpha=0.1,1 --report r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 7
    assert "&lt;b&gt;cy" in page and "<b>cy" not in page


def test_a_study_notices_a_changed_word_list(run):
    Path("stop.txt").write_text("bab")
    run("--grid stop-words=none,stop.txt --param alpha=1 --study s")
    Path("stop.txt").write_text("bad")
    assert "space" in run("--grid stop-words=none,stop.txt --param alpha=1 --study s", status=1).err


def test_the_page_of_classify_shows_what_a_reduction_keeps(run, cli):
    cli("classify", "corpus.csv", "--model", "nb", "--reduce", "pca:4", "--report", "r.html")
    assert "Variance kept" in Path("r.html").read_text(encoding="utf-8")
