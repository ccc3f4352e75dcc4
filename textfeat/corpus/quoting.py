"""Which quotes in delimited text enclose cells, and so where a row ends.

Parsers forgive a quote that never closes by joining rows, so we check before they see it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from textfeat.corpus.lines import last_line_end
from textfeat.errors import InputError

QUOTED_CELL = rb'"[^"]*+(?:""[^"]*+)*+"'
_ON_ONE_LINE = QUOTED_CELL.replace(b'[^"]', rb'[^"\n]')


@dataclass(frozen=True)
class Dialect:
    separator: bytes
    quoted: bool
    padded: bool  # with spaces after each separator

    def unpadded(self, data: bytes) -> bytes:
        """Drop spaces after separators, which would hide the quote that opens a cell."""
        if not self.padded:
            return data
        cell = QUOTED_CELL if self.quoted else b""
        return re.sub(rb"(?m)(^|%s) *(%s)?" % (re.escape(self.separator), cell), rb"\1\2", data)

    def check_quotes(self, data: bytes, place: Callable[[int], str]) -> None:
        if self.quoted and (position := self.misplaced_quote(data)) is not None:
            raise InputError(
                f"{place(position)}: a cell opens with a quote but does not end with one. "
                'Write quotes inside a quoted cell twice (""), or pass --unquoted if every '
                "line is a row and quotes are plain text."
            )

    def misplaced_quote(self, data: bytes) -> int | None:
        """The position of the first quote that opens a cell which does not close properly."""
        end = self._sound_until(data, QUOTED_CELL, inside=True)
        return end if end < len(data) else None

    def is_tidy(self, data: bytes) -> bool:
        """Whether every quote belongs to a quoted cell, and each of those lies on one line."""
        return self._sound_until(data, _ON_ONE_LINE, inside=False) == len(data)

    def _sound_until(self, data: bytes, cell: bytes, *, inside: bool) -> int:
        """`inside` allows quotes within unquoted cells."""
        if b'"' not in data:
            return len(data)
        other = rb"[^\n%s]" % re.escape(self.separator)
        quote = rb"(?<!%s)%s *+(?!%s)" % (other, cell, other)
        if inside:
            quote += rb'|(?<=%s)"' % other
        match = re.match(rb'[^"]*+(?:(?:%s)[^"]*+)*+' % quote, data)
        return match.end() if match else 0

    def last_row_end(self, data: bytearray, stop: int) -> int:
        """The position after the last whole row before `stop`, or 0. `data` begins with a row.

        An odd run of quotes that does not begin a cell either closes one or is plain text. What
        follows is outside quotes in both cases, so we need only read on from such a run.
        """
        stop = last_line_end(data, stop)
        last_quote = data.rfind(b'"', 0, stop) if self.quoted else -1
        if last_quote < 0:
            return stop
        mark = re.escape(self.separator)
        space, spaces = (b" ", b" *+") if self.padded else (b"", b"")
        rest = rb"[^\r\n%s]*+" % mark
        odd_run = re.compile(rb'"(?<=[^\r\n"%s%s]")(?:"")*+(?!")%s' % (mark, space, rest))
        cell = rb'(?:%s%s|(?!%s"))%s' % (spaces, QUOTED_CELL, spaces, rest)
        rows = re.compile(rb"(?:%s(?:%s%s)*+[\r\n])*+" % (cell, mark, cell))
        back = 256
        while True:
            run = odd_run.search(data, last_quote - back, stop) if back < last_quote else None
            if run or back >= last_quote:
                start = run.end() if run else 0
                match = rows.match(data, start, stop)
                end = match.end() if match else start
                if end > start or not run:
                    return end
            back *= 4


def has_whole_rows(data: bytes, tabs: int) -> bool:
    """Whether every line that is not blank has so many tabs."""
    row = rb"(?:[^\t\n]*+\t){%d}[^\t\n]*+(?:\n|\Z)" % tabs
    return re.fullmatch(rb"(?:%s|\s*\n)*+\s*" % row, data) is not None
