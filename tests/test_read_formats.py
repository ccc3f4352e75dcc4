"""Workbooks, JSON, Parquet and frames."""

import contextlib
import datetime
import random
from pathlib import Path

import pandas as pd
import polars
import pytest
from xlsxwriter import Workbook

from textfeat.corpus import read_corpus
from textfeat.errors import InputError, UsageError
from textfeat.store.tables import write_table


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        with Workbook(tmp_path / "c.xlsx", {"default_date_format": "dd.mm.yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / "c.xlsx"

    return write


def test_workbook_cells_read_as_they_show(workbook, caplog):
    rows = [
        ["Letters"],
        [],
        ["", "id", "author", "text"],
        ["", datetime.date(2020, 5, 1), 1984, "a\rb"],  # Stored as _x000D_.
        [],
        ["", 2.5, "007", "x" * 32_767],
    ]
    corpus = read_corpus(workbook(Letters=rows))
    assert (corpus.ids, corpus.labels) == (["2020-05-01", "2.5"], ["1984", "007"])
    assert corpus.texts == ["a\nb", "x" * 32_767]
    assert "row 6: a cell has exactly 32,767 characters" in caplog.text


def test_the_sheet_with_the_texts_is_found(workbook):
    assert read_corpus(workbook(Notes=[["see over"]], A=[["text"], ["a"]])).texts == ["a"]
    path = workbook(A=[["text"], ["a"]], B=[["text"], ["b"]])
    assert read_corpus(path, sheet="b").texts == ["b"]
    with pytest.raises(InputError, match=r"\(A, B\).*--sheet"):
        read_corpus(path)


def test_a_merged_author_belongs_to_every_row(tmp_path):
    with Workbook(tmp_path / "c.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "author")
        sheet.merge_range("A2:A3", "Poe")
        sheet.write_column(0, 1, ["text", "a", "b", "c"])
    assert read_corpus(tmp_path / "c.xlsx").labels == ["Poe", "Poe", ""]


def test_shared_texts_count_each_time_they_are_used(workbook):
    with pytest.raises(InputError, match="once unpacked, is over the limit of 512 MB"):
        read_corpus(workbook(A=[["text"], *[["x" * 32_000]] * 17_000]))


def test_workbook_limits(tmp_path, monkeypatch):
    with Workbook(tmp_path / "c.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "a"])
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read_corpus(tmp_path / "c.xlsx")
    monkeypatch.setattr("textfeat.corpus.limits.OFFICE_BYTES", 100)
    with pytest.raises(InputError, match="once unpacked, is over the limit"):
        read_corpus(tmp_path / "c.xlsx")


@pytest.mark.parametrize(
    "content",
    [
        '{"author": 7, "text": "a\u2028b"}\r\n\n{"Text": "c", "author": null}\n',
        '[{"author": 7.0, "text": "a\\u2028b", "user": {"id": 1}}, {"text": "c"}]',
        '{"version": 1, "data": [{"author": "7", "text": "a\u2028b"}, {"text": "c"}]}',
        '{"author": [7, null], "text": ["a\u2028b", "c"]}',
        '{"author": {"0": 7}, "text": {"0": "a\u2028b", "1": "c"}}',
        '{"x": {"author": 7, "text": "a\u2028b"}, "y": {"text": "c"}}',
        '{"columns": ["author", "text"], "data": [[7, "a\u2028b"], [null, "c"]]}',
    ],
)
def test_json_layouts(tmp_path, content):
    (tmp_path / "c.json").write_bytes(content.encode())
    corpus = read_corpus(tmp_path / "c.json")
    assert (corpus.texts, corpus.labels) == (["a\u2028b", "c"], ["7", ""])


def test_one_json_line_with_a_list_inside(tmp_path):
    path = tmp_path / "c.jsonl"
    path.write_text('{"id": 12345678901234567890123, "text": "a b", "spans": [{"text": "a"}]}')
    corpus = read_corpus(path)
    assert (corpus.ids, corpus.texts) == (["12345678901234567890123"], ["a b"])


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"text": "a"}\n{"text" "b"}', "line 2"), ("[1]", "record 1"), ("[" * 10**5, "damaged")],
    ids=["syntax", "number", "depth"],
)
def test_broken_json(tmp_path, content, message):
    (tmp_path / "c.jsonl").write_text(content)
    with pytest.raises(InputError, match=message):
        read_corpus(tmp_path / "c.jsonl")


def test_frames_and_parquet(tmp_path):
    frame = pd.DataFrame({"Text": ["a", None], "label": [1984, None]}, pd.Index([5, 6], name="id"))
    frame.to_parquet(tmp_path / "c.parquet")
    for source in (frame, frame.convert_dtypes(), tmp_path / "c.parquet"):
        corpus = read_corpus(source)
        assert (corpus.ids, corpus.texts, corpus.labels) == (["5", "6"], ["a", ""], ["1984", ""])
    with pytest.raises(InputError, match="no text column"):
        read_corpus(frame.rename(columns={"Text": "x"}))


def test_a_polars_frame():
    corpus = read_corpus(polars.DataFrame({"text": ["a", None], "label": [1, None]}))
    assert (corpus.texts, corpus.labels) == (["a", ""], ["1", ""])


@pytest.mark.parametrize("source", [None, 5, [], "", [b"a"]])
def test_what_is_no_source(source):
    with pytest.raises(UsageError, match="A corpus is a path"):
        read_corpus(source)


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_damage_raises_only_our_error(tmp_path, ending):
    path = tmp_path / f"c.{ending}"
    write_table({"author": ["Poe", "Чехов"], "text": ['a, "b"\nc', "你好"]}, path)
    whole, chance = path.read_bytes(), random.Random(0)
    for _ in range(60):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + chance.randbytes(1) + chance.choice([b"", whole[at + 1 :]]))
        with contextlib.suppress(InputError):
            read_corpus(path)


def test_an_excel_97_workbook(tmp_path):
    """Written by xlwt: a sheet of notes, then a title, a date, a merged author and an empty row."""
    path = Path(__file__).with_name("letters.xls")
    corpus = read_corpus(path)
    assert (corpus.ids, corpus.labels) == (["2020-05-01", "2.5", "007"], ["Чехов", "Чехов", "1984"])
    assert corpus.texts == ["Ёлка\n你好", "café", "last"]
    (tmp_path / "cut.xls").write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match="damaged"):
        read_corpus(tmp_path / "cut.xls")
