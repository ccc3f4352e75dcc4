"""Saving and opening feature and model files."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from textfeat.errors import InputError, require_type
from textfeat.features.space import Features
from textfeat.store.archive import Archive, read_archive
from textfeat.store.feature_file import read_features, save_features

if TYPE_CHECKING:
    from textfeat.models.model import Model


def save(item: "Features | Model", path: str | PathLike[str]) -> None:
    """Write features, a model or a fitted AuthorClassifier's model, whole or not at all."""
    item = getattr(item, "model_", item)
    if isinstance(item, Features):
        save_features(item, Path(path))
    else:
        from textfeat.models.model import Model  # only here, so that `vectorize` starts quickly
        from textfeat.store.model_file import save_model

        require_type(item, (Features, Model), "vectorize and classify give them")
        save_model(item, Path(path))


def load(path: str | PathLike[str]) -> "Features | Model":
    """Open a feature file or a model file."""
    with read_archive(Path(path)) as archive:
        return read_saved(archive)


def read_saved(archive: Archive) -> "Features | Model":
    if archive.tree["kind"] == "features":
        return read_features(archive)
    from textfeat.store.model_file import read_model

    return read_model(archive)


def load_features(path: Path) -> Features:
    if not isinstance(item := load(path), Features):
        raise InputError(f"{path} is a model, not a feature file. `textfeat predict` uses models.")
    return item


def load_model(path: Path) -> "Model":
    if isinstance(item := load(path), Features):
        raise InputError(
            f"{path} is a feature file, not a model. `textfeat classify --save MODEL` makes one."
        )
    return item
