"""Whether quotes in delimited text enclose cells or are part of them.

Parsers forgive a quote that never closes by joining rows, so we check before they see it.
"""

import re

from textfeat.errors import InputError

QUOTED_CELL = rb'"[^"]*+(?:""[^"]*+)*+"'


def line_at(data: bytes, position: int) -> int:
    return 1 + data.count(b"\n", 0, position)


def uses_quotes(data: bytes, start: int, separator: bytes, name: str, said: bool | None) -> bool:
    """Decide for the table whose header begins at `start`, and refuse broken quoting."""
    if said is False:
        return False
    if said is None and separator == b"\t" and not data.startswith(b'"', start):
        return _is_quoted_tsv(data, start)
    end = _sound_until(data, start, separator, QUOTED_CELL, inside=True)
    if end < len(data):
        raise InputError(
            f"{name}, line {line_at(data, end)}: a cell opens with a quote but does not end with "
            'one. Write quotes inside a quoted cell twice (""), or pass --unquoted if every '
            "line is a row and quotes are plain text."
        )
    return True


def _is_quoted_tsv(data: bytes, start: int) -> bool:
    """Spreadsheets quote the cells of a TSV and most other programs do not."""
    on_one_line = QUOTED_CELL.replace(b'[^"]', rb'[^"\n]')
    if _sound_until(data, start, b"\t", on_one_line, inside=False) == len(data):
        return True
    # Two stray quotes can pair up across lines, but then each line is still a whole row.
    tabs = data.count(b"\t", start, data.find(b"\n", start))
    whole_rows = re.compile(rb"(?:(?:[^\t\n]*+\t){%d}[^\t\n]*+(?:\n|\Z)|\s*\n)*+\s*" % tabs)
    if tabs and whole_rows.fullmatch(data, start):
        return False
    return _sound_until(data, start, b"\t", QUOTED_CELL, inside=True) == len(data)


def _sound_until(data: bytes, start: int, separator: bytes, cell: bytes, *, inside: bool) -> int:
    """The position of the first misplaced quote. `inside` allows those within unquoted cells."""
    other = rb"[^\n%s]" % re.escape(separator)
    quote = rb"(?<!%s)%s *+(?!%s)" % (other, cell, other)
    if inside:
        quote += rb'|(?<=%s)"' % other
    match = re.compile(rb'[^"]*+(?:(?:%s)[^"]*+)*+' % quote).match(data, start)
    return match.end() if match else start
