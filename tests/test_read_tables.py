"""Delimited text: dialects, headers, columns, labels and row selection."""

import bz2
import csv
import gzip
import io
import logging
import lzma
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textfeat.corpus import read_corpus
from textfeat.errors import InputError, UsageError


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="c.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(tmp_path / name, **options)

    return write_and_read


@pytest.mark.parametrize(
    "content",
    [
        'author,text\nPoe,"Well, no"\nЧехов,你好\n',
        '\ufeffauthor,text\r\nPoe,"Well, no"\r\nЧехов,你好',
        'author,text\rPoe,"Well, no"\rЧехов,你好\r',
        'author,text\r\r\nPoe,"Well, no"\r\r\nЧехов,你好\r\r\n',
        "author;text;price, rub\nPoe;Well, no;1,5\nЧехов;你好;2,25\n",
        "Автор\tТЕКСТ\nPoe\tWell, no\nЧехов\t你好\n",
        "文本|作者\nWell, no|Poe\n你好|Чехов\n",
        'author, text\nPoe, "Well, no"\nЧехов, 你好\n',
        '" Author ","Text"\n"Poe ","Well, no"\n"Чехов","你好"\n',
        "sep=;\nauthor;text\nPoe;Well, no\nЧехов;你好\n",
        'Text\nAuthor,Ann\nSaved,"May 1, 2020"\n\nauthor,text\nPoe,"Well, no"\nЧехов,你好\n',
        '\n\nauthor,text\n,\nPoe,"Well, no"\n  \n\n , \nЧехов,你好\n,,,\n',
        ',author,text,\n0,Poe,"Well, no",\n1,Чехов,你好,\n',
        'author,"two\nlines",text\nPoe,,"Well, no"\nЧехов,,你好\n',
    ],
)
def test_every_spelling_of_a_table_reads_alike(read, content):
    corpus = read(content)
    assert corpus.texts == ["Well, no", "你好"]
    assert (corpus.ids, corpus.labels, corpus.groups) == (["1", "2"], ["Poe", "Чехов"], None)


@settings(derandomize=True, max_examples=150)
@given(
    texts=st.lists(st.text("a я中,;|\t\n\"'=\\\u2028\x85😀", max_size=12), min_size=1, max_size=6),
    separator=st.sampled_from(",;|\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_dialect_reads_back(tmp_path_factory, texts, separator, quoting, line_end, encoding):
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=line_end)
        writer.writerows([("author", "text"), *(("007", text) for text in texts)])
    # A tab after a line break in a cell can look just like a further row.
    ambiguous = separator == "\t" and any("\t" in text.partition("\n")[2] for text in texts)
    corpus = read_corpus(path, quoted=True if ambiguous else None)
    assert (corpus.texts, corpus.labels) == (texts, ["007"] * len(texts))


def test_an_empty_text_keeps_its_row(read, caplog):
    corpus = read("id,author,text\na,Poe,\nb,,words\nc,Poe, \n")
    assert (corpus.ids, corpus.labels) == (["a", "b", "c"], ["Poe", "", "Poe"])
    assert corpus.texts == ["", "words", " "]
    assert "2 empty text(s), id a, c" in caplog.text


def test_cells_stay_text(read):
    corpus = read("id,author,text\n01,NA,None\n1.0,null,nan\n1e3,007,1\n,7,true\n")
    assert corpus.ids == ["01", "1.0", "1e3", "4"]
    assert corpus.labels == ["NA", "null", "007", "7"]
    assert corpus.texts == ["None", "nan", "1", "true"]


def test_spellings_of_a_label_are_merged(read, caplog):
    names = ["poe", "Poe", "Poe ", "Poe", "Ｐｏｅ", "Толстои\u0306", "ТОЛСТОЙ"]
    corpus = read("author,text\n" + "".join(f"{name},x\n" for name in names))
    assert corpus.labels == ["Poe"] * 5 + ["Толстой"] * 2
    assert "'Poe' = 'poe' = 'Poe '" in caplog.text


@pytest.mark.parametrize(
    "texts",
    [['"Go', "on", 'now"'], ['"Go," he said', 'a "b'], ['"never closed', "x"], ['"Go"', 'a "b" c']],
)
def test_a_tsv_with_stray_quotes_has_a_row_a_line(read, texts):
    assert read("author\ttext\n" + "".join(f"a\t{text}\n" for text in texts)).texts == texts


def test_a_tsv_from_a_spreadsheet_is_unquoted(read):
    assert read('author\ttext\na\t"say ""no""\nagain"\n').texts == ['say "no"\nagain']


def test_one_column_is_not_split(read):
    corpus = read('text\nWell, no; never\n"a, ""b"""\n""\n')
    assert corpus.texts == ["Well, no; never", 'a, "b"', ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("author,text\na,Well, maybe\n", "c.csv, line 2: 3 cell"),
        ('Title\n\nauthor,text\na,"x\ny"\n\nb\n', "line 7: 1 cell"),
        ("author,text,\na,fine,\n\nb,Well, maybe\n", "line 4: a cell lies beyond"),
        ('author,text\na,x\nb,"cut off\nc,y\n', "line 3: a cell opens with a quote"),
        ('author,text\na,"Go\nb,"On" he said\n', "line 2: .*--unquoted"),
        ("Nr,Absender,Brief\n1,Anna,Lieber Freund\n", "Nr, Absender, Brief.*--text Brief"),
        ("kind,Brief\nreview,Lieber Freund\npost,Hallo\n", "no text column"),
        ("text,Text\na,b\n", "2 columns named"),
        ("a;b,c\n", "--separator"),
        ("author,text\n", "holds no texts"),
        ("", "holds no texts"),
    ],
)
def test_unusable_tables_are_explained(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_options_settle_the_dialect(read):
    corpus = read('who:text\na:"Go," he said\n', separator=":", quoted=False, label="WHO")
    assert (corpus.texts, corpus.labels) == (['"Go," he said'], ["a"])


def test_huge_and_multi_line_cells(read):
    texts = ["word\n" * 4_000_000, *["a\nb"] * 5000]
    assert read("author,text\n" + "".join(f'a,"{text}"\n' for text in texts)).texts == texts


def test_the_choice_of_columns(read, caplog):
    caplog.set_level(logging.INFO)
    content = "category,label,Title,Review Text,work\nbooks,1,t,good,w\n"
    corpus = read(content)
    assert (corpus.texts, corpus.labels, corpus.groups) == (["good"], ["1"], ["w"])
    assert "text from 'Review Text', label from 'label', group from 'work'" in caplog.text
    assert read(content, group="none").groups is None
    assert read(content, label="work").groups is None
    assert read(content, id="work").groups == ["w"]
    assert read("text,none\na,b\n", group="none").groups == ["b"]
    with pytest.raises(InputError, match=r"'Titel' for --text .*Did you mean Title"):
        read(content, text="Titel")


def test_where_keeps_row_numbers(read):
    content = "author,year,text\nPoe,1845,a\nTwain,1876,b\npoe,1843,c\n,1900,d\n"
    assert read(content, where=["author=Poe"]).ids == ["1", "3"]
    assert read(content, where=["author=Poe", "Year != 1845"]).texts == ["c"]
    assert read(content, where=["year=1876", "year=1900"]).ids == ["2", "4"]
    assert read(content, where=["author!="]).ids == ["1", "2", "3"]
    with pytest.raises(InputError, match=r"no row has author=Po .*Poe, Twain"):
        read(content, where=["author=Po"])


@pytest.mark.parametrize(
    "options",
    [{"where": ["a"]}, {"separator": ";;"}, {"encoding": "zip"}, {"format": "x"}, {"sheet": "a"}],
)
def test_wrong_options(read, options):
    with pytest.raises(UsageError, match=f"--{next(iter(options))}"):
        read("text\na\n", **options)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(read, ending, module):
    packed = module.compress("text\nтекст\n".encode("utf-16"))
    assert read(packed, f"c.CSV.{ending}").texts == ["текст"]
    with pytest.raises(InputError, match="damaged"):
        read(packed[:-9], f"c.csv.{ending}")


def test_a_zip_of_one_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "train.zip", "w") as archive:
        archive.writestr("train.csv", "text\na\n")
        archive.writestr("__MACOSX/._train.csv", "\0")
    assert read_corpus(tmp_path / "train.zip").texts == ["a"]


def test_unpacking_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr("textfeat.corpus.limits.UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read(gzip.compress(b"text\n" * 300_000), "c.csv.gz")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (b"id;text\n1;a, b\n", {}),
        (gzip.compress(b'{"text": "a, b"}', mtime=0), {}),
        (b"a, b", {"format": "txt"}),
    ],
)
def test_standard_input(monkeypatch, content, options):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    corpus = read_corpus("-", **options)
    assert (corpus.texts, corpus.name, corpus.sources) == (["a, b"], "standard input", ())


def test_several_tables_are_joined(tmp_path):
    paths = (tmp_path / "a.csv", tmp_path / "b.tsv")
    paths[0].write_text("author,text\nPoe,a\n")
    paths[1].write_text("Text\tyear\nb\t1\nc\t2\n")
    corpus = read_corpus(paths)
    assert (corpus.ids, corpus.labels, corpus.sources) == (["1", "2", "3"], ["Poe", "", ""], paths)
    taken = corpus.take([2, 0])
    assert (len(taken), taken.texts, taken.labels) == (2, ["c", "a"], ["", "Poe"])


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        read_corpus(tmp_path / "gone.csv")


def test_a_plain_csv_loads_no_slow_library(tmp_path):
    (tmp_path / "c.csv").write_text("author,text\nЧехов,你好\n", encoding="utf-8")
    code = (
        "import sys, textfeat.corpus; textfeat.corpus.read_corpus('c.csv');"
        "assert not {'pandas', 'sklearn', 'chardet', 'clevercsv'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", ["newsgroups.test", "zh_news.test", "clothing.test", "songs"])
def test_real_corpora_agree_with_the_csv_module(data_dir, name):
    path = data_dir / f"{name}.csv.gz"
    csv.field_size_limit(2**30)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    column = next(key for key in ("text", "Review Text", "lyrics") if key in rows[0])
    assert read_corpus(path).texts == [row[column] for row in rows]


def test_an_option_that_takes_another_roles_column_is_explained(read, caplog):
    caplog.set_level(logging.INFO)
    with pytest.raises(InputError, match="--label takes the column 'text', which leaves none for"):
        read("author,text\nPoe,a\n", label="text")
    assert read("author,text\nPoe,a\n", group="author").labels is None
    assert "--group takes the column 'author', which leaves no labels" in caplog.text
