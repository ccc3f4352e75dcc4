"""Typed tables: Parquet files, pandas and Polars frames, and lists of dicts."""

from collections.abc import Mapping, Sequence
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.table import Table, as_text


def is_frame(source: object) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and all(isinstance(row, Mapping) for row in source)
    return hasattr(source, "columns") and (hasattr(source, "iloc") or hasattr(source, "to_series"))


def read_frame(frame: Any) -> Table:
    if isinstance(frame, list | tuple):
        return _read_dicts(frame)
    if hasattr(frame, "iloc") and any(frame.index.names):
        frame = frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))

    def cells(column: int) -> list[str]:
        if not hasattr(frame, "iloc"):
            return list(map(as_text, frame.to_series(column).to_list()))
        series = frame.iloc[:, column]
        return list(map(as_text, series.astype(object).where(series.notna(), None).tolist()))

    return Table("the data frame", [str(name).strip() for name in frame.columns], cells, typed=True)


def _read_dicts(rows: Sequence[Mapping[Any, Any]]) -> Table:
    keys = list(dict.fromkeys(key for row in rows for key in row))

    def cells(column: int) -> list[str]:
        return [as_text(row.get(keys[column])) for row in rows]

    return Table("the list of dicts", [str(key).strip() for key in keys], cells, typed=True)


def read_parquet(data: bytes, name: str) -> Table:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
    size = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
    limits.check_size(size, limits.UNPACKED_BYTES, f"{name}, once unpacked,", "Split it.")
    header = file.schema_arrow.names

    def cells(column: int) -> list[str]:
        values = file.read([header[column]], use_threads=False).column(0)
        return list(map(as_text, values.to_pylist()))

    return Table(name, [title.strip() for title in header], cells, typed=True)
