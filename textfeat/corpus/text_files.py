"""A text file as UTF-8, cut at the ends of rows."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from textfeat.corpus import limits
from textfeat.corpus.decoding import check_encoding, check_utf8, find_encoding, to_utf8, transcoded
from textfeat.corpus.files import File, name_of, reading
from textfeat.corpus.lines import count_lines, last_line_end, plain_lines
from textfeat.errors import InputError

# Where the last whole row before a position ends, or 0. The bytes begin with a row.
RowEnd = Callable[[bytearray, int], int]


class LongRowError(InputError):
    pass


@dataclass(frozen=True)
class Chunk:
    """Whole rows: the bytes themselves, or the file that has them from `start` on."""

    name: str
    where: bytes | Path
    size: int
    start: int = 0
    lines_before: int = 0  # of bytes. In a file they are counted only if a message needs them.
    clean: bool = False

    def read(self) -> bytes:
        """Valid UTF-8 with "\\n" for every line end."""
        if isinstance(self.where, bytes):
            data = self.where
        else:
            with self.where.open("rb") as file:
                file.seek(self.start)
                data = file.read(self.size)
            if len(data) < self.size:
                raise InputError(f"{self.name} changed while it was read.")
        if self.clean:
            return data
        data = plain_lines(data)
        check_utf8(data, partial(self.place_in, data))
        return data

    def place_in(self, data: bytes, position: int) -> str:
        """A position in what `read` gave, as a place in the whole file."""
        return self.place(data.count(b"\n", 0, position) + 1)

    def place(self, line: int) -> str:
        """Its own line, from 1, as a place in the whole file."""
        line += self.lines_before
        if isinstance(self.where, Path):
            with self.where.open("rb") as file:
                steps = range(self.start, 0, -limits.MB)
                line += count_lines(file.read(min(left, limits.MB)) for left in steps)
        return f"{self.name}, line {line}"


@dataclass(frozen=True)
class TextRows:
    """What the pieces of all text formats share."""

    chunk: Chunk

    @property
    def size(self) -> int:
        return self.chunk.size

    @property
    def carried(self) -> bool:
        return isinstance(self.chunk.where, bytes)


class Text:
    """Settles a file's encoding, and then gives its text as often as it is asked."""

    def __init__(self, file: File, encoding: str | None) -> None:
        self.name, self._file = file.name, file
        self._all: bytes | None = None
        self._encoding = "utf-8"
        if file.whole:
            self._all = to_utf8(file.read(), file.name, encoding)
        else:
            self._encoding = find_encoding(file.blocks, file.name, encoding)
        top = self._all[: limits.MB] if self._all is not None else next(self._blocks(), b"")
        self._mark = len(codecs.BOM_UTF8) * top.startswith(codecs.BOM_UTF8)
        self.head = top[self._mark :]  # with line ends as they were written

    def _blocks(self) -> Iterator[bytes]:
        blocks = self._file.blocks()
        if self._encoding == "utf-8":
            return blocks
        return transcoded(blocks, self.name, self._encoding)

    def read(self) -> bytes:
        """All of it, as `Chunk.read` would give it."""
        if self._all is not None:
            return self._all
        return to_utf8(self._file.read(), self.name, self._encoding)

    def chunks(self, size: int, row_end: RowEnd = last_line_end, skip: int = 0) -> Iterator[Chunk]:
        """Of about `size` bytes, after the first `skip` bytes of the head."""
        start, lines = self._mark + skip, count_lines([self.head[:skip]])
        if self._all is not None:
            yield Chunk(self.name, self._all[start:], len(self._all), 0, lines, clean=True)
            return
        path = self._file.location if self._encoding == "utf-8" else None
        if self._encoding != "utf-8" and self._file.fits(size):
            size *= 4  # It may have grown as UTF-8, but is still one chunk.
        blocks = self._blocks()
        blocks = chain([next(blocks, b"")[start:]], blocks)
        for rows, end in _cut(blocks, size, row_end):
            if path:
                chunk = Chunk(self.name, path, end, start)
            else:
                data = bytes(memoryview(rows)[:end])
                chunk = Chunk(self.name, data, end, 0, lines)
                lines += count_lines([data])
            if not end:
                raise LongRowError(
                    f"{chunk.place(1)}: a row is over the limit of "
                    f"{limits.DOCUMENT_BYTES // limits.MB:,} MB. Split it into several documents, "
                    "or close the quote that it opens."
                )
            yield chunk
            start += end


def read_lines(path: Path, size: int, encoding: str | None = None) -> Iterator[list[str]]:
    """The lines of a text file, about `size` bytes at a time."""
    check_encoding(encoding)
    with reading(name_of(path), "text"):
        for chunk in Text(File(path, whole=False), encoding).chunks(size):
            yield chunk.read().decode().removesuffix("\n").split("\n")


def _cut(blocks: Iterable[bytes], size: int, row_end: RowEnd) -> Iterator[tuple[bytearray, int]]:
    """A buffer and the length of the rows that begin it, or 0 where a row is too long."""
    rows, reach = bytearray(), size
    for block in blocks:
        rows += block
        while len(rows) > reach:
            end = row_end(rows, reach)
            if end or reach > limits.DOCUMENT_BYTES:
                end += end > 0 and rows[end - 1 : end + 1] == b"\r\n"
                yield rows, end
                del rows[:end]
                reach = size
            else:
                reach = min(2 * reach, limits.DOCUMENT_BYTES + 1)
    if rows:
        yield rows, len(rows)
