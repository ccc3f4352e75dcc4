"""Folders and loose files, each one work."""

import zipfile

import pytest

from textfeat.corpus import read_corpus
from textfeat.errors import InputError

STORY = "Вечером мы долго сидели у реки и говорили о прошлом лете."


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return fill


def test_a_folder_for_each_author(folder, caplog):
    root = folder(
        {
            "Poe/the_raven.TXT": "a\r\nb",
            "Poe/Pym/01.md": "c",
            "Poe/.ipynb_checkpoints/x.txt": "copy",
            "Poe/~$draft.docx": "lock",
            "Poe/scan.pdf": "%PDF",
            "Толстои\u0306/Река.txt": STORY.encode("cp1251"),
            ".DS_Store": b"\0\1",
            "README.md": "about",
            "letter.txt": "who?".encode("utf-16"),
        }
    )
    corpus = read_corpus(root)
    assert corpus.ids == ["Poe/Pym/01.md", "Poe/the_raven.TXT", "letter.txt", "Толстой/Река.txt"]
    assert corpus.labels == ["Poe", "Poe", "", "Толстой"]
    assert corpus.groups == ["Pym", "the_raven", "letter", "Река"]
    assert corpus.texts == ["c", "a\nb", "who?", STORY]
    assert len(corpus.sources) == 4
    assert "skipped 2 other file(s): Poe/scan.pdf, README.md" in caplog.text
    assert read_corpus(root, where=["author=poe"]).texts == ["c", "a\nb"]


def test_author_and_title_in_the_name(folder):
    root = folder({"Austen_Emma_1.txt": "a", "Poe_Pym.txt": "b", "unknown.txt": "c"})
    for source in (root, sorted(root.iterdir())):
        corpus = read_corpus(source)
        assert corpus.ids == ["Austen_Emma_1.txt", "Poe_Pym.txt", "unknown.txt"]
        assert corpus.labels == ["Austen", "Poe", ""]
        assert corpus.groups == ["Emma_1", "Pym", "unknown"]
    single = read_corpus(root / "Poe_Pym.txt")
    assert (single.texts, single.ids, single.labels) == (["b"], ["Poe_Pym.txt"], None)


def test_naming_the_parts_is_naming_the_folder(folder):
    root = folder({"Poe/a.txt": "a", "Twain/a.txt": "b"})
    for source in (sorted(root.iterdir()), sorted(root.glob("*/*.txt"))):
        corpus = read_corpus(source)
        assert (corpus.ids, corpus.labels) == (["Poe/a.txt", "Twain/a.txt"], ["Poe", "Twain"])


def test_a_named_encoding_spares_utf8_files(folder):
    root = folder({"a.txt": STORY, "b.txt": STORY.encode("mac-cyrillic")})
    assert read_corpus(root, encoding="mac-cyrillic").texts == [STORY, STORY]


def test_links_that_lead_back_up(folder):
    root = folder({"Poe/a.txt": "a"})
    (root / "Poe" / "up").symlink_to(root)
    assert read_corpus(root).ids == ["Poe/a.txt"]


def test_files_without_an_ending(folder):
    root = folder({"space/101": "a"})
    with pytest.raises(InputError, match=r"found: space/101.*--format txt"):
        read_corpus(root)
    assert read_corpus(root, format="txt").labels == ["space"]


def test_unicode_text_from_excel_is_a_table(folder):
    path = folder({"c.txt": "author\ttext\r\nPoe\ta\r\n".encode("utf-16")}) / "c.txt"
    assert read_corpus(path).labels == ["Poe"]
    assert read_corpus(path, format="txt").texts == ["author\ttext\nPoe\ta\n"]


def test_a_document_over_the_limit(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(257 * 2**20)
    for source in (tmp_path, tmp_path / "huge.txt"):
        with pytest.raises(InputError, match=r"huge\.txt is over the limit of 256 MB"):
            read_corpus(source)


def test_word_files(tmp_path):
    body = """<p><pPr><tabs><tab/></tabs></pPr><r><t>Ре</t></r><ins><r><t>ка</t></r></ins>
        <del><r><delText>gone</delText></r></del><r><tab/><t>河</t><br/><t>b</t></r></p>
        <tbl><tr><tc><p><hyperlink><r><t>cell</t></r></hyperlink></p></tc></tr></tbl>"""
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="{space}">{body}</document>')
        archive.writestr("word/footnotes.xml", "<footnotes><p/><p><t>note</t></p></footnotes>")
    for source in (tmp_path, tmp_path / "a.docx"):
        assert read_corpus(source).texts == ["Река\t河\nb\ncell\nnote"]
    (tmp_path / "b.docx").write_text("plain")
    with pytest.raises(InputError, match=r"b\.docx is damaged"):
        read_corpus(tmp_path)


def test_stylos_set_folders_are_no_authors(tmp_path):
    for name in (
        "primary_set/Poe_Pym.txt",
        "primary_set/Twain_Tom.txt",
        "secondary_set/Anon_Note.txt",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Some words.")
    corpus = read_corpus(tmp_path)
    assert (corpus.labels, corpus.groups) == (["Poe", "Twain", "Anon"], ["Pym", "Tom", "Note"])


def test_two_authors_works_of_one_title_are_two_works(tmp_path):
    for name in "Poe_Letters.txt", "Poe_Pym.txt", "Twain_letters.txt":
        (tmp_path / name).write_text("Some words.")
    assert read_corpus(tmp_path).groups == ["Poe/Letters", "Pym", "Twain/letters"]
