"""A folder of shards: a feature file with no rows, and a file for each run of rows."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textfeat.errors import InputError, UsageError
from textfeat.features.shards import Cells, Shards
from textfeat.features.space import Features, FeatureSpace
from textfeat.store.archive import COLUMNS, Archive, read_archive, write_archive
from textfeat.store.atomic import check_output, writing
from textfeat.store.feature_file import StoredSpace, read_space, write_features
from textfeat.store.rows import StoredRows, read_cells, read_rows, row_entries

_OURS = re.compile(r"columns\.npz|rows-\d+\.npz")


class Listing(NamedTuple):
    """What a folder's columns say of one shard."""

    rows: int
    values: int
    checksum: int


@dataclass(frozen=True)
class ShardFile:
    path: Path
    rows: int
    values: int
    checksum: int

    def cells(self) -> Cells:
        with self._opened() as archive:
            return read_cells(archive)

    def read(self, space: FeatureSpace) -> Features:
        with self._opened() as archive:
            return read_rows(archive, space)

    @contextmanager
    def _opened(self) -> Iterator[Archive]:
        with read_archive(self.path) as archive:
            if _listing(archive) != (self.rows, self.values, self.checksum):
                raise InputError(
                    f"{self.path} is from another run of vectorize than its columns. "
                    "Load the features again, or make them anew."
                )
            yield archive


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
    names = sorted(file.name for file in folder.iterdir())
    others = [name for name in names if not (name.startswith(".") or _OURS.fullmatch(name))]
    if others and not (folder / COLUMNS).is_file():
        raise UsageError(
            f"{folder} is a folder with other files, such as {others[0]}. "
            "Name an .npz file, or a new folder for shards."
        )


def write_shard(
    draft: Path, number: int, rows: StoredRows, width: int
) -> tuple[StoredRows, Listing]:
    """Returns none of the rows, but in their form; and the shard's listing."""
    tree, entries = row_entries([rows], width)
    write_archive(path := _shard_path(draft, number), "shard", tree, **entries)
    pieces = {name: np.asarray(piece)[:0].copy() for name, piece in rows.pieces.items()}
    with read_archive(path) as archive:
        return StoredRows(pieces, rows.table.take(np.empty(0, int))), _listing(archive)


def finish_folder(
    draft: Path, folder: Path, space: StoredSpace, shards: Sequence[tuple[StoredRows, Listing]]
) -> None:
    """Move the draft's shards, as `write_shard` returned them, to where they belong."""
    write_features(draft / COLUMNS, space, [shards[0][0]], shards=[own for _, own in shards])
    with writing(folder):
        folder.mkdir(exist_ok=True)
        # Without its columns a folder does not open, so old and new shards never pass for one set.
        for old in sorted(folder.iterdir()):
            if _OURS.fullmatch(old.name):
                old.unlink()
        for new in [
            *(_shard_path(draft, number) for number in range(len(shards))),
            draft / COLUMNS,
        ]:
            new.replace(folder / new.name)


def read_lazily(archive: Archive) -> Shards:
    """A folder's columns or a single feature file, with the rows left on disk."""
    tree, path = archive.tree, archive.path.absolute()
    files = [ShardFile(path, *_listing(archive))]
    if "shards" in tree:
        listed = enumerate(tree["shards"])
        files = [ShardFile(_shard_path(path.parent, at), *map(int, own)) for at, own in listed]
    return Shards(read_space(archive), files, tuple(tree.get("table", {}).get("text_columns", ())))


def _listing(archive: Archive) -> Listing:
    return Listing(int(archive.array("shape")[0]), archive.length("data"), archive.checksum())


def _shard_path(folder: Path, number: int) -> Path:
    return folder / f"rows-{number:06}.npz"
