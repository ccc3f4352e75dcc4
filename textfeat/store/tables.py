"""Tables of results, in the format that the file's ending asks for."""

import io
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from numbers import Number
from pathlib import Path
from typing import Any, BinaryIO, TypeGuard

import numpy as np
from numpy.typing import NDArray

from textfeat.corpus.formulas import RISKY_STARTS, escape
from textfeat.corpus.limits import EXCEL_CELL_CHARACTERS
from textfeat.errors import InputError, UsageError
from textfeat.store.atomic import is_stream, replacing, writing

_Column = Sequence[str] | NDArray[Any]
Columns = Mapping[str, _Column]

_CELLS_AT_ONCE = 2**17
_WORTH_ARROW = 500  # numbers in a column
_ROW_GROUP_CELLS, _FEWEST_GROUP_ROWS = 2**19, 2**10
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_QUOTED = re.compile(r'[,"\r\n]')
_NOT_PLAIN = re.compile(f'[{RISKY_STARTS},"\\n]')
# Control characters, the marks that reorder a line, and halves of surrogate pairs.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""The text with control characters, line breaks and tabs too, spelled out as \x1b or \n."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def json_text(value: object) -> str:
    """JSON allows U+2028 raw, but many readers end the line there."""
    text = json.dumps(value, ensure_ascii=False)
    if text.isprintable():
        return text
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def check_table_path(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in _WRITERS and not is_stream(path):
        raise UsageError(f"{path}: the name of a table must end in {', '.join(_WRITERS)}.")


def write_table(columns: Columns, path: Path | None) -> None:
    """Write columns of equal length to a file, or as CSV to standard output for None."""
    write_tables([columns], path)


def write_tables(tables: Iterable[Columns], path: Path | None) -> None:
    """Write tables with the same columns as one, each as it comes. Only a workbook holds them."""
    check_table_path(path)
    if path is None:
        with writing(None):
            sys.stdout.flush()
            _write_lines(tables, sys.stdout.buffer)
        return
    with replacing(path) as file:
        _WRITERS.get(path.suffix.lower(), _write_lines)(tables, file)


def _slices(columns: Columns) -> Iterator[list[_Column]]:
    """A few rows at a time, since cells take more memory as text."""
    step = _CELLS_AT_ONCE // max(len(columns), 1) + 1
    for start in range(0, max(map(len, columns.values()), default=0), step):
        yield [column[start : start + step] for column in columns.values()]


def _rows(columns: Iterable[_Column]) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_values, columns), strict=True)


def _is_numeric(column: _Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "biuf"


def _is_floats(column: _Column) -> TypeGuard[NDArray[Any]]:
    return isinstance(column, np.ndarray) and column.dtype.kind == "f"


def _doubles(column: NDArray[Any]) -> NDArray[np.float64]:
    """By way of its shortest spelling, a 32-bit 0.1 stays 0.1."""
    return np.ascontiguousarray(column if column.itemsize == 8 else column.astype(str), float)


def _decimals(column: NDArray[Any], missing: str) -> list[str]:
    """Numbers as `repr` spells them. Arrow is quicker, and agrees on those of a usual size."""
    numbers = _doubles(column)
    sizes = np.abs(numbers)
    cells, usual = [""] * len(numbers), np.zeros(len(numbers), bool)
    if len(numbers) > _WORTH_ARROW:
        import pyarrow as pa

        array = pa.Array.from_buffers(pa.float64(), len(numbers), [None, pa.py_buffer(numbers)])
        cells = array.cast(pa.string()).to_pylist()
        usual = (sizes >= 1e-4) & (sizes < 1e9) & (sizes != np.floor(sizes))
    rows = np.flatnonzero(~usual)
    for row, number in zip(rows.tolist(), numbers[rows].tolist(), strict=True):
        cells[row] = repr(number) if math.isfinite(number) else missing
    return cells


def _values(column: _Column) -> list[Any]:
    """Plain Python values, with None for a number that is missing."""
    if _is_floats(column):
        return [number if math.isfinite(number) else None for number in _doubles(column).tolist()]
    values: list[Any] = column.tolist() if isinstance(column, np.ndarray) else list(column)
    with suppress(TypeError, UnicodeEncodeError):
        if _is_numeric(column) or "".join(values).encode():
            return values
    return [_encodable(value) if isinstance(value, str) else value for value in values]


def _header(columns: Columns) -> list[str]:
    return list(map(_encodable, columns))


def _encodable(text: str) -> str:
    """JSON input can hold half a surrogate pair, which no output format can."""
    return text.encode(errors="backslashreplace").decode()


def _write_lines(
    tables: Iterable[Columns], file: BinaryIO, separator: str = ",", end: str = "\n"
) -> None:
    spelled = partial(_cells, quote_all=separator == "\t", on_terminal=file.isatty())

    def write(columns: list[_Column]) -> None:
        lines: Iterable[str] = map(separator.join, zip(*map(spelled, columns), strict=True))
        if len(columns) == 1:  # A blank line would not be a row.
            lines = (line or '""' for line in lines)
        file.write((end.join(lines) + end).encode())

    for number, table in enumerate(tables):
        if not number:
            write([[name] for name in table])
        for columns in _slices(table):
            write(columns)
        file.flush()


def _cells(column: _Column, quote_all: bool, on_terminal: bool) -> list[str]:
    """A column as CSV spells it. Quotes around every text tell a reader that a TSV uses them."""

    def spelled(value: object) -> str:
        if isinstance(value, Number | np.bool_):
            return str(value)
        text = "" if value is None else str(value)
        text = escape(printable(text) if on_terminal else text)
        return '"' + text.replace('"', '""') + '"' if quote_all or _QUOTED.search(text) else text

    if _is_floats(column):
        return _decimals(column, spelled(None))
    values = _values(column)
    if _is_numeric(column):
        return list(map(str, values))
    if set(map(type, values)) != {str}:
        return list(map(spelled, values))
    if on_terminal or _NOT_PLAIN.search("".join(values)):
        return list(map({text: spelled(text) for text in set(values)}.__getitem__, values))
    return [f'"{text}"' for text in values] if quote_all else values


def write_csv(tables: Columns | Iterable[Columns], file: BinaryIO, separator: str = ",") -> None:
    """CSV with a byte-order mark, without which Excel garbles Chinese and Russian."""
    file.write("\ufeff".encode())
    _write_lines([tables] if isinstance(tables, Mapping) else tables, file, separator, "\r\n")


def _write_json_lines(tables: Iterable[Columns], file: BinaryIO) -> None:
    for table in tables:
        keys = [json_text(name).replace("%", "%%") for name in _header(table)]
        line = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n"
        for columns in _slices(table):
            rows = zip(*map(_json_cells, columns), strict=True)
            file.write("".join(map(line.__mod__, rows)).encode())


def _json_cells(column: _Column) -> list[str]:
    if _is_floats(column):
        return _decimals(column, "null")
    values = _values(column)
    if _is_numeric(column):
        return json.dumps(values)[1:-1].split(", ")
    if set(map(type, values)) == {str} and "".join(values).isprintable():
        return list(map(json.encoder.encode_basestring, values))
    return list(map(json_text, values))


def _write_parquet(tables: Iterable[Columns], file: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    with ExitStack() as stack:
        for number, group in enumerate(_row_groups(tables)):
            if not number:
                opened = ParquetWriter(file, group.schema, write_page_checksum=True)
                writer = stack.enter_context(opened)
            writer.write_table(group.combine_chunks())


def _row_groups(tables: Iterable[Columns]) -> Iterator[Any]:
    """Arrow tables whose length does not depend on how the rows came."""
    import pyarrow as pa

    rest = None
    for table in tables:
        arrays = [column if _is_numeric(column) else _values(column) for column in table.values()]
        own = pa.table(arrays, names=_header(table))
        rest = own if rest is None else pa.concat_tables([rest, own], promote_options="default")
        rows = max(_ROW_GROUP_CELLS // len(table), _FEWEST_GROUP_ROWS)
        while len(rest) > rows:
            yield rest[:rows]
            rest = rest[rows:]
    if rest is not None:
        yield rest


def _write_workbook(tables: Iterable[Columns], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    rows: list[Sequence[Any]] = []
    for table in tables:
        rows += chain([] if rows else [_header(table)], _rows(table.values()))
        if len(rows) > _EXCEL_ROWS:
            break
    longest = max(len(cell) for row in rows for cell in row if isinstance(cell, str))
    if len(rows) > _EXCEL_ROWS or len(rows[0]) > _EXCEL_COLUMNS or longest > EXCEL_CELL_CHARACTERS:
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


_WRITERS: dict[str, Callable[[Iterable[Columns], BinaryIO], None]] = {
    ".csv": write_csv,
    ".tsv": partial(write_csv, separator="\t"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
