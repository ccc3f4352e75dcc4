"""From bytes to text, strictly: a damaged byte is an error, never a garbled file."""

import codecs
import logging
import os
import re
from pathlib import Path

from textfeat.corpus.files import name_of, read_bytes, reading
from textfeat.errors import InputError, UsageError

log = logging.getLogger(__name__)

# What English, Russian and Chinese are saved in. A short list keeps small files from being
# taken for another language. GB18030 includes GBK and GB2312, and Big5-HKSCS includes Big5.
_CANDIDATES = (
    *("cp1252", "cp1251", "koi8-r", "cp866", "iso8859-5", "gb18030", "big5hkscs"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_SAMPLE = 200_000


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The text of a file, or of standard input for "-", with "\\n" for every line end."""
    check_encoding(encoding)
    name = name_of(Path(path))
    with reading(name, "text"):
        return to_utf8(read_bytes(Path(path)), name, encoding).decode()


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except (LookupError, ValueError):
        raise UsageError(
            f"Unknown --encoding {encoding!r}. "
            "Usual ones: utf-8, utf-16, cp1252, cp1251, koi8-r, gb18030, big5hkscs."
        ) from None


def to_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    """Valid UTF-8 with no byte-order mark and "\\n" for every line end."""
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"  # The file's own word outranks the option.
    if encoding not in (None, "utf-8") or not is_utf8(data):
        data = _decode(data, name, encoding or _detect(data, name)).encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def is_utf8(data: bytes) -> bool:
    # English and Russian in UTF-16 are valid UTF-8 too, but full of zero bytes.
    if data.count(0, 0, _SAMPLE) > 1 + min(len(data), _SAMPLE) // 50:
        return False
    if data.isascii():
        return True
    import pyarrow as pa

    # Arrow checks the bytes where they lie, while Python would build a string of them.
    ends = pa.py_buffer(bytes(8) + len(data).to_bytes(8, "little"))
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(data)]).validate(
            full=True
        )
    except pa.ArrowInvalid:
        return False
    return True


def _detect(data: bytes, name: str) -> str:
    if _is_damaged_utf8(data):
        return "utf-8"
    import chardet

    sample = _sample(data)
    guess = chardet.detect(
        sample,
        max_bytes=_SAMPLE,
        include_encodings=_CANDIDATES,
        no_match_encoding=None,
        compat_names=False,
    )
    encoding = guess["encoding"]
    # One damaged byte rules the true encoding out, and the next best then fits very poorly.
    # A file of a few words scores low whatever it is, so less is asked of it.
    if encoding is None or guess["confidence"] < min(0.07, len(sample) / 8000):
        raise InputError(
            f"{name} is damaged, or is not text in a usual encoding. Name its --encoding."
        )
    log.info("%s: read as %s. If that is wrong, name its --encoding.", name, encoding)
    return encoding


def _sample(data: bytes) -> bytes:
    """The part of a file that tells most about its encoding."""
    if 0 in data[:_SAMPLE] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 100) if first else 0
    part = data[start : start + 2 * _SAMPLE]
    # Russian or Chinese words go alone, or English texts would outvote their authors' names.
    if re.search(rb"([\xb0-\xff])(?!\1)[\xa1-\xff]{3}", part):
        return b" ".join(word for word in re.findall(rb"[0-\xff]+", part) if not word.isascii())
    return data[start:]


def _is_damaged_utf8(data: bytes) -> bool:
    """A one-byte encoding accepts any file, so it must not be offered one that is mostly UTF-8."""
    text = data.decode(errors="replace")
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    # A stray byte or two in a long ASCII file are no evidence of an encoding either.
    strays = 2 if len(data) > 20_000 else 0
    if 0 < bad <= good + strays and 0 not in data[:99]:
        return True
    # No other encoding forms this long a run by chance, so two files were joined.
    return re.search(r"[^\0-\x7f\ufffd](?: ?[^\0-\x7f\ufffd]){19}", text) is not None


def _decode(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        line = 1 + (before.count("\n") or before.count("\r"))
        raise InputError(
            f"{name}, line {line}: byte 0x{error.object[error.start]:02X} is not valid {encoding}. "
            "Repair the file or, if it is in another encoding, name that with --encoding."
        ) from None
