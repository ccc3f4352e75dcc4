"""Splitting delimited text into cells, with every row as wide as the header."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from textfeat.corpus import limits
from textfeat.corpus.quoting import QUOTED_CELL, Dialect
from textfeat.errors import InputError


def written_rows(data: bytes, separators: bytes, *, quoted: bool) -> Iterator[re.Match[bytes]]:
    """A match for each row as it is written. A row ends at a line end outside quotes."""
    marks = re.escape(separators)
    cell = rb"(?:%s(?![^\n %s]))?[^\n%s]*+" % (QUOTED_CELL, marks, marks)
    row = rb"%s(?:[%s]%s)*+" % (cell, marks, cell) if quoted else rb".*"
    return re.compile(rb"^" + row, re.MULTILINE).finditer(data)


def split_cells(
    data: bytes,
    dialect: Dialect,
    width: int,
    name: str,
    place: Callable[[int], str],
    repeated: Iterable[int] = (),
) -> list[Any]:
    """Arrow columns of strings. `place` words a position for a message.

    The `repeated` columns hold each distinct cell once.
    """
    import pyarrow as pa
    from pyarrow import csv

    separator, quoted = dialect.separator, dialect.quoted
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
    types = dict.fromkeys(names, pa.string())
    types |= {names[at]: pa.dictionary(pa.int32(), pa.string()) for at in repeated}
    as_text = csv.ConvertOptions(column_types=types, check_utf8=False)
    # Arrow would drop a byte-order mark that begins the first cell.
    source = b"\n" + data if data.startswith(codecs.BOM_UTF8) else data
    # Small blocks are quicker, but a row must fit in one.
    for block in (8 * limits.MB, limits.DOCUMENT_BYTES):
        blocks = csv.ReadOptions(column_names=names, use_threads=False, block_size=block)
        with suppress(pa.ArrowInvalid):
            stream = pa.BufferReader(source)
            return list(csv.read_csv(stream, blocks, parsing, as_text).columns)
        if ragged:
            break

    # Arrow counts rows, while people look for a line.
    for row in written_rows(data, separator, quoted=quoted):
        limits.check_document(row.end() - row.start(), f"A row of {name}")
        if row[0] in ragged:
            raise InputError(
                f"{place(row.start())}: {ragged[row[0]]} cell(s) where the "
                f"header has {width}. Put quotes around a cell that holds {separator.decode()!r} "
                "or a line break, or name another --separator."
            )
    raise InputError(f"{name} cannot be split into rows of {width} cell(s). Name its --separator.")


def strings(column: Any) -> list[str]:
    """The cells of such a column. Repeated ones share a string, which saves time and memory."""
    cells: list[str] = []
    for run in column.chunks:
        if hasattr(run, "dictionary"):
            distinct = np.array(run.dictionary.to_pylist(), object)
            # Not to_numpy(), which imports pandas.
            cells += distinct[np.from_dlpack(run.indices).astype(np.intp)].tolist()
        else:
            cells += run.to_pylist()
    return cells
