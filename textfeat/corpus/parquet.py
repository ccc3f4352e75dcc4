"""Parquet files, which are stored in groups of rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textfeat.corpus import limits
from textfeat.corpus.files import File
from textfeat.corpus.layout import Layout
from textfeat.corpus.pieces import Piece, Source, cut_table, held, runs
from textfeat.corpus.table import Table, as_text


@dataclass(frozen=True)
class RowGroups:
    name: str
    path: Path
    groups: range
    size: int
    carried = False

    def table(self) -> Table:
        return _table(_open(self.path), self.groups, self.name)


def open_parquet(file: File, size: int) -> Source:
    import pyarrow as pa

    path, name = None if file.whole else file.location, file.name
    parquet = _open(path or pa.BufferReader(file.read()))
    groups = range(parquet.num_row_groups)
    sizes = [parquet.metadata.row_group(group).total_byte_size for group in groups]
    if file.whole:
        limits.check_size(sum(sizes), limits.UNPACKED_BYTES, f"{name}, once unpacked,", "Split it.")
    top = _table(parquet, groups, name)
    if file.whole or not parquet.metadata.num_rows:
        return held(top, size)

    def pieces(layout: Layout) -> Iterator[Piece]:
        wanted = layout.columns
        for run, length in runs(sizes, size):
            if path and length <= 2 * size:
                yield RowGroups(name, path, groups[run], length)
                continue
            # No reader can start in the middle of a group, so a large one is read here.
            rows = sum(parquet.metadata.row_group(group).num_rows for group in groups[run])
            names = [parquet.schema_arrow.names[at] for at in wanted]
            step = max(1, min(rows, rows * size // max(length, 1)))
            for batch in parquet.iter_batches(step, groups[run], names, use_threads=False):
                cells = {at: _cells(batch[own]) for at, own in zip(wanted, names, strict=True)}
                table = Table(name, top.header, cells.__getitem__, typed=True)
                yield from cut_table(table, wanted, size)

    return Source(top, pieces)


def _open(source: Any) -> Any:
    from pyarrow.parquet import ParquetFile

    # Without a buffer of its own, it would load a whole group to give the first rows.
    return ParquetFile(
        source, page_checksum_verification=True, buffer_size=limits.MB, pre_buffer=False
    )


def _table(parquet: Any, groups: range, name: str) -> Table:
    header = parquet.schema_arrow.names

    def cells(column: int) -> list[str]:
        return _cells(parquet.read_row_groups(groups, [header[column]], use_threads=False)[0])

    return Table(name, [title.strip() for title in header], cells, typed=True)


def _cells(values: Any) -> list[str]:
    return list(map(as_text, values.to_pylist()))
