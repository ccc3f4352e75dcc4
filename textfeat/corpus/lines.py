"""Line ends, which may be "\\n", "\\r\\n" or "\\r"."""

import re
from collections.abc import Iterable


def plain_lines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def count_lines(blocks: Iterable[bytes], last: bytes = b"") -> int:
    """The line ends in a run of blocks, which follow the byte `last`."""
    count = 0
    for block in blocks:
        count += block.count(b"\n") - (last + block[:1] == b"\r\n")
        if b"\r" in block:
            count += block.count(b"\r") - block.count(b"\r\n")
        last = block[-1:]
    return count


def last_line_end(data: bytearray, stop: int) -> int:
    """The position after the last line end before `stop`, or 0."""
    newline = data.rfind(b"\n", 0, stop) + 1
    return max(newline, data.rfind(b"\r", newline, stop) + 1)


def after_lines(data: bytes, count: int) -> int:
    """The position after so many lines."""
    match = re.match(rb"(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % count, data)
    return match.end() if match else len(data)
