"""Saving and opening feature and model files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from textfeat.errors import InputError, require_type
from textfeat.features.space import Features
from textfeat.store.archive import COLUMNS, Archive, is_saved, read_archive
from textfeat.store.atomic import scratch_for
from textfeat.store.feature_file import StoredSpace, read_space, write_features
from textfeat.store.folder import (
    check_folder,
    finish_folder,
    names_folder,
    read_lazily,
    write_shard,
)
from textfeat.store.matrices import MATRIX_ENDINGS, write_matrix
from textfeat.store.rows import StoredRows, read_rows

if TYPE_CHECKING:
    from textfeat.models.model import Model


def save(item: "Features | Model", path: str | PathLike[str]) -> None:
    """Write features, a model or a fitted AuthorClassifier's model, whole or not at all."""
    item = getattr(item, "model_", item)
    if isinstance(item, Features):
        _save_features(item, path)
    else:
        from textfeat.models.model import Model  # only here, so that `vectorize` starts quickly
        from textfeat.store.model_file import save_model

        require_type(item, (Features, Model), "vectorize and classify give them")
        save_model(item, Path(path))


def _save_features(features: Features, path: str | PathLike[str]) -> None:
    space, cells = StoredSpace.of(features.space), (features.ids, features.labels, features.groups)
    rows = StoredRows.of(features.matrix, features.counted, cells)
    if not names_folder(path):
        write_file(Path(path), space, [rows])
        return
    check_folder(Path(path))
    with scratch_for(Path(path)) as draft:
        finish_folder(draft, Path(path), space, [write_shard(draft, 0, rows, space.width)])


def write_file(path: Path, space: StoredSpace, runs: Sequence[StoredRows]) -> None:
    """In the format that the ending asks for."""
    write = write_matrix if path.suffix.lower() in MATRIX_ENDINGS else write_features
    write(path, space, runs)


def load(path: str | PathLike[str]) -> "Features | Model":
    """Open a feature file, a folder of shards or a model file."""
    with read_archive(main_file(Path(path))) as archive:
        return read_saved(archive)


def main_file(path: Path) -> Path:
    if path.is_dir() and not is_saved(path):
        raise InputError(f"{path} is a folder, but not one of shards: it has no {COLUMNS}.")
    return path / COLUMNS if path.is_dir() else path


def read_saved(archive: Archive, *, lazily: bool = False) -> "Features | Model":
    kind = archive.tree["kind"]
    if kind == "shard":
        raise InputError(f"{archive.path} is one of the shards in a folder. Name the folder.")
    if kind == "features":
        lazily = lazily or "shards" in archive.tree
        return read_lazily(archive) if lazily else read_rows(archive, read_space(archive))
    from textfeat.store.model_file import read_model

    return read_model(archive)


def load_features(path: Path, *, lazily: bool = False) -> Features:
    """`lazily` leaves the rows on disk until they are asked for."""
    with read_archive(main_file(path)) as archive:
        if isinstance(item := read_saved(archive, lazily=lazily), Features):
            return item
    raise InputError(f"{path} is a model, not a feature file. `textfeat predict` uses models.")


def load_model(path: Path) -> "Model":
    if (path.is_file() or path.is_dir()) and not is_saved(path):
        raise InputError(
            f"{path} is not a textfeat model, or is damaged. The model comes before the texts, "
            "and `textfeat classify CORPUS --save MODEL` makes one."
        )
    with read_archive(main_file(path)) as archive:
        if not isinstance(item := read_saved(archive, lazily=True), Features):
            return item
    raise InputError(
        f"{path} is a feature file, not a model. `textfeat classify --save MODEL` makes one."
    )
