"""Files that are each one work. Their folders or their names tell the author."""

import logging
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from textfeat.corpus import limits
from textfeat.corpus.decoding import Notify, is_utf8, to_utf8
from textfeat.corpus.docx import read_word
from textfeat.corpus.files import File, ending, reading, unpacked_name
from textfeat.corpus.labels import fold_name
from textfeat.corpus.listing import listing
from textfeat.corpus.options import Options
from textfeat.corpus.pieces import Source, runs
from textfeat.corpus.table import Table
from textfeat.errors import InputError

log = logging.getLogger(__name__)

DOCUMENT_ENDINGS = (".txt", ".md", ".docx")
# R stylo's folders, which sort works by their use and not by author.
_STYLO_SETS = (
    "corpus",
    "primary_set",
    "secondary_set",
    "training_set",
    "test_set",
    "reference_set",
)
_PACKING = 3  # About so many times smaller is compressed prose.
_CLUTTER = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")


def find_documents(folder: Path, options: Options) -> list[Path]:
    """The documents under a folder, in the same order on every system."""
    with reading(str(folder), "a folder"):
        files = list(_walk(folder, frozenset()))
    documents, others = [], []
    for file in files:
        readme = file.parent == folder and file.stem.lower() == "readme"
        wanted = options.format is not None or ending(file) in DOCUMENT_ENDINGS
        if wanted and not readme:
            documents.append(file)
        else:
            others.append(file.relative_to(folder).as_posix())
    if not documents:
        found = f" (found: {listing(others, 5)})" if others else ""
        raise InputError(
            f"{folder} holds no .txt, .md or .docx files{found}. "
            "Name tables one by one, or pass --format txt to read every file as text."
        )
    if others:
        log.warning("%s: skipped %d other file(s): %s.", folder, len(others), listing(others, 5))
    return documents


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir(), key=lambda path: _readable(path.name)):
        if path.name.startswith((".", "~$")) or path.name.lower() in _CLUTTER:
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:  # A link may lead back up.
            yield from _walk(path, above)


@dataclass(frozen=True)
class Documents:
    """`about` lacks the last column, the texts. The `paths` may be relative to `folder`."""

    about: Table
    paths: Sequence[Path]
    folder: Path
    options: Options
    size: int
    carried = False

    def table(self) -> Table:
        detected: dict[str, str] = {}
        columns = list(map(self.about.cells, range(len(self.about.header) - 1)))
        columns.append([self._read(path, detected.__setitem__) for path in self.paths])
        return replace(self.about, cells=columns.__getitem__, encodings=detected)

    def _read(self, path: Path, notify: Notify) -> str:
        name, options = str(path), self.options
        with reading(name, "a text or Word file"):
            limits.check_document((self.folder / path).stat().st_size, name)
            data = File(self.folder / path, whole=True, name=name).read()
            # Files of mixed origin cannot share one --encoding, so it passes over those in UTF-8.
            encoding = options.encoding if options.encoding and not is_utf8(data) else None
            if (options.format or ending(path)).endswith("docx"):
                return read_word(data, name)
            return document_text(to_utf8(data, name, encoding, notify), name)


def open_documents(
    paths: Sequence[Path], root: Path, name: str, options: Options, size: int
) -> Source:
    places = [PurePath(os.path.relpath(path, root)) for path in paths]
    about = document_table([""] * len(paths), places, name)
    folder = Path.cwd()

    def pieces(_: object) -> Iterator[Documents]:
        for rows, length in runs(list(map(_size, paths)), size):
            columns = [about.cells(at)[rows] for at in range(len(about.header))]
            own = replace(about, cells=columns.__getitem__)
            yield Documents(own, paths[rows], folder, options, length)

    return Source(about, pieces, tuple(paths))


def _size(path: Path) -> int:
    with reading(str(path), "a text or Word file"):
        packed = unpacked_name(path) != path or ending(path) == ".docx"
        return path.stat().st_size * (_PACKING if packed else 1)


def document_text(utf8: bytes, name: str) -> str:
    limits.check_document(len(utf8), name)
    return utf8.decode()


def document_table(texts: list[str], places: Sequence[PurePath], name: str) -> Table:
    """Lay documents out as a table, so that columns and --where mean the same everywhere."""
    parts = [
        (*map(_readable, place.parts[:-1]), _readable(unpacked_name(place).stem))
        for place in places
    ]
    parts = [part[1:] if part[1:] and part[0].lower() in _STYLO_SETS else part for part in parts]
    # Author_Title counts only in a flat set of files: a lone my_letter.txt is not by "my".
    flat = all(len(part) == 1 for part in parts)
    if flat and len(parts) > 1:
        parts = [tuple(part[0].split("_", 1)) for part in parts]
    authors = [part[0] if len(part) > 1 else "" for part in parts]
    titles = [part[:2][-1] for part in parts]
    # Two authors' Letters are two works.
    uses = Counter(title for _, title in set(zip(authors, map(fold_name, titles), strict=True)))
    works = [
        f"{author}/{title}" if author and uses[fold_name(title)] > 1 else title
        for author, title in zip(authors, titles, strict=True)
    ]
    columns = {
        "id": [_readable(place.as_posix()) for place in places],
        "author": authors,
        "work": works,
        "text": texts,
    }
    if names := listing(dict.fromkeys(authors), 10):
        log.info("%s: authors from %s names: %s.", name, "file" if flat else "folder", names)
    else:
        del columns["author"]
    return Table.made_up(name, columns)


def _readable(name: str) -> str:
    """macOS stores й as two characters, and an old archive may leave bytes that are not UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
