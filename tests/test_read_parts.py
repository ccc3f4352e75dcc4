"""However a corpus is cut into parts, it reads the same."""

import csv
import gzip
import io
import json
import logging
import pickle
import random
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from textfeat import read_batches, read_corpus
from textfeat.corpus.partition import join_parts, split_corpus
from textfeat.corpus.tallies import settle
from textfeat.errors import InputError, UsageError
from textfeat.store.tables import write_table

RUSSIAN = "Вечером мы долго сидели у реки и говорили о прошлом лете."
SIMPLIFIED = "我们昨天晚上在河边坐了很久，说起去年夏天的事情。"
TRADITIONAL = "我們昨天晚上在河邊坐了很久，說起去年夏天的事情。"
TABLE = {
    "author": ["poe", "Poe", "Twain", "", "Poe "] * 8,
    "year": ["1,234"] * 39 + ["2,5"],  # Only the last cell tells what a comma is.
    "title": [f"title {row}" for row in range(40)],
    "text": [f"the text\nof row {row}" * (row % 6 > 0) for row in range(40)],
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)


def write(content, name="c.csv"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def in_parts(source, size, **options):
    parts = split_corpus(source, size, **options)
    return join_parts(pickle.loads(pickle.dumps(part)) for part in parts)


@pytest.mark.parametrize("seed", range(150))
def test_any_csv_reads_as_the_csv_module_reads_it(seed):
    chance = random.Random(seed)
    separator, end = chance.choice(",;|"), chance.choice(["\n", "\r\n", "\r"])
    padding = " " * (chance.random() < 0.25)
    letters = chance.choice(['ab я\ufeff"\n,;|', '"\n,', 'a "'])

    def cell():
        text = "".join(chance.choices(letters, k=chance.randrange(9)))
        if chance.random() < 0.6 and not {"\n", separator} & set(text) and text.strip()[:1] != '"':
            return text  # Any quotes in it are stray ones.
        return '"' + text.replace('"', '""') + '"'

    lines = [[cell(), cell()] if chance.random() < 0.9 else [] for _ in range(30)]
    table = "\n".join(map((separator + padding).join, [["text", "other"], *lines, ["z", "z"]]))
    reader = csv.reader(io.StringIO(table), delimiter=separator, skipinitialspace=bool(padding))
    expected = [row[0] for row in reader if "".join(row).strip()][1:]
    content = (chance.choice(["", 'A 5" title\n\n']) + table).replace("\n", end)
    data = content.encode(chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    name = write(gzip.compress(data) if seed % 5 == 0 else data)

    whole = read_corpus(name)
    assert whole.texts == expected
    assert in_parts(name, chance.choice([1, 20, 100])) == whole


@pytest.mark.parametrize(
    ("last", "first"),
    [('a\t"plain"', "quoted"), ('a\t"two\nlines"', "quoted"), ('a\t"Go," he said', '"quoted"')],
)
def test_the_last_row_of_a_tsv_has_a_say_on_quotes(last, first):
    name = write("author\ttext\n" + 'a\t"quoted"\n' * 50 + last, "c.tsv")
    corpus = in_parts(name, 100)
    assert corpus.texts[0] == first
    assert corpus == read_corpus(name)


@pytest.mark.parametrize(
    ("line", "encoding"),
    [(RUSSIAN, "cp1251"), (SIMPLIFIED, "gb18030"), (TRADITIONAL, "big5"), (RUSSIAN, "utf-8")],
)
def test_an_encoding_that_shows_after_a_megabyte(line, encoding, caplog):
    texts = ["plain words " * 100] * 1000 + [line] * 20_000  # Blocks end within characters too.
    name = write("\n".join(["text", *texts]).encode(encoding))
    assert in_parts(name, 100_000).texts == texts
    assert caplog.text.count("read as") == (encoding != "utf-8")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"a,b,,c", "4 cell"),
        (b'a,"Go" on,', "a cell opens with a quote"),
        (b'a,"never closed,', "a cell opens with a quote"),
        (b"a,b,c", "a cell lies beyond"),
        (b"a,\xff,", "byte 0xFF"),
    ],
)
def test_errors_give_the_line_of_the_whole_file(row, message, end, pack):
    good = f'a,"{RUSSIAN}\n",\n'.encode() * 20
    name = write(pack((b"Title\n\nauthor,text,\n" + good + row + b"\na,b,\n").replace(b"\n", end)))
    for read in (lambda: read_corpus(name), lambda: in_parts(name, 300)):
        with pytest.raises(InputError, match=rf"^c\.csv, line 44: {message}"):
            read()


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx", "frame"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"where": ["author=poe", "title!=none"]},
        {"where": ["title=title 39"], "id": "title"},
        {"text": ["title", "text"], "columns": ["year"], "where": ["author!=twain"]},
        {"text": ["title", "text"]},
        {"profile": "author", "columns": ["year"]},
    ],
)
def test_every_format_and_option_gives_the_same_corpus_and_notices(ending, options, caplog):
    source = pd.DataFrame(TABLE) if ending == "frame" else Path(f"c.{ending}")
    if ending != "frame":
        write_table(TABLE, source)
    whole, notices = read_corpus(source, **options), sorted(caplog.messages)
    caplog.clear()
    corpus = in_parts(source, 100, **options)
    assert (corpus, corpus.columns, sorted(caplog.messages)) == (whole, whole.columns, notices)
    if "columns" in options or "text" in options:
        np.testing.assert_equal(corpus.texts.table.arrays, whole.texts.table.arrays)

    batches = list(read_batches(source, 100, **options))
    rows = [row for batch in batches for row in zip(batch.ids, batch.texts, strict=True)]
    assert rows == list(zip(whole.ids, whole.texts, strict=True))
    assert len(list(split_corpus(source, 100, **options))) > 1
    assert len(list(split_corpus(source, 10_000, **options))) == 1


def test_a_bad_table_cell_is_found_by_its_row():
    write_table(TABLE | {"year": ["1"] * 38 + ["x", "2"]}, Path("c.csv"))
    with pytest.raises(InputError, match="data row 39, column year"):
        in_parts("c.csv", 100, columns=["year:number"], where=["author!=Poe"])


def test_a_label_keeps_one_spelling_through_the_batches():
    name = write("author,text\n" + "poe,a\n" * 30 + "Poe,a\n" * 60)
    assert {label for batch in read_batches(name, 50) for label in batch.labels} == {"poe"}
    assert set(in_parts(name, 50).labels) == {"Poe"}


@pytest.mark.parametrize("indent", [None, 1])
def test_the_last_record_may_add_a_column(indent):
    records = [{"body": "a"}] * 30 + [{"Text": "b", "author": "Poe"}, {"text": "c"}]
    name = write("\n".join(json.dumps(record, indent=indent) for record in records), "c.jsonl")
    corpus = in_parts(name, 50)
    assert (corpus.texts, corpus.labels) == ([""] * 30 + ["b", "c"], [""] * 30 + ["Poe", ""])


@pytest.mark.parametrize("last", ['{"text" "b"}\n', '{"text": "cut o'])
def test_broken_json_lines_give_their_line_without_being_read_whole(last, monkeypatch):
    monkeypatch.delattr("textfeat.corpus.text_files.Text.read")
    with pytest.raises(InputError, match="line 31: broken JSON"):
        in_parts(write('{"text": "a"}\n' * 30 + last, "c.jsonl"), 50)


def test_several_inputs_and_standard_input(monkeypatch):
    def read(size):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"text\n" + b"piped\n" * 30)))
        return list(split_corpus(sources, size))

    sources = [write("author,text\n" + "Poe,a\n" * 30), "-", write("work,text\n", "none.csv")]
    corpus = join_parts(read(50))
    assert (corpus.labels, corpus.groups) == (["Poe"] * 30 + [""] * 30, None)
    assert corpus.ids == [str(row) for row in range(1, 61)]
    [part] = read(1000)
    assert join_parts([part]) == corpus


def test_parts_are_small_silent_and_read_from_any_folder(monkeypatch, caplog):
    for author in ("Poe", "Twain"):
        write((RUSSIAN * 400).encode("cp1251"), f"works/{author}/Letters.txt")
    table = b"text\n" + b"a row of some words\n" * 3000
    frame = pd.DataFrame({"text": [f"row {row} " * 9 for row in range(500)]})
    frame.to_parquet("c.parquet", row_group_size=200)
    sources = ["works", write(table), write(gzip.compress(table), "c.gz"), "c.parquet"]
    whole = read_corpus(sources)
    parts = [part.spooled(Path(f"{n}")) for n, part in enumerate(split_corpus(sources, 20_000))]
    assert max(len(pickle.dumps(part)) for part in parts) < 2000
    assert 3 <= sum(path.name.isdigit() for path in Path().iterdir()) <= 4  # those of c.gz

    monkeypatch.chdir("works")
    caplog.clear()
    tallies = [part.read().tally for part in parts]
    assert not caplog.messages
    assert len(settle(tallies)) == len(parts)
    assert caplog.text.count("read as") == 1 and "Letters.txt and 1 more: read as" in caplog.text
    assert join_parts(parts) == whole


def test_a_file_that_shrinks_is_noticed():
    parts = list(split_corpus(write("text\n" + "a\n" * 100), 50))
    write("text\na\n")
    with pytest.raises(InputError, match="changed while it was read"):
        join_parts(parts)


def test_streaming_limits_rows_and_not_files(monkeypatch):
    monkeypatch.setattr("textfeat.corpus.limits.UNPACKED_BYTES", 2**20)
    monkeypatch.setattr("textfeat.corpus.limits.DOCUMENT_BYTES", 2**20)
    rows = b"text\n" + (b"a" * 99 + b"\n") * 20_000
    assert len(in_parts(write(gzip.compress(rows)), 2**18)) == 20_000
    with pytest.raises(InputError, match="line 20002: a row is over the limit of 1 MB"):
        in_parts(write(rows + b'"' + rows), 2**18)


@pytest.mark.parametrize(
    ("name", "row"), [("c.csv", '"{}"\n'), ("c.csv.gz", "{}\n"), ("c.jsonl", '{{"text": "{}"}}\n')]
)
def test_batches_take_little_memory(name, row):
    data = (("text\n" * ("csv" in name)) + row.format("word " * 400) * 15_000).encode()
    write(gzip.compress(data, 1) if name.endswith(".gz") else data, name)
    tracemalloc.start()
    try:
        assert sum(map(len, read_batches(name, 2**18))) == 15_000
        assert tracemalloc.get_traced_memory()[1] < len(data) / 3
    finally:
        tracemalloc.stop()


def test_wrong_options_fail_at_once():
    with pytest.raises(UsageError, match="size of a part"):
        read_batches("c.csv", 0)
    with pytest.raises(UsageError, match="--where"):
        split_corpus("c.csv", 100, where=["a"])


@pytest.mark.parametrize("size", [40, 2**20])
@pytest.mark.parametrize("first", ["id", "Nr"])
def test_the_text_hint_looks_past_empty_first_rows(tmp_path, size, first):
    rows = [f"letter-{at},{'Dear sir and madam of the house' * (at > 20)}" for at in range(40)]
    (tmp_path / "c.csv").write_text("\n".join([f"{first},Brief", *rows]))
    with pytest.raises(InputError, match="--text Brief"):
        list(split_corpus(tmp_path / "c.csv", size))
