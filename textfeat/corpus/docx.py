"""The text of a Word file: body, tables, text boxes and notes, with tracked changes accepted."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import iterparse

from textfeat.corpus.files import open_office

_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Deleted and moved-away text, the second copy of a text box, tab stops, and pinyin above Han.
_HIDDEN = {"del", "moveFrom", "Fallback", "pPr", "rt"}


def read_word(data: bytes, name: str) -> str:
    archive = open_office(data, name)
    parts = archive.namelist()
    # Word on the web numbers the main part.
    body = "word/document2.xml" if "word/document2.xml" in parts else "word/document.xml"
    notes = [part for part in ("word/footnotes.xml", "word/endnotes.xml") if part in parts]
    texts = ("".join(_pieces(archive.open(part))).strip("\n") for part in (body, *notes))
    return "\n".join(filter(None, texts))


def _pieces(xml: IO[bytes]) -> Iterator[str]:
    hidden = 0
    for event, element in iterparse(xml, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if tag in _HIDDEN:
            hidden += 1 if event == "start" else -1
        elif event == "end":
            if not hidden:
                yield (element.text or "") if tag == "t" else _MARKS.get(tag, "")
            element.clear()
