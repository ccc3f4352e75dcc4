"""The bytes of a file or of standard input, unpacked."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

from textfeat.corpus import limits
from textfeat.errors import InputError, UsageError

STDIN = Path("-")
PACKED_ENDINGS = (".gz", ".bz2", ".xz", ".zip")
_UNPACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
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


def read_bytes(path: Path) -> bytes:
    """Compression is known by the first bytes, so that it works through a pipe too."""
    name = name_of(path)
    with reading(name, "a readable file"):
        data = sys.stdin.buffer.read() if path == STDIN else path.read_bytes()
        if path.suffix.lower() == ".zip":
            return _only_member(zipfile.ZipFile(io.BytesIO(data)), name)
        for signature, unpacker in _UNPACKERS.items():
            if re.match(signature, data):
                return _unpack(unpacker(io.BytesIO(data)), name)
        return data


def open_office(data: bytes, name: str) -> zipfile.ZipFile:
    """A workbook or Word file, which is a zip of XML parts, unless it unpacks to too much."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
    limits.check_office(size, name)
    return archive


def _only_member(archive: zipfile.ZipFile, name: str) -> bytes:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePath(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        raise InputError(f"{name} holds {len(members)} files. Unpack it and name the folder.")
    return _unpack(archive.open(members[0]), name)


def _unpack(stream: Any, name: str) -> bytes:
    unpacked = io.BytesIO()
    with stream:
        while block := stream.read(limits.MB):
            size = unpacked.tell() + len(block)
            subject = f"{name}, once unpacked,"
            limits.check_size(size, limits.UNPACKED_BYTES, subject, "Unpack it first.")
            unpacked.write(block)
    return unpacked.getvalue()
