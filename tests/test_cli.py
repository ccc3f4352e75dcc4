import csv
import io
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from textfeat.corpora import sample_path

from textfeat import load, read_corpus

EN, ZH, RU = map(sample_path, ("en", "zh", "ru"))
TEXTFEAT = [sys.executable, "-m", "textfeat"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_vectorize_then_classify(cli):
    assert "72 texts" in cli("vectorize", ZH, "--lang", "zh", "--ngram", "1-2").out
    result = cli("classify")
    assert "4-fold cross-validation, by work" in result.out and "日记人" in result.out
    assert "what the feature file allows" in result.err
    facts = cli("inspect", "features.npz", "--json").json
    assert (facts["rows"], facts["groups"], facts["settings"]["ngram"]) == (72, 12, [1, 2])
    assert "cannot change a feature file" in cli("classify", "--ngram", "1", status=2).err


def test_classify_save_predict(cli):
    scores = cli("classify", RU, "--test", RU, "--model", "nb", "--save", "m", "--json").json
    assert scores["confusion"] == [[24, 0, 0], [0, 24, 0], [0, 0, 24]]
    assert {"accuracy", "macro_f1", "log_loss", "classes"} <= scores.keys()
    cli("predict", "m", sample_path("ru_unsigned"), "-o", "who.csv")
    written = rows_of(Path("who.csv").read_text(encoding="utf-8"))
    assert [row["prediction"] for row in written] == ["летописец", "рассказчица", "репортёр"]
    assert list(written[0])[:5] == [
        "id",
        "prediction",
        *(f"p_{name}" for name in scores["classes"]),
    ]
    assert rows_of(cli("predict", "m", sample_path("ru_unsigned")).out) == written
    assert cli("predict", "m", sample_path("ru_unsigned"), "--explain", "--json").json[0][
        "evidence"
    ]
    assert "летописец" in cli("inspect", "m").out


def test_rows_without_a_label_are_predicted(cli):
    lines = EN.read_text(encoding="utf-8").replace("en-01,chronicler", "en-01,")
    Path("in.csv").write_text(lines.replace("en-72,reporter", "en-72,Unknown"), encoding="utf-8")
    result = cli("classify", "in.csv", "--unknown", "unknown", "-o", "who.csv", "--explain")
    written = rows_of(Path("who.csv").read_text(encoding="utf-8"))
    assert {row["id"]: row["prediction"] for row in written} == {
        "en-01": "chronicler",
        "en-72": "reporter",
    }
    assert "en-72" in result.out and written[0]["evidence"] in result.out


def test_like_reuses_columns_and_weights(cli):
    cli("vectorize", EN, "--stem", "--char-ngram", "3", "--ngram", "1", "--style", "basic")
    cli("vectorize", EN, "--like", "features.npz", "--where", "author=diarist", "-o", "new.npz")
    old, new = load("features.npz"), load("new.npz")
    assert new.names == old.names and (new.matrix != old.matrix[24:48]).nnz == 0
    cli("vectorize", EN, "--like", "features.npz", "--lemma", "-o", "new.npz", status=2)


def test_the_five_basic_style_columns(cli):
    cli(
        "vectorize",
        "-",
        "--format",
        "csv",
        "--style",
        "basic",
        stdin='text\n"The cat sat. The end!"\n',
    )
    assert load("features.npz").matrix.toarray()[0, -5:] == pytest.approx([5, 2.5, 0.8, 3, 2 / 21])


def test_an_empty_text_is_a_zero_row(cli):
    Path("in.csv").write_text("id,text\na,one\nb,\nc,None\n")
    assert "empty" in cli("vectorize", "in.csv", "--weight", "count").err
    features = load("features.npz")
    assert (features.ids, features.names) == (["a", "b", "c"], ["none", "one"])
    assert features.matrix.toarray().tolist() == [[0, 1], [0, 0], [1, 0]]


def test_tokenize(cli):
    assert (
        cli("tokenize", "--lemma", stdin="Кошки спят\n\n我的猫\n").out
        == "кошка спать\n\n我 的 猫\n"
    )
    assert len(cli("tokenize", ZH).out.splitlines()) == 72


def test_user_words_go_with_a_saved_model(cli):
    Path("words.txt").write_text("据介绍\n", encoding="utf-8")
    cli(
        "classify",
        ZH,
        "--model",
        "nb",
        "--user-dict",
        "words.txt",
        "--save",
        "m",
        "-o",
        "a.csv",
        "--test",
        ZH,
    )
    Path("words.txt").unlink()
    subprocess.run([*TEXTFEAT, "predict", "m", ZH, "-o", "b.csv", "--jobs", "2"], check=True)
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()
    assert "据介绍" in load("m").counters[0].vocabularies["word"].lexicon


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["vectorize", EN, "--max-df", "1"], 2, "one text or all"),
        (["vectorize", EN, "--ngrams", "2"], 2, "--ngram"),
        (["vectorize", EN, "--ngram", "3-2"], 2, "the lower first"),
        (["vectorize", EN, "--ngram", "1-99999"], 2, "from 1 to 20"),
        (["vectorize", EN, "--hash", "8", "--min-df", "2"], 2, "--hash keeps no vocabulary"),
        (["vectorize", EN, "--char-ngram", "2", "--stem"], 2, "apply to words"),
        (["vectorize", EN, "--min-df", "73"], 1, "--min-df 73"),
        (["vectorize", EN, "-o", "features.csv"], 2, ".npz"),
        (["vectorize", EN, "-o", "absent/features.npz"], 1, "no folder"),
        (["vectorize", EN, "--jobs", "0"], 2, "--jobs"),
        (["vectorize", "absent.csv"], 1, "absent.csv"),
        (["classify"], 1, "textfeat vectorize"),
        (["classify", EN, "--model", "nb", "--param", "aplha=1"], 2, "Did you mean alpha"),
        (["classify", EN, "--save", "a.csv", "-o", "a.csv"], 2, "both named"),
        (["classify", EN, "--no-evaluate"], 2, "--save"),
        (["predict", EN, EN], 1, "not a textfeat"),
    ],
)
def test_errors_name_their_cause_and_write_nothing(cli, arguments, status, message):
    result = cli(*arguments, status=status)
    assert message in result.err and not result.out and not list(Path().iterdir())


def test_no_input_is_overwritten(cli):
    shutil.copy(EN, "in.csv")
    cli("vectorize", "in.csv")
    cli("classify", "--save", "m", "--model", "nb")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for arguments in (
        ["vectorize", "in.csv", "-o", "in.csv"],
        ["vectorize", "in.csv", "--like", "features.npz"],
        ["classify", "--save", "features.npz"],
        ["classify", EN, "--test", "in.csv", "-o", "./in.csv"],
        ["classify", EN, "--stop-words", "in.csv", "--save", "in.csv"],
        ["predict", "m", "in.csv", "-o", "in.csv"],
    ):
        assert "part of the input" in cli(*arguments, status=2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_control_characters_never_reach_the_terminal(cli):
    Path("in.csv").write_text(
        EN.read_text(encoding="utf-8").replace("diarist", "\x1b[2J\x9b"), encoding="utf-8"
    )
    cli("vectorize", "in.csv")
    results = [
        cli("classify", "--model", "nb"),
        cli("classify", "--model", "nb", "--json"),
        cli("classify", "--unknown", "x", status=2),
        cli("inspect", "features.npz"),
        cli("tokenize", "--tokenizer", "whitespace", stdin="\x1b[2J\x9b"),
    ]
    for result in results:
        shown = result.out + result.err
        assert "[2j" in shown.lower() and not {"\x1b", "\x9b"} & set(shown)


@pytest.mark.parametrize(
    "arguments",
    [
        ["vectorize", RU, "--ngram", "1-2", "--lemma", "-o"],
        ["classify", ZH, "--no-evaluate", "--save"],
    ],
)
def test_files_depend_on_neither_jobs_nor_the_hash_seed(tmp_path, arguments):
    for number in "1", "2":
        command = [*TEXTFEAT, *arguments, tmp_path / f"{number}.npz", "--jobs", number]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": number})
    assert (tmp_path / "1.npz").read_bytes() == (tmp_path / "2.npz").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "numba", "pandas", "sklearn", "nltk"}),
        (["tokenize", EN], {"scipy.sparse", "pandas"}),
        (["style", EN], {"scipy.sparse"}),
        (["vectorize", EN, "--stem"], {"sklearn", "nltk"}),
        (["vectorize", EN], {"pandas", "sklearn", "nltk", "matplotlib"}),
    ],
)
def test_start_up_loads_nothing_needless(tmp_path, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", *TEXTFEAT[1:], *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded and not loaded & unwanted


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [*TEXTFEAT, "tokenize", EN, "-q"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert result.stderr == b""


def test_progress_shows_on_a_terminal_only(cli):
    assert "Cross-validating" not in cli("classify", EN).err
    assert cli("classify", EN, "--quiet").err == ""
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(
        [*TEXTFEAT, "classify", EN, "--model", "nb"], stderr=terminal, env=environment, check=True
    )
    os.close(terminal)
    assert b"Cross-validating" in os.read(screen, 2**16)
    os.close(screen)


def test_a_newcomers_slips_name_their_fix(cli, tmp_path):
    corpus = read_corpus(sample_path("ru"))
    (tmp_path / "books").mkdir()
    for number, text in enumerate(corpus.texts[:5]):
        (tmp_path / f"books/Кто-то - {number}.txt").write_bytes(text.encode("cp1251", "replace"))
    error = cli("classify", "books", status=1).err
    assert "and 4 more: read as cp1251" in error and error.count("read as") == 1
    assert "AUTHOR/WORK.txt" in error
    assert "model comes before" in cli("predict", "books", "m.model", status=1).err
    assert "with -o" in cli("vectorize", "books", "out.npz", status=1).err
    cli("vectorize", "books")
    assert "Vectorize the corpus again" in cli("classify", status=1).err


def test_a_placeholder_label_and_a_useless_model_are_pointed_out(cli, tmp_path):
    labels = ["Poe"] * 9 + ["Twain"] * 3 + ["Disputed"] * 2
    rows = [f"{label},Tale {at},the word{at}" for at, label in enumerate(labels)]
    (tmp_path / "c.csv").write_text("\n".join(["author,work,text", *rows]))
    ran = cli("classify", "c.csv", "--model", "nb")
    assert "--unknown Disputed" in ran.err and "no better than" in ran.out
    ran = cli("classify", "c.csv", "--model", "nb", "--unknown", "disputed")
    assert "--unknown" not in ran.err and "Tale 13" in ran.out


def test_the_commonest_features_are_no_style_measures(cli):
    cli("vectorize", EN, "--style", "full")
    assert cli("inspect", "features.npz", "--json").json["commonest"][0] == "the"
