"""Bytes become the text that was saved, or an error."""

import pytest

from textfeat.corpus import read_corpus, read_text
from textfeat.errors import InputError

RUSSIAN = "Вечером мы долго сидели у реки и говорили о прошлом лете.\n"
SIMPLIFIED = "我们昨天晚上在河边坐了很久，说起去年夏天的事情。\n"
TRADITIONAL = "我們昨天晚上在河邊坐了很久，說起去年夏天的事情。\n"
ENGLISH = "“We sat in the café,” she said — and that was all.\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "c.csv"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((RUSSIAN, name) for name in ("cp1251", "koi8-r", "cp866", "utf-16-le", "utf-8-sig")),
        *((SIMPLIFIED, name) for name in ("gbk", "gb18030", "utf-16", "utf-32")),
        (TRADITIONAL, "big5"),
        (ENGLISH, "cp1252"),
        ("Plain words only.\n", "utf-16-be"),
    ],
)
def test_usual_encodings_need_no_option(path, text, encoding):
    path.write_bytes(f"id;text\n1;{text}2;{text}".encode(encoding))
    assert read_corpus(path).texts == [text.strip()] * 2


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["Толстой", "Чехов"], "cp1251"), (["Brontë", "Poe"], "cp1252")],
)
def test_foreign_names_beside_english_texts(path, names, encoding):
    rows = "".join(f"{name},It was the best of all the evenings we had\n" for name in names * 50)
    path.write_bytes(f"author,text\n{rows}".encode(encoding))
    assert read_corpus(path).labels == names * 50


def test_the_encoding_may_show_late(path):
    text = "plain words\n" * 30_000 + RUSSIAN
    path.write_bytes(text.encode("cp1251"))
    assert read_text(path) == text


@pytest.mark.parametrize("line", [RUSSIAN, SIMPLIFIED, ENGLISH, "Plain words only.\n"])
def test_damaged_utf8_is_never_read_as_something_else(path, line):
    path.write_bytes(line.encode() * 5000 + b"\xff" + line.encode())
    with pytest.raises(InputError, match=r"c\.csv, line 5001: byte 0xFF .*--encoding"):
        read_text(path)


def test_two_encodings_in_one_file_are_refused(path):
    path.write_bytes(RUSSIAN.encode() + RUSSIAN.encode("cp1251") * 50)
    with pytest.raises(InputError, match="line 2"):
        read_text(path)


@pytest.mark.parametrize(
    ("line", "encoding", "byte"), [(RUSSIAN, "cp1251", b"\x98"), (SIMPLIFIED, "gbk", b"\xff")]
)
@pytest.mark.parametrize("lines", [100, 10_000])
def test_damage_in_other_encodings_is_an_error(path, line, encoding, byte, lines):
    path.write_bytes(line.encode(encoding) * lines + byte + line.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read_text(path)


def test_a_named_encoding_is_used_unless_the_file_is_marked(path):
    path.write_bytes("żółć\r\n".encode("cp1250"))
    assert read_text(path, "cp1250") == "żółć\n"
    path.write_bytes("żółć".encode("utf-8-sig"))
    assert read_text(path, "cp1250") == "żółć"


def test_binary_data_is_not_text(path):
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    with pytest.raises(InputError, match="is not text"):
        read_text(path)


def test_files_as_they_were_saved(data_dir):
    corpus = read_corpus(data_dir / "encodings")
    assert len(corpus) >= 5
    for file, text in zip(corpus.sources, corpus.texts, strict=True):
        saved = file.read_text(encoding=file.suffixes[-2][1:])
        assert text == saved.removeprefix("\ufeff"), file.name


def test_a_word_repeated_does_not_pass_for_utf8(path):
    # One byte on, 很好 in GBK is two valid characters of UTF-8.
    text = SIMPLIFIED * 20 + "很好" * 150 + "\n" + SIMPLIFIED
    path.write_bytes(text.encode("gbk"))
    assert read_text(path) == text
