"""The bytes of a file or of standard input, unpacked."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import accumulate
from pathlib import Path, PurePath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from textfeat.corpus import limits
from textfeat.errors import InputError, UsageError

STDIN = Path("-")
PACKED_ENDINGS = (".gz", ".bz2", ".xz", ".zip")
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def unpacked_name(path: PurePath) -> PurePath:
    """letters.csv for letters.csv.gz."""
    return path.with_suffix("") if path.suffix.lower() in PACKED_ENDINGS else path


def ending(path: PurePath) -> str:
    return unpacked_name(path).suffix.lower()


@contextmanager
def reading(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a parser raises, and each has errors of its own, into an InputError."""
    try:
        yield
    except (InputError, UsageError):
        raise
    except MemoryError:
        raise InputError(f"{name} does not fit in memory. Split it into several files.") from None
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from error
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        raise InputError(f"{name} is damaged or is not {kind} ({cause}).") from error


class File:
    """Bytes that can be read many times, since only all of a file tells its encoding and quoting.

    Unless it is read `whole`, a pipe is therefore copied to a temporary file.
    """

    def __init__(self, path: Path, *, whole: bool, name: str = "") -> None:
        self.name, self.whole, self._path = name or name_of(path), whole, path
        self._copy: IO[bytes] | None = None
        with reading(self.name, "a readable file"):
            # A worker has another working folder, and another /dev/stdin.
            self._real = path if whole else Path(os.path.realpath(path))
            if whole or path == STDIN or not self._real.is_file():
                self._copy = self._copied()
            # Compression is known by the first bytes, so that it works through a pipe too.
            with self._open() as stream:
                first = stream.read(16)
        known = (unpacker for mark, unpacker in _UNPACKERS.items() if re.match(mark, first))
        self._unpacker = self._only_member if path.suffix.lower() == ".zip" else next(known, None)
        if whole and self._unpacker:
            self._copy, self._unpacker = io.BytesIO(self.read()), None

    @property
    def location(self) -> Path | None:
        """Where any process finds these very bytes."""
        return None if self._copy or self._unpacker else self._real

    def blocks(self) -> Iterator[bytes]:
        with reading(self.name, "a readable file"), ExitStack() as stack:
            stream = stack.enter_context(self._open())
            if self._unpacker:
                stream = stack.enter_context(self._unpacker(stream))
            while block := stream.read(limits.MB):
                yield block

    def read(self) -> bytes:
        if not self._unpacker:
            with reading(self.name, "a readable file"), self._open() as stream:
                return stream.read()
        unpacked, subject = io.BytesIO(), f"{self.name}, once unpacked,"
        for block in self.blocks():
            size = unpacked.tell() + len(block)
            limits.check_size(size, limits.UNPACKED_BYTES, subject, "Unpack it first.")
            unpacked.write(block)
        return unpacked.getvalue()

    def fits(self, size: int) -> bool:
        return all(total <= size for total in accumulate(map(len, self.blocks())))

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        if self._copy is None:
            return self._real.open("rb")
        self._copy.seek(0)
        return nullcontext(self._copy)

    def _copied(self) -> IO[bytes]:
        with (
            nullcontext(sys.stdin.buffer) if self._path == STDIN else self._path.open("rb") as pipe
        ):
            if self.whole:
                return io.BytesIO(pipe.read())
            copy = SpooledTemporaryFile(4 * limits.MB)  # noqa: SIM115
            weakref.finalize(self, copy.close)
            try:
                shutil.copyfileobj(pipe, copy, limits.MB)
            except OSError as error:
                raise InputError(
                    f"Cannot copy {self.name} to a temporary file: {error.strerror}. "
                    "Set TMPDIR to a folder with room for it, or name a file."
                ) from error
            return copy

    def _only_member(self, stream: IO[bytes]) -> IO[bytes]:
        archive = zipfile.ZipFile(stream)
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
        ]
        if len(members) != 1:
            raise InputError(
                f"{self.name} holds {len(members)} files. Unpack it and name the folder."
            )
        return archive.open(members[0])


def read_bytes(path: Path) -> bytes:
    return File(path, whole=True).read()


def open_office(data: bytes, name: str) -> zipfile.ZipFile:
    """A workbook or Word file, which is a zip of XML parts, unless it unpacks to too much."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
    limits.check_office(size, name)
    return archive
