from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from invented import library, write

from textfeat import InputError, UsageError, read_corpus, verify
from textfeat.stylometry.copies import rounds
from textfeat.stylometry.known import Shelf

# Close enough in manner to pass for writers of one kind.
alike, by = partial(library, manner=0.25), partial(write, manner=0.25)
KNOWN = alike(["Ann", "Bob", "Cy", "Di", "Ed"], words=3000)
OWN = [by("Ann", work) for work in range(10, 20)]
STRANGERS = [by(f"Stranger {number}", 0) for number in range(20)]


def verdicts(known, texts, author="Ann", **more):
    return verify(read_corpus(known), texts, author, **more).verdicts


def share(found, verdict):
    return np.mean([each.verdict == verdict for each in found])


def test_the_author_is_verified_and_strangers_are_not():
    assert share(verdicts(KNOWN, OWN), "yes") >= 0.8
    assert share(strangers := verdicts(KNOWN, STRANGERS), "yes") == 0
    assert share(strangers, "no") >= 0.7
    assert share(verdicts(KNOWN, OWN, "Bob"), "no") >= 0.9


def test_authors_who_write_alike_are_not_verified():
    same = library(["Ann", "Bob", "Cy", "Di"], words=3000, manner=0)
    assert share(verdicts(same, [write("Ann", n, manner=0) for n in range(10, 40)]), "yes") == 0


def test_a_verdict_does_not_depend_on_the_other_texts():
    texts = [OWN[0], OWN[1][:700], STRANGERS[0] * 5]
    together = [each.probability for each in verdicts(KNOWN, texts)]
    assert together == pytest.approx([verdicts(KNOWN, [text])[0].probability for text in texts])


@pytest.mark.parametrize("authors", [["Ann"], ["Ann", "Bob"]])
def test_too_few_imposters(authors, caplog):
    found = verdicts(KNOWN[KNOWN.author.isin(authors)], OWN)
    assert all(each.verdict == "undecided" and "too few imposters" in each.note for each in found)
    assert "too few imposters" in caplog.text and "Add texts by other writers" in caplog.text


def test_losing_to_a_single_imposter_is_still_a_no():
    assert verdicts(KNOWN[KNOWN.author <= "Bob"], OWN[:1], "Bob")[0].verdict == "no"


def test_unlike_authors_are_no_imposters():
    known = pd.concat([alike(["Ann"]), library(["X", "Y", "Z"], manner=1.5)])
    result = verify(read_corpus(known), OWN + STRANGERS, "Ann")
    assert (result.imposters, result.too_unlike) == ([], ["X", "Y", "Z"])
    assert share(result.verdicts, "yes") == 0


def test_texts_that_cannot_be_verified_say_why():
    texts = ["", "123 !", "bab bad", "Это совсем другой язык. " * 200, KNOWN.text[7]]
    found = verdicts(KNOWN, texts)
    causes = ["no words", "no words", "too short", "too unlike", "among the known texts of Bob"]
    assert all(cause in each.note for cause, each in zip(causes, found, strict=True))
    assert share(found, "yes") == 0


def test_one_known_work_of_each_author_will_do():
    known = alike(["Ann", "Bob", "Cy", "Di"], [0], words=15000)
    assert share(verdicts(known, OWN), "yes") > 0.5 > 5 * share(verdicts(known, STRANGERS), "yes")


def test_wrong_requests():
    with pytest.raises(UsageError, match="Choices: Ann, Bob"):
        verdicts(KNOWN, OWN, "Anne")
    with pytest.raises(UsageError, match="--author 'Zed'"):
        verdicts(KNOWN, OWN, ["Ann", "Zed"])
    with pytest.raises(UsageError, match="Unknown option 'ngram'"):
        verdicts(KNOWN, OWN, ngram=(1, 2))
    with pytest.raises(InputError, match="no text to test"):
        verdicts(KNOWN, None)
    with pytest.raises(InputError, match="too little text by Ann"):
        verdicts(pd.concat([alike(["Ann"], [0], words=30), alike(["Bob", "Cy"])]), OWN)


def test_command(cli):
    asked = alike(["Ann", "Zed"], [10], words=3000)
    KNOWN.rename(columns={"author": "hand"}).to_csv("known.csv")
    asked[["id", "text"]].to_csv("asked.csv", index=False)
    arguments = "verify", "known.csv", "asked.csv", "--author", "ann", "--label", "hand"
    found = cli(*arguments, "--json", "-o", "out.csv").json
    assert [(row["id"], row["verdict"]) for row in found] == [("Ann10", "yes"), ("Zed10", "no")]
    assert list(pd.read_csv("out.csv").probability) == pytest.approx(
        [row["probability"] for row in found]
    )
    assert "Imposters: Bob, Cy, Di, Ed" in cli(*arguments).out
    cli(*arguments, "-o", "asked.csv", status=2)

    pd.concat([KNOWN, asked.assign(author="?")]).to_csv("all.csv")
    assert cli("verify", "all.csv", "--author", "Ann", "--unknown", "?", "--json").json == found


def test_federalist(data_dir):
    corpus = read_corpus([data_dir / "federalist.csv.gz", data_dir / "en_works.csv.gz"])
    labels = np.array(corpus.labels)
    novelists = set(labels[85:])

    def verified(author, *others):
        known = corpus.take(np.flatnonzero(np.isin(labels, [author, *others, "disputed"])))
        return share(verify(known, None, author, unknown="disputed").verdicts, "yes")

    assert verified("Hamilton", "Jay") == verified("Hamilton", "Jay", *novelists) == 0
    assert verified("Hamilton", "Jay", "Madison") == 0


def test_short_rows_of_no_named_work_are_read_together():
    rows = alike(["Ann", "Bob", "Cy", "Di"], range(300), words=40).drop(columns="work")
    assert share(verdicts(rows, OWN), "yes") > 0.5
    assert share(verdicts(rows, STRANGERS), "yes") <= 0.1


def test_every_author_is_tested_as_if_alone(monkeypatch):
    monkeypatch.setattr("textfeat.stylometry.known._IMPOSTER_SLICES", 40)
    known, texts = read_corpus(KNOWN), OWN[:1]
    alone = verify(known, texts, "Cy")
    sizes, tokens = [], Shelf.tokens
    monkeypatch.setattr(Shelf, "tokens", lambda *own: sizes.append(len(own[1])) or tokens(*own))
    result = verify(known, texts)
    assert sum(size > len(texts) for size in sizes) == 1
    assert [each for each in result.verdicts if each.author == "Cy"] == alone.verdicts
    assert [each.author for each in result.candidates] == ["Ann", "Bob", "Cy", "Di", "Ed"]
    assert result.conclusions[0].startswith("Ann is confirmed against 4 imposters.")
    assert alone.conclusions[0] == "Cy is rejected."
    twice = replace(result, verdicts=[replace(each, verdict="yes") for each in result.verdicts])
    assert "so none is confirmed" in twice.conclusions[0]
    never = replace(result, verdicts=[replace(each, verdict="no") for each in result.verdicts])
    assert never.conclusions[0].startswith("None of the known authors is confirmed.")


def test_an_author_of_little_text_does_not_stop_the_others():
    found = verdicts(pd.concat([KNOWN, alike(["Al"], [0], words=30)]), OWN[:1], None)
    assert (found[0].author, found[0].verdict, found[1].verdict) == ("Al", "undecided", "yes")
    assert "too little known text" in found[0].note


def test_copies_are_left_out():
    """A stranger's work, filed under Ann, would vouch for itself."""
    work = by("Stranger", 0, words=3000)
    known = pd.concat([KNOWN, alike(["Ann"], [99]).assign(text=work)])
    texts = [work, work.upper().replace(" ", "\r\n"), work[:5000], f"{STRANGERS[1]} {work}", OWN[0]]
    *found, other = verdicts(known, texts)
    assert all("known texts of Ann; judged without that copy" in each.note for each in found)
    assert [each.probability for each in found] == pytest.approx(
        [each.probability for each in verdicts(KNOWN, texts[:-1])]
    )
    assert not other.note


@pytest.mark.parametrize("others", [[], ["Bob", "Cy"]])
def test_a_copy_of_all_that_is_known_of_the_author(others):
    only = alike(["Ann"], [0], words=6000)
    [found] = verdicts(pd.concat([only, alike(others)]), list(only.text))
    assert found.verdict == "undecided" and "too little known text" in found.note


def test_many_copies_share_a_few_rounds():
    found = rounds([frozenset(), *(frozenset([row]) for row in range(1, 500))])
    assert len(found) == 11 and found.pop(frozenset()) == [0]
    assert all(left_out == set(texts) for left_out, texts in found.items())


def test_command_with_several_authors(cli, tmp_path):
    KNOWN.to_csv("known.csv")
    (tmp_path / "letter.txt").write_text(OWN[0])
    arguments = "verify", "known.csv", "letter.txt"
    found = cli(*arguments, "--author", "bob", "--author", "Ann", "--author", "Bob", "--json").json
    assert [(row["author"], row["verdict"]) for row in found] == [("Bob", "no"), ("Ann", "yes")]
    said = cli(*arguments, "--report", "page.html").out
    for text in said, (tmp_path / "page.html").read_text(encoding="utf-8"):
        assert "Ann is confirmed" in text and "a few in a hundred" in text and "Ed" in text
    assert "known texts come first" in cli("verify", "letter.txt", "known.csv", status=2).err
    assert "known texts come first" in cli("verify", "letter.txt", "letter.txt", status=1).err
