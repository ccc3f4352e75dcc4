"""`predict` and `tokenize` write the same bytes in small batches as in one."""

import json
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from textfeat import classify, read_corpus, save
from textfeat.store.tables import write_table, write_tables

KNOWN = str(files("textfeat.corpora") / "en.csv")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("streaming") / "en.model"
    save(classify(read_corpus(KNOWN), model="nb", evaluate=False).model, path)
    return path


@pytest.fixture
def both_ways(cli, monkeypatch):
    """Runs a command in one batch and in many, and checks that nothing tells them apart."""
    write_table({"text": ["", *read_corpus(KNOWN).texts[:8], "你好", ""]}, Path("new.csv"))

    def run(*arguments, **options):
        results = []
        for size in (2**20, 100):
            monkeypatch.setattr("textfeat.cli.batches._THREAD_BYTES", size)
            result = cli(*arguments, "--jobs", "1", **options)
            results.append((result, [path.read_bytes() for path in Path().glob("out.*")]))
        assert results[0] == results[1]
        return results[0][0]

    return run


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--json", "--explain"],
        ["--json", "-o", "out.csv"],
        *(["-o", f"out.{ending}"] for ending in ("tsv", "jsonl", "parquet")),
    ],
)
def test_predictions_and_warnings_are_the_same(both_ways, model, options):
    result = both_ways("predict", model, "new.csv", *options)
    assert result.err.count("3 of 11 texts get no prediction") == 1
    assert result.err.count("2 empty text(s), id 1, 11") == 1
    if result.json:
        assert [record["id"] for record in result.json] == [str(row) for row in range(1, 12)]
        assert result.out == json.dumps(result.json, ensure_ascii=False) + "\n"


def test_a_late_error_leaves_the_earlier_file(both_ways, model):
    Path("out.csv").write_text("earlier")
    Path("bad.csv").write_text("id,text\n" + "1,some words\n" * 50 + "1,2,3\n")
    assert "line 52" in both_ways("predict", model, "bad.csv", "-o", "out.csv", status=1).err
    assert Path("out.csv").read_text() == "earlier"
    assert not list(Path().glob(".*"))


def test_a_small_input_fails_before_any_output(cli, model):
    where = ["--where", "author=diarist", "--where", "author=nobody"]
    assert cli("predict", model, KNOWN, *where, status=1).out == ""


def test_tokens_are_the_same(both_ways):
    assert len(both_ways("tokenize", "new.csv", "--json").json) == 11
    assert both_ways("tokenize", stdin="One, two\r\n\r\n" * 50).out == "one two\n\n" * 50
    assert both_ways("tokenize", "--json").json == []


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_tables_written_in_turn_are_one_table(tmp_path, monkeypatch, ending):
    monkeypatch.setattr("textfeat.store.tables._ROW_GROUP_CELLS", 1)
    chance = np.random.default_rng(0)
    numbers = chance.standard_normal(2400) * 10.0 ** chance.integers(-12, 18, 2400)
    numbers[:3] = 0, 2, np.nan
    table = {"id": [f"r{row}" for row in range(2400)], "p": numbers}
    # Short columns are spelled by Python, and long ones by Arrow.
    runs = ({name: own[at : at + 100] for name, own in table.items()} for at in range(0, 2400, 100))
    one, many = tmp_path / f"one.{ending}", tmp_path / f"many.{ending}"
    write_table(table, one)
    write_tables(runs, many)
    assert read_corpus(many, text="id").texts == table["id"]
    if ending != "xlsx":  # It holds the time of writing.
        assert one.read_bytes() == many.read_bytes()
    if ending == "csv":
        written = [repr(number).replace("nan", "") for number in numbers.tolist()]
        assert read_corpus(one, text="p").texts == written
