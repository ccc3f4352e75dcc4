from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from invented import library, write

from textfeat import InputError, UsageError, classify, read_corpus, rolling, save, style_changes


def book(*parts, words=400):
    """Chapters numbered from 1, given each author with a number of chapters."""
    authors = [author for author, chapters in parts for _ in range(chapters)]
    texts = [write(author, 100 + at, words) for at, author in enumerate(authors)]
    return pd.DataFrame({"id": range(1, len(texts) + 1), "text": texts})


@pytest.fixture(scope="module")
def model():
    return classify(read_corpus(library(["Ann", "Bob"])), model="delta", evaluate=False).model


def test_a_change_of_hand_is_found_between_its_rows():
    chapters = book(("Ann", 20), ("Bob", 10))
    change = style_changes(read_corpus(chapters)).changes[0]
    assert (change.previous_id, change.id, change.offset) == ("20", "21", 0)
    assert change.position == chapters.text[:20].str.len().sum()
    assert (change.size, change.significant, change.p_value) == ("strong", True, 0.001)
    before, after = (" ".join(part).split() for part in (chapters.text[:20], chapters.text[20:]))
    assert all(after.count(w) / len(after) > before.count(w) / len(before) for w in change.more)


def test_both_ends_of_an_insertion_are_found_in_one_text():
    text = " ".join(book(("Ann", 15), ("Bob", 15), ("Ann", 15)).text)
    places = sorted(change.position / len(text) for change in style_changes(text).changes[:2])
    assert places == pytest.approx([1 / 3, 2 / 3], abs=0.02)


def test_scores_follow_the_formula():
    chapters = book(("Ann", 7), ("Bob", 5), words=200)
    chapters["text"] = chapters.text.str.replace(r"\b[^bd ]\w+", "x", regex=True)
    counts = chapters.text.str.split().map(lambda words: pd.Series(words).value_counts())
    roots = np.sqrt(pd.DataFrame(list(counts)).fillna(0).to_numpy() / 200)
    rows = (roots - roots.mean(axis=0)) / roots.std(axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    expected = [
        ((rows[:at].mean(axis=0) - rows[at:].mean(axis=0)) ** 2).sum()
        / (rows.var(axis=0, ddof=1).sum() * (1 / at + 1 / (12 - at)))
        for at in range(2, 11)
    ]
    scores = [each.score for each in style_changes(read_corpus(chapters), window=500).windows]
    assert scores[2:11] == pytest.approx(expected, rel=1e-5)
    assert scores[:2] + scores[11:] == [None] * 3


def test_shuffled_chapters_seldom_pass_for_more_than_chance():
    """A chapter's windows are alike, which shuffling single windows would take for change."""
    chapters = book(("Ann", 8), ("Bob", 8), ("Cy", 8))
    shuffles = (read_corpus(chapters.sample(frac=1, random_state=seed)) for seed in range(30))
    assert sum(style_changes(each).changes[0].p_value <= 0.05 for each in shuffles) <= 4


def test_a_change_of_subject_is_more_than_chance_but_not_significant():
    chapters = book(("Ann", 30))
    chapters.loc[15:, "text"] += " harpoon whale deck mast sail rope tide gull crew oar" * 3
    result = style_changes(read_corpus(chapters))
    change = result.changes[0]
    assert (change.id, change.p_value) == ("16", 0.001)
    assert (change.size, change.significant) == ("usual", False)
    assert change.score < result.threshold


def test_a_text_that_never_varies_has_no_change():
    corpus = read_corpus(pd.DataFrame({"text": ["the same words again " * 30] * 20}))
    assert style_changes(corpus).changes[0].p_value == 1


def test_windows_cover_long_short_and_empty_rows(model):
    texts = ["", write("Ann", 1, 2000), "", *(write("Bob", n, 9) for n in range(100)), ""]
    corpus = read_corpus(pd.DataFrame({"id": range(len(texts)), "text": texts}))
    result, whole = rolling(corpus, model, window=600), "".join(texts)
    assert (result.windows[0].start, result.windows[-1].end) == (0, len(whole))
    assert all(first.end == second.start for first, second in pairwise(result.windows))
    for each in result.windows:
        assert 300 <= each.end - each.start <= 1200
        assert texts[int(each.id)][each.offset :][:3] == whole[each.start :][:3]


def test_a_model_follows_the_authors(model):
    chapters = book(("Ann", 4), ("Bob", 3), ("Ann", 2))
    result = rolling(read_corpus(chapters), model, window=1500)
    stretches = [(each.id, each.last_id, each.prediction) for each in result.stretches]
    assert stretches == [("1", "4", "Ann"), ("5", "7", "Bob"), ("8", "9", "Ann")]
    found = [list(each.probabilities.values()) for each in result.windows]
    np.testing.assert_allclose(found, model.predict_proba(list(chapters.text)))


def test_wrong_requests():
    with pytest.raises(InputError, match="no words"):
        style_changes("1 2 3")
    with pytest.raises(InputError, match="longer text"):
        style_changes("A few words.")
    with pytest.raises(InputError, match="read_corpus"):
        style_changes(["a list"])
    with pytest.raises(UsageError, match="--window 0"):
        style_changes(write("Ann", 0), window=0)


def test_a_model_of_table_columns_is_refused():
    corpus = read_corpus(library(["Ann", "Bob"], words=30).assign(age=range(12)), columns="age")
    with pytest.raises(InputError, match="without --with"):
        rolling(corpus, classify(corpus, model="nb", evaluate=False).model)


def test_command(cli, model):
    book(("Ann", 12), ("Bob", 12)).to_csv("book.csv", index=False)
    save(model, "m.model")
    assert "between 12 and 13" in cli("rolling", "book.csv").out
    found = cli("rolling", "book.csv", "--json", "-o", "scores.csv").json
    assert found["changes"][0]["id"] == "13"
    assert len(pd.read_csv("scores.csv")) == len(found["windows"])

    using = "rolling", "book.csv", "--using", "m.model", "--window", 1500
    assert "13 to 24" in cli(*using, "-o", "who.csv").out
    last = cli(*using, "--json").json["windows"][-1]
    assert last["probabilities"]["Bob"] == pytest.approx(pd.read_csv("who.csv").p_Bob.iloc[-1])
    assert "--stem does not go" in cli(*using, "--stem", status=2).err
    assert "--keep-case does not go" in cli(*using, "--keep-case", status=2).err
    cli("rolling", "book.csv", "-o", "book.csv", status=2)


def test_red_chamber_changes_after_chapter_80(data_dir):
    changes = style_changes(read_corpus(data_dir / "red_chamber.csv.gz")).changes
    assert [change.previous_id for change in changes if change.significant] == ["80"]
