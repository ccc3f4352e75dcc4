"""From bytes to text, strictly: a damaged byte is an error, never a garbled file."""

import codecs
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from textfeat.corpus.files import name_of, read_bytes, reading
from textfeat.corpus.limits import MB
from textfeat.corpus.lines import count_lines, plain_lines
from textfeat.errors import InputError, UsageError

log = logging.getLogger(__name__)

# What English, Russian and Chinese are saved in. A short list keeps small files from being
# taken for another language. GB18030 includes GBK and GB2312, and Big5-HKSCS includes Big5.
_CANDIDATES = (
    *("cp1252", "cp1251", "koi8-r", "cp866", "iso8859-5", "gb18030", "big5hkscs"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_SAMPLE = 200_000
_UTF8_RUN = re.compile(r"[^\0-\x7f\ufffd](?: ?[^\0-\x7f\ufffd]){19,200}")

# Gives a file from its start, in blocks of a megabyte, each time it is called.
Blocks = Callable[[], Iterator[bytes]]
Notify = Callable[[str, str], object]  # with a file's name, and the encoding that was detected


def note_encoding(name: str, encoding: str) -> None:
    log.info("%s: read as %s. If that is wrong, name its --encoding.", name, encoding)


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


def to_utf8(data: bytes, name: str, encoding: str | None, notify: Notify = note_encoding) -> bytes:
    """Valid UTF-8 with no byte-order mark and "\\n" for every line end."""

    def blocks() -> Iterator[bytes]:
        return (data[start : start + MB] for start in range(0, len(data), MB))

    if encoding not in (None, "utf-8") or not is_utf8(data):
        data = b"".join(transcoded(blocks(), name, find_encoding(blocks, name, encoding, notify)))
    return plain_lines(data.removeprefix(codecs.BOM_UTF8))


def find_encoding(
    blocks: Blocks, name: str, named: str | None, notify: Notify = note_encoding
) -> str:
    """A file's encoding. A damaged file has one too, and fails when it is decoded."""
    first = next(blocks(), b"")
    if first.startswith(codecs.BOM_UTF8):
        return "utf-8"  # The file's own word outranks the option.
    if named is not None:
        return _with_byte_order(named, first)
    if _has_utf8_run(first[:_SAMPLE].decode(errors="replace")):
        return "utf-8"
    if not _has_zeros(first) and all(map(_is_valid_utf8, _whole_characters(blocks()))):
        return "utf-8"
    if _is_damaged_utf8(blocks(), first):
        return "utf-8"
    encoding = _detect(_sample(blocks(), first), name)
    notify(name, encoding)
    return _with_byte_order(encoding, first)


def transcoded(blocks: Iterable[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """The blocks as UTF-8."""
    decoder, lines, last = codecs.getincrementaldecoder(encoding)(), 1, b""
    for block in chain(blocks, [b""]):
        try:
            utf8 = decoder.decode(block, final=not block).encode()
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(encoding, "replace").encode()
            raise _damage(
                f"{name}, line {lines + count_lines([before], last)}", error, encoding
            ) from None
        lines, last = lines + count_lines([utf8], last), utf8[-1:]
        yield utf8


def check_utf8(data: bytes, place: Callable[[int], str]) -> None:
    try:
        if not _is_valid_utf8(data):
            data.decode()
    except UnicodeDecodeError as error:
        raise _damage(place(error.start), error, "utf-8") from None


def is_utf8(data: bytes) -> bool:
    return not _has_zeros(data) and _is_valid_utf8(data)


def _has_utf8_run(text: str) -> bool:
    """No other encoding forms this much UTF-8 by chance, unless by repeating a word or two."""
    return any(len(set(run[0])) > 8 for run in _UTF8_RUN.finditer(text))


def _has_zeros(data: bytes) -> bool:
    """English and Russian in UTF-16 are valid UTF-8 too, but full of zero bytes."""
    return data.count(0, 0, _SAMPLE) > 1 + min(len(data), _SAMPLE) // 50


def _is_valid_utf8(data: bytes) -> bool:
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


def _whole_characters(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in blocks that do not end within a character of UTF-8."""
    rest = b""
    for block in blocks:
        last = re.search(rb"[\xc0-\xff][\x80-\xbf]*\Z", block[-3:])
        cut = len(block) - (len(last[0]) if last else 0)
        yield rest + block[:cut]
        rest = block[cut:]
    yield rest


def _with_byte_order(encoding: str, first: bytes) -> str:
    """A block in the middle of a file has no mark to tell it."""
    usual = codecs.lookup(encoding).name
    if usual not in ("utf-16", "utf-32"):
        return "utf-8" if usual in ("utf-8", "utf-8-sig") else encoding
    return f"{usual}-be" if first.startswith("\ufeff".encode(f"{usual}-be")) else f"{usual}-le"


def _detect(sample: bytes, name: str) -> str:
    import chardet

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
    return encoding


def _sample(blocks: Iterator[bytes], first: bytes) -> bytes:
    """The part of a file that tells most about its encoding."""
    if 0 in first[:_SAMPLE] or first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return first
    data = b""
    for block in blocks:
        data = data[-100:] + block
        if not block.isascii():
            break
    data += next(blocks, b"")
    high = re.search(rb"[\x80-\xff]", data)
    start = max(0, high.start() - 100) if high else 0
    part = data[start : start + 2 * _SAMPLE]
    # Russian or Chinese words go alone, or English texts would outvote their authors' names.
    if re.search(rb"([\xb0-\xff])(?!\1)[\xa1-\xff]{3}", part):
        return b" ".join(word for word in re.findall(rb"[0-\xff]+", part) if not word.isascii())
    return data[start:]


def _is_damaged_utf8(blocks: Iterable[bytes], first: bytes) -> bool:
    """A one-byte encoding accepts any file, so it must not be offered one that is mostly UTF-8."""
    good = bad = 0
    for block in _whole_characters(blocks):
        text = block.decode(errors="replace")
        if _has_utf8_run(text):  # Two files were joined.
            return True
        wrong = text.count("\ufffd") - block.count("\ufffd".encode())
        good += len(text) - len(text.encode("ascii", "ignore")) - wrong
        bad += wrong
    # A stray byte or two in a long ASCII file are no evidence of an encoding either.
    strays = 2 if len(first) > 20_000 else 0
    return 0 < bad <= good + strays and 0 not in first[:99]


def _damage(place: str, error: UnicodeDecodeError, encoding: str) -> InputError:
    return InputError(
        f"{place}: byte 0x{error.object[error.start]:02X} is not valid {encoding}. "
        "Repair the file or, if it is in another encoding, name that with --encoding."
    )
