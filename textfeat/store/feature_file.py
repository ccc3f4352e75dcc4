"""The feature file: an .npz that SciPy opens as the matrix. docs/formats.md lists its entries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textfeat.engine.compiled import Array, Floats
from textfeat.features.counted import Counter
from textfeat.features.space import FeatureSpace
from textfeat.features.style import style_names
from textfeat.settings import Settings
from textfeat.store.archive import Archive, write_archive
from textfeat.store.chunks import Chunks, Piece
from textfeat.store.names import name_items
from textfeat.store.parts import (
    Tree,
    checked,
    counter_tree,
    read_counter,
    read_weighting,
    weighting_tree,
)
from textfeat.store.rows import StoredRows, row_entries
from textfeat.store.shaping import read_shaping, shaping_tree


@dataclass(frozen=True, eq=False)
class StoredBlock:
    """A block of n-grams whose arrays are on disk."""

    vocabulary: Tree
    weighting: Tree
    names: Sequence[Piece]
    width: int


@dataclass(frozen=True, eq=False)
class StoredSpace:
    """What a file says of its columns."""

    tree: Tree
    names: Sequence[Piece]  # of JSON items
    width: int

    @classmethod
    def of(cls, space: FeatureSpace, keep: Callable[[Array], Piece] = np.asarray) -> "StoredSpace":
        tree = {
            "counter": counter_tree(space.counter),
            "weightings": {unit: weighting_tree(own) for unit, own in space.weightings.items()},
            "style_medians": space.style_medians,
        }
        if space.shaping:
            tree["shaping"] = shaping_tree(space.shaping)
        return cls(tree, list(map(keep, name_items(space))), space.width)

    @classmethod
    def of_blocks(
        cls, settings: Settings, blocks: Mapping[str, StoredBlock], style_medians: Floats
    ) -> "StoredSpace":
        style = cls.of(FeatureSpace(Counter(settings, {}), {}, style_medians))
        for unit, block in blocks.items():
            style.tree["counter"]["vocabularies"][unit] = block.vocabulary
            style.tree["weightings"][unit] = block.weighting
        names = [items for block in blocks.values() for items in block.names]
        width = sum(block.width for block in blocks.values())
        return cls(style.tree, [*names, *style.names], width + style.width)


def write_features(path: Path, space: StoredSpace, runs: Sequence[StoredRows], **more: Any) -> None:
    """`more` goes into the manifest."""
    tree, entries = row_entries(runs, space.width)
    names = Chunks.json_list(space.names)
    write_archive(path, "features", space.tree | tree | more, **entries, names=names)


def read_space(archive: Archive) -> FeatureSpace:
    tree = archive.tree
    counter = read_counter(tree["counter"])
    weightings = {
        unit: read_weighting(tree["weightings"][unit], vocabulary.width)
        for unit, vocabulary in counter.vocabularies.items()
    }
    settings = counter.settings
    medians = checked(tree["style_medians"], np.float64, len(style_names(settings.style)))
    space = FeatureSpace(counter, weightings, medians)
    if not settings.shapes:
        return space
    shaping = read_shaping(tree["shaping"], space.width, settings.tokens)
    return FeatureSpace(counter, weightings, medians, shaping)
