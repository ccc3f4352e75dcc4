"""Typed tables: pandas and Polars frames, and lists of dicts."""

from collections.abc import Mapping, Sequence
from typing import Any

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
