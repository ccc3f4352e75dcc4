from functools import partial

import numpy as np
import pandas as pd
import pytest
from invented import library, write

from textfeat import InputError, UsageError, read_corpus, verify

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
    with pytest.raises(UsageError, match="--author"):
        verdicts(KNOWN, OWN, None)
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
