"""--config: the command line's options in a TOML file."""

from pathlib import Path

import pytest

from textfeat import load
from textfeat.settings import Settings

ROWS = "Title,Body,label,Age,Town\n" + "".join(
    f"T{row % 3},Word{row} and w{row % 2},{row % 2},{20 + row},{'ab'[row % 4 // 2]}\n"
    for row in range(20)
)


@pytest.fixture
def run(cli):
    Path("rows.csv").write_text(ROWS)

    def call(command, config, *more, status=0):
        Path("options.toml").write_text(config, encoding="utf-8-sig")
        return cli(command, "rows.csv", "--config", "options.toml", *more, status=status)

    return call


def test_a_file_means_the_same_as_the_options(cli, run):
    config = """
        text = ["Title", "Body"]
        ngram = [1, 2]
        min_df = 2
        max-df = 0.9
        keep-case = true
        stem = false
        output = "a.npz"
        [with]
        Age = ["log", "bins=3"]
        Town = "category"
    """
    run("vectorize", config)
    typed = "--text Title --text Body --ngram 1-2 --min-df 2 --max-df 0.9 --keep-case -o b.npz"
    cli("vectorize", "rows.csv", *typed.split(), "--with=Age:log:bins=3", "--with=Town:category")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()


def test_commands_without_features_read_a_file_too(run):
    assert len(run("style", 'text = "Body"\nstyle = "basic"', "--json").json) == 20


def test_an_unused_token_pattern_is_refused_but_stored_settings_still_load(run):
    config = 'char-ngram = 2\ntoken-pattern = "a"'
    assert "Add --ngram 1" in run("vectorize", config, status=2).err
    stored = Settings.of(char_ngram=2).options() | {"token_pattern": "a"}
    assert Settings.of(**stored).options() == stored


def test_the_command_line_wins_and_adds_to_tables(run):
    config = 'weight = "binary"\n[with]\nAge = ["raw"]'
    run("vectorize", config, "--weight", "count", "--with", "Town", "--with", "age:number")
    features = load("features.npz")
    assert features.settings.weight == "count"
    assert features.names[-4:-2] == ["column:Age raw", "column:Town=a"]


def test_parameters_are_a_table(run):
    config = 'model = "nb"\njson = true\n[param]\nalpha = 0.5'
    assert "nb alpha=0.5" in run("classify", config).out
    assert "nb alpha=2" in run("classify", config, "--param", "alpha=2").out


@pytest.mark.parametrize(
    ("config", "status", "words"),
    [
        ("ngrams = 2", 2, "Did you mean ngram?"),
        ('model = "lr"', 2, "Unknown vectorize option 'model'"),
        ('weight = "tfdf"', 2, "options.toml, weight:"),
        ("max-df = 1", 2, "could mean one text or all"),
        ('lemma = "yes"', 2, "true or false"),
        ('label = ["a", "b"]', 2, "give one value"),
        ("min-df = 2\nmin_df = 3", 2, "twice"),
        ("ngram = 1-2", 1, "line 1"),
        ("[with]\nAge = 3", 2, "give a list of steps"),
        ("[with.Age]\nbins = 3", 2, "give a list of steps"),
    ],
)
def test_wrong_files(run, config, status, words):
    assert words in run("vectorize", config, status=status).err


def test_a_missing_file(cli):
    assert "nowhere.toml" in cli("vectorize", "a.csv", "--config", "nowhere.toml", status=1).err


def test_the_file_is_not_overwritten(run):
    run("classify", "", "--save", "options.toml", status=2)
