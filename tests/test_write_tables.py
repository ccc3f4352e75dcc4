"""Tables and matrices as other programs, and our own reader, see them."""

import csv
import io
import json
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.io import mmread
from sklearn.datasets import load_svmlight_file

from textfeat import Corpus, read_corpus, save, vectorize
from textfeat.errors import InputError, UsageError
from textfeat.store.matrices import side_files
from textfeat.store.tables import check_table_path, printable, write_table

CELLS = st.text("a1я中=+-@'\",;\t\n\x1b\u2028_ 😀", min_size=1, max_size=8)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
@settings(derandomize=True, max_examples=40)
@given(st.lists(st.tuples(CELLS.map(str.strip).filter(bool), CELLS), min_size=1, max_size=5))
@example([("'=1", "_x000D_"), ("<r>a</r>", "http://a"), ("-1", "007")])
def test_a_table_reads_back_the_same(tmp_path_factory, ending, rows):
    ids, texts = [id for id, _ in rows], [f"a{text}" for _, text in rows]
    path = tmp_path_factory.getbasetemp() / f"table.{ending}"
    write_table({"id": ids, "text": texts}, path)
    corpus = read_corpus(path)
    assert (corpus.ids, corpus.texts) == (ids, texts)


def test_a_csv_is_safe_in_excel(tmp_path):
    labels = ["=1+1", "+a", "-1+1", "@a", "-1", "+2.5e3", "Чехов"]
    write_table({"=p": labels, "n": np.arange(-7, 0)}, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf'=p,n\r\n'=1+1,-7\r\n")
    written = [row[0] for row in rows_of(tmp_path / "t.csv")[1:]]
    assert written == ["'=1+1", "'+a", "'-1+1", "'@a", "-1", "+2.5e3", "Чехов"]


def test_numbers_stay_numbers(tmp_path):
    table = {"id": ["\ud800", "\u2028"], "p": np.array([0.1, np.nan], np.float32)}
    write_table(table, tmp_path / "t.JSONL")
    lines = (tmp_path / "t.JSONL").read_text().splitlines()
    assert list(map(json.loads, lines)) == [
        {"id": "\\ud800", "p": 0.1},
        {"id": "\u2028", "p": None},
    ]


@pytest.mark.parametrize(
    ("terminal", "expected"),
    [(False, 'p_\x1b,n\n"я\r",1\n'), (True, "p_\\x1b,n\nя\\r,1\n")],
)
def test_standard_output(monkeypatch, terminal, expected):
    class Screen(io.BytesIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Screen(), "ascii"))
    write_table({"p_\x1b": ["я\r"], "n": np.array([1])}, None)
    assert sys.stdout.buffer.getvalue().decode() == expected


def test_printable():
    assert printable("я 中\x1b[2J\x9b\u202e\n\udcff") == r"я 中\x1b[2J\x9b\u202e\n\udcff"


def test_what_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"\.csv"):
        check_table_path(tmp_path / "t.xls")
    with pytest.raises(InputError, match="does not fit in Excel"):
        write_table({"text": ["x" * 40_000]}, tmp_path / "t.xlsx")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("ending", ["mtx", "svm"])
def test_matrices_open_elsewhere(tmp_path, ending):
    dense = np.array([[1 / 3, 0, 2 / 3], [0, 1, 0], [0, 0, 0]])
    corpus = Corpus(["я a, я", "c", ""], list("xyz"), ["b", "a", ""])
    path = tmp_path / f"m.{ending}"
    save(vectorize(corpus, tokenizer="whitespace", idf=None, norm="l1"), path)
    rows, columns = map(rows_of, side_files(path))
    if ending == "mtx":
        matrix = mmread(path)
    else:
        matrix, targets = load_svmlight_file(path, n_features=3, zero_based=False)
        assert targets.tolist() == [int(row[3]) for row in rows[1:]] == [2, 1, 0]
    assert np.array_equal(matrix.toarray(), dense)
    assert [row[:3] for row in rows[:2]] == [["row", "id", "label"], ["1", "x", "b"]]
    assert columns == [["column", "feature"], ["1", "a,"], ["2", "c"], ["3", "я"]]


@pytest.mark.parametrize(
    ("labels", "targets"),
    [(["1", "-1"], "1 -1"), (["0", ""], "1 0"), (["7", "007"], "2 1"), (None, "0 0")],
)
def test_svmlight_targets(tmp_path, labels, targets):
    save(vectorize(Corpus(["", ""], ["a", "b"], labels), hash=1), tmp_path / "m.svm")
    assert (tmp_path / "m.svm").read_text().split() == targets.split()
