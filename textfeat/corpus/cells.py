"""Splitting delimited text into cells, with every row as wide as the header."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.quoting import QUOTED_CELL, line_at
from textfeat.errors import InputError


def written_rows(
    data: bytes, start: int, separators: bytes, *, quoted: bool
) -> Iterator[re.Match[bytes]]:
    """A match for each row as it is written. A row ends at a line end outside quotes."""
    marks = re.escape(separators)
    cell = rb"(?:%s(?![^\n %s]))?[^\n%s]*+" % (QUOTED_CELL, marks, marks)
    row = rb"%s(?:[%s]%s)*+" % (cell, marks, cell) if quoted else rb".*"
    return re.compile(rb"^" + row, re.MULTILINE).finditer(data, start)


def split_cells(
    data: bytes, start: int, separator: bytes, quoted: bool, width: int, name: str
) -> list[Any]:
    """Arrow columns of strings, each beginning with its header."""
    import pyarrow as pa
    from pyarrow import csv

    ragged: dict[bytes, int] = {}

    def on_ragged(row: Any) -> str:
        if not row.text.replace(separator.decode(), "").strip():
            return "skip"
        ragged[row.text.encode()] = row.actual_columns
        return "error"

    names = list(map(str, range(width)))
    parsing = csv.ParseOptions(
        delimiter=separator.decode(),
        quote_char='"' if quoted else False,
        newlines_in_values=quoted,
        invalid_row_handler=on_ragged,
    )
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    # Small blocks are quicker, but a row must fit in one.
    for block in (8 * limits.MB, limits.DOCUMENT_BYTES):
        blocks = csv.ReadOptions(column_names=names, use_threads=False, block_size=block)
        with suppress(pa.ArrowInvalid):
            stream = pa.BufferReader(pa.py_buffer(data)[start:])
            return list(csv.read_csv(stream, blocks, parsing, as_text).columns)
        if ragged:
            break

    # Arrow counts rows, while people look for a line.
    for row in written_rows(data, start, separator, quoted=quoted):
        limits.check_document(row.end() - row.start(), f"A row of {name}")
        if row[0] in ragged:
            raise InputError(
                f"{name}, line {line_at(data, row.start())}: {ragged[row[0]]} cell(s) where the "
                f"header has {width}. Put quotes around a cell that holds {separator.decode()!r} "
                "or a line break, or name another --separator."
            )
    raise InputError(f"{name} cannot be split into rows of {width} cell(s). Name its --separator.")
