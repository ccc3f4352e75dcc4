"""A folder of shards: a feature file with no rows, and a file for each run of rows."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textfeat.errors import UsageError
from textfeat.features.shards import Cells, Shards
from textfeat.features.space import Features, FeatureSpace
from textfeat.store.archive import Archive, read_archive, require, write_archive
from textfeat.store.atomic import check_output, writing
from textfeat.store.feature_file import StoredSpace, read_space, write_features
from textfeat.store.rows import StoredRows, read_cells, read_rows, row_entries

COLUMNS = "columns.npz"
_OURS = re.compile(r"columns\.npz|rows-\d+\.npz")


@dataclass(frozen=True)
class ShardFile:
    path: Path
    rows: int
    values: int

    def cells(self) -> Cells:
        with read_archive(self.path) as archive:
            cells = read_cells(archive)
            require(len(cells[0]) == self.rows)
            return cells

    def read(self, space: FeatureSpace) -> Features:
        with read_archive(self.path) as archive:
            features = read_rows(archive, space)
            # A shard of another run may be whole in itself.
            require(archive.array("shape").tolist() == [self.rows, space.width])
            require(features.matrix.nnz == self.values)
            return features


def names_folder(path: str | os.PathLike[str]) -> bool:
    written = os.fspath(path)
    return written.endswith(("/", os.sep, ".shards")) or Path(written).is_dir()


def check_folder(folder: Path, inputs: Sequence[Path] = ()) -> None:
    """Only a folder that is new, empty or of shards is written to."""
    if not folder.exists():
        check_output(folder)
        return
    if not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the shards, or an .npz file.")
    check_output(folder / COLUMNS, inputs)
    for file in sorted(folder.iterdir()):
        if not (file.name.startswith(".") or _OURS.fullmatch(file.name)):
            raise UsageError(
                f"{folder} is a folder with other files, such as {file.name}. "
                "Name an .npz file, or a new folder for shards."
            )


def write_shard(draft: Path, number: int, rows: StoredRows, width: int) -> StoredRows:
    """Returns none of the rows, but in their form."""
    tree, entries = row_entries([rows], width)
    write_archive(_shard_path(draft, number), "shard", tree, **entries)
    pieces = {name: np.asarray(piece)[:0].copy() for name, piece in rows.pieces.items()}
    return StoredRows(pieces, rows.table.take(np.empty(0, int)))


def finish_folder(
    draft: Path,
    folder: Path,
    space: StoredSpace,
    no_rows: StoredRows,
    sizes: Sequence[tuple[int, int]],
) -> None:
    """Move the draft's shards, of so many rows and values, to where they belong."""
    write_features(draft / COLUMNS, space, [no_rows], shards=sizes)
    with writing(folder):
        folder.mkdir(exist_ok=True)
        # Without its columns a folder does not open, so old and new shards never pass for one set.
        for old in sorted(folder.iterdir()):
            if _OURS.fullmatch(old.name):
                old.unlink()
        for new in [*(_shard_path(draft, number) for number in range(len(sizes))), draft / COLUMNS]:
            new.replace(folder / new.name)


def read_lazily(archive: Archive) -> Shards:
    """A folder's columns or a single feature file, with the rows left on disk."""
    tree, path = archive.tree, archive.path
    files = [ShardFile(path, int(archive.array("shape")[0]), archive.length("data"))]
    if "shards" in tree:
        sizes = enumerate(tree["shards"])
        files = [ShardFile(_shard_path(path.parent, at), *map(int, size)) for at, size in sizes]
    return Shards(read_space(archive), files, tuple(tree.get("table", {}).get("text_columns", ())))


def _shard_path(folder: Path, number: int) -> Path:
    return folder / f"rows-{number:06}.npz"
