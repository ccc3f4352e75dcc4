"""CSV, TSV and their kin."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from textfeat.corpus import limits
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
    top = list(islice(_rows(data[:_HEAD], 0, separators), HEADER_ROWS))
    if not any(row[0].strip() for row in top):
        raise InputError(f"{name} holds no texts.")
    at = find_header([_split(row[0], separators) for row in top], options)
    note_titles(name, sum(bool(row[0].strip(separators + b" ")) for row in top[:at]))
    start, header = top[at].start(), top[at][0]

    bare = re.sub(QUOTED_CELL, b"", header)
    if options.separator:
        separator = separators
    else:
        separator = _separator(header, bare, name) or (b"\t" if tabs else _UNUSED)
    if 0 < bare.count(separator) == bare.count(separator + b" "):
        data = data[:start] + _without_padding(data[start:], separator)
    quoted = uses_quotes(data, start, separator, name, options.quoted)
    cells = _parse(data, start, separator, quoted, bare.count(separator) + 1, name)
    names = [unescape(column[0].as_py().strip()) for column in cells.columns]
    table = Table(name, names, lambda i: cells.column(i)[1:].to_pylist(), escaped=True)
    return table.without_empty_rows() if len(names) > 1 else table


def starts_with_header(data: bytes, options: Options) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode text" is."""
    first = data[:_HEAD].partition(b"\n")[0]
    roles = roles_named(_split(first, _SEPARATORS), options)
    return "text" in roles and (len(roles) > 1 or b"\t" in first.strip())


def _rows(data: bytes, start: int, separators: bytes, *, quoted: bool = True) -> Iterator[Any]:
    """A match for each row as it is written. A row ends at a line end outside quotes."""
    marks = re.escape(separators)
    cell = rb"(?:%s(?![^\n %s]))?[^\n%s]*+" % (QUOTED_CELL, marks, marks)
    row = rb"%s(?:[%s]%s)*+" % (cell, marks, cell) if quoted else rb".*"
    return re.compile(rb"^" + row, re.MULTILINE).finditer(data, start)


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


def _parse(data: bytes, start: int, separator: bytes, quoted: bool, width: int, name: str) -> Any:
    """An Arrow table of strings, with the header as its first row."""
    import pyarrow as pa
    from pyarrow import csv

    ragged: list[Any] = []

    def on_ragged(row: Any) -> str:
        if not row.text.replace(separator.decode(), "").strip():
            return "skip"
        ragged.append(row)
        return "error"

    names = list(map(str, range(width)))
    # Arrow needs each row to fit in a block.
    block = min(len(data), limits.DOCUMENT_BYTES) + 1
    try:
        return csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            csv.ParseOptions(
                delimiter=separator.decode(),
                quote_char='"' if quoted else False,
                newlines_in_values=quoted,
                invalid_row_handler=on_ragged,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        wrong = ragged[0].text.encode() if ragged else None
        for row in _rows(data, start, separator, quoted=quoted):
            limits.check_document(row.end() - row.start(), f"A row of {name}")
            if row[0] == wrong:
                raise InputError(
                    f"{name}, line {line_at(data, row.start())}: {ragged[0].actual_columns} "
                    f"cell(s) where the header has {width}. Put quotes around a cell that holds "
                    f"{separator.decode()!r} or a line break, or name another --separator."
                ) from None
        raise
