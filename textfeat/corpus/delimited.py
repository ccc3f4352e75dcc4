"""CSV, TSV and their kin: where the header is, and what separates the cells."""

import re
from itertools import islice, takewhile

from textfeat.corpus import limits
from textfeat.corpus.cells import split_cells, written_rows
from textfeat.corpus.columns import HEADER_ROWS, find_header, note_titles, roles_named
from textfeat.corpus.formulas import unescape
from textfeat.corpus.options import Options
from textfeat.corpus.quoting import QUOTED_CELL, line_at, uses_quotes
from textfeat.corpus.table import Table
from textfeat.errors import InputError

_SEPARATORS = b",;\t|"
_HEAD = limits.MB // 4
_UNUSED = b"\x1f"  # Stands in for the separator in a table of one column.


def read_delimited(data: bytes, name: str, options: Options, *, tabs: bool = False) -> Table:
    """Read UTF-8 whose lines end in "\\n". `tabs` says that the file's name promises a TSV."""
    separators = options.separator.encode() if options.separator else _SEPARATORS
    may_quote = options.quoted is not False
    top = list(islice(written_rows(data[:_HEAD], 0, separators, quoted=may_quote), HEADER_ROWS))
    if not any(row[0].strip() for row in top):
        raise InputError(f"{name} holds no texts.")
    at = find_header([_split(row[0], separators) for row in top], options)
    note_titles(name, sum(bool(row[0].strip(separators + b" ")) for row in top[:at]))
    start, header = top[at].start(), top[at][0]

    bare = re.sub(QUOTED_CELL, b"", header) if may_quote else header
    if options.separator:
        separator = separators
    else:
        separator = _separator(header, bare, name) or (b"\t" if tabs else _UNUSED)
    if 0 < bare.count(separator) == bare.count(separator + b" "):
        data = data[:start] + _without_padding(data[start:], separator)
    quoted = uses_quotes(data, start, separator, name, options.quoted)
    columns = split_cells(data, start, separator, quoted, bare.count(separator) + 1, name)
    names = [unescape(column[0].as_py().strip()) for column in columns]
    table = Table(name, names, lambda i: columns[i][1:].to_pylist(), escaped=True)
    if len(names) == 1:
        return table
    table = table.without_empty_rows()
    if (spilled := _first_spilled_row(table)) is not None:
        rows = written_rows(data, start, separator, quoted=quoted)
        filled = (row for row in rows if row[0].strip(separator + b' "'))
        line = line_at(data, next(islice(filled, spilled + 1, None)).start())
        raise InputError(
            f"{name}, line {line}: a cell lies beyond the last named column. Put quotes around a "
            f"cell that holds {separator.decode()!r}, or give that column a name in the header."
        )
    return table


def starts_with_header(data: bytes, options: Options) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode text" is."""
    first = data[:_HEAD].partition(b"\n")[0]
    roles = roles_named(_split(first, _SEPARATORS), options)
    return "text" in roles and (len(roles) > 1 or b"\t" in first.strip())


def _first_spilled_row(table: Table) -> int | None:
    """Excel pads the header when it saves a file in which unquoted commas have split a text."""
    unnamed = takewhile(lambda at: not table.header[at], reversed(range(len(table.header))))
    cells = (cell for column in unnamed for cell in enumerate(table.cells(column)))
    return min((row for row, cell in cells if cell.strip()), default=None)


def _split(row: bytes, separators: bytes) -> list[str]:
    """A rough split at every possible separator, good enough to recognize a header."""
    cells = re.findall(rb" *%s|[^%s]+" % (QUOTED_CELL, re.escape(separators)), row)
    return [cell.strip(b'" ').decode(errors="ignore") for cell in cells]


def _separator(header: bytes, bare: bytes, name: str) -> bytes:
    """Only the header has a say, since prose and decimal commas mislead."""
    present = [chr(mark) for mark in _SEPARATORS if mark in bare]
    if len(present) < 2:
        return "".join(present).encode()
    from clevercsv import Detector

    dialect = Detector().detect(header.decode(errors="ignore"), delimiters=present)
    if dialect is None or not dialect.delimiter:
        marks = " or ".join(map(repr, present))
        raise InputError(f"{name}: the header could be split at {marks}. Name the --separator.")
    return dialect.delimiter.encode()


def _without_padding(data: bytes, separator: bytes) -> bytes:
    """Drop spaces after separators, which would hide the quote that opens a cell."""
    mark = re.escape(separator)
    return re.sub(rb"(^|%s) *(%s)?" % (mark, QUOTED_CELL), rb"\1\2", data, flags=re.MULTILINE)
