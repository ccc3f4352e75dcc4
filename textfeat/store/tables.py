"""Tables of results, in the format that the file's ending asks for."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from textfeat.corpus.formulas import escape
from textfeat.corpus.limits import EXCEL_CELL_CHARACTERS
from textfeat.errors import InputError, UsageError
from textfeat.store.atomic import is_stream, replacing, writing

Columns = Mapping[str, Sequence[str] | NDArray[Any]]

_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
# Control characters, the marks that reorder a line, and halves of surrogate pairs.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""The text with control characters, line breaks and tabs too, spelled out as \x1b or \n."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def check_table_path(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in _WRITERS and not is_stream(path):
        raise UsageError(f"{path}: the name of a table must end in {', '.join(_WRITERS)}.")


def write_table(columns: Columns, path: Path | None) -> None:
    """Write columns of equal length to a file, or as CSV to standard output for None."""
    check_table_path(path)
    if path is None:
        with writing(None):
            sys.stdout.flush()
            _write_lines(columns, sys.stdout.buffer)
        return
    with replacing(path) as file:
        _WRITERS.get(path.suffix.lower(), _write_lines)(columns, file)


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_values, columns.values()), strict=True)


def _values(column: Sequence[str] | NDArray[Any]) -> list[Any]:
    """Plain Python values, with None for a number that is missing."""
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        # By way of its shortest spelling, a 32-bit 0.1 stays 0.1.
        numbers = column.tolist() if column.itemsize == 8 else map(float, column.astype(str))
        return [number if math.isfinite(number) else None for number in numbers]
    values = column.tolist() if isinstance(column, np.ndarray) else column
    return [_encodable(value) if isinstance(value, str) else value for value in values]


def _header(columns: Columns) -> list[str]:
    return list(map(_encodable, columns))


def _encodable(text: str) -> str:
    """JSON input can hold half a surrogate pair, which no output format can."""
    return text.encode(errors="backslashreplace").decode()


def _write_lines(columns: Columns, file: BinaryIO, dialect: str = "excel", end: str = "\n") -> None:
    on_terminal = file.isatty()

    def shown(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        return escape(printable(cell) if on_terminal else cell)

    class Lines:
        # The writer quotes only the characters of its own line end, so it must keep "\r\n".
        def write(self, line: str) -> None:
            file.write((line.removesuffix("\r\n") + end).encode())

    # Quotes around every text tell a reader that a TSV uses them.
    quoting: Any = csv.QUOTE_NONNUMERIC if dialect == "excel-tab" else csv.QUOTE_MINIMAL
    writer = csv.writer(Lines(), dialect, quoting=quoting)
    writer.writerow(map(shown, _header(columns)))
    writer.writerows(map(shown, row) for row in _rows(columns))
    file.flush()


def write_csv(columns: Columns, file: BinaryIO, dialect: str = "excel") -> None:
    """CSV with a byte-order mark, without which Excel garbles Chinese and Russian."""
    file.write("\ufeff".encode())
    _write_lines(columns, file, dialect, "\r\n")


def _write_json_lines(columns: Columns, file: BinaryIO) -> None:
    header = _header(columns)
    for row in _rows(columns):
        line = json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False)
        # JSON allows U+2028 raw, but many readers end the line there.
        line = UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
        file.write(f"{line}\n".encode())


def _write_parquet(columns: Columns, file: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    arrays = [
        column
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf"
        else _values(column)
        for column in columns.values()
    ]
    parquet.write_table(pa.table(arrays, names=_header(columns)), file, write_page_checksum=True)


def _write_workbook(columns: Columns, file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    rows = [_header(columns), *_rows(columns)]
    longest = max(len(cell) for row in rows for cell in row if isinstance(cell, str))
    if len(rows) > _EXCEL_ROWS or len(columns) > _EXCEL_COLUMNS or longest > EXCEL_CELL_CHARACTERS:
        raise InputError(
            f"The table does not fit in Excel, which holds {_EXCEL_ROWS:,} rows, "
            f"{_EXCEL_COLUMNS:,} columns and {EXCEL_CELL_CHARACTERS:,} characters in a cell. "
            "Write .csv or .parquet."
        )
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, column, cell)
                elif cell.startswith("<r>"):  # In one piece this would be taken for markup.
                    sheet.write_rich_string(number, column, "<", "r", cell[2:])
                else:  # write() would take some texts for formulas or links.
                    sheet.write_string(number, column, cell)
    file.write(packed.getbuffer())


_WRITERS: dict[str, Callable[[Columns, BinaryIO], None]] = {
    ".csv": write_csv,
    ".tsv": partial(write_csv, dialect="excel-tab"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
