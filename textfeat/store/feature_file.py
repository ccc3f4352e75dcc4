"""The feature file: an .npz that SciPy opens as the matrix. docs/formats.md lists its entries."""

from pathlib import Path

import numpy as np

from textfeat.engine.sparse import csr
from textfeat.features.counted import Counted
from textfeat.features.space import Features, FeatureSpace, side_by_side
from textfeat.features.style import style_names
from textfeat.store.archive import Archive, json_array, require, write_archive
from textfeat.store.matrices import MATRIX_ENDINGS, write_matrix
from textfeat.store.parts import (
    checked,
    counter_tree,
    read_counter,
    read_matrix,
    read_weighting,
    weighting_tree,
)


def save_features(features: Features, path: Path) -> None:
    matrix, counted, space = features.matrix, features.counted, features.space
    if path.suffix.lower() in MATRIX_ENDINGS:
        rows = {"ids": features.ids, "names": features.names, "groups": features.groups}
        write_matrix(matrix, features.labels, path, **rows)  # type: ignore[arg-type]
        return
    weightings = {unit: weighting_tree(w) for unit, w in space.weightings.items()}
    # The counts line up with the matrix's n-gram values, so the two share their indices.
    blocks = list(counted.blocks.values())
    counts = side_by_side(blocks, counted.style[:, :0]).data if blocks else np.empty(0, np.int32)
    write_archive(
        path,
        "features",
        {
            "counter": counter_tree(space.counter),
            "weightings": weightings,
            "style_medians": space.style_medians,
        },
        format=b"csr",
        shape=matrix.shape,
        data=matrix.data,
        indices=matrix.indices,
        indptr=matrix.indptr,
        counts=counts,
        style=counted.style,
        names=json_array(features.names),
        ids=json_array(features.ids),
        labels=json_array(features.labels),
        groups=json_array(features.groups),
    )


def read_features(archive: Archive) -> Features:
    counter = read_counter(archive.tree["counter"])
    widths = {unit: vocabulary.width for unit, vocabulary in counter.vocabularies.items()}
    width, measures = sum(widths.values()), len(style_names(counter.settings.style))
    ids, labels, groups = map(archive.json, ("ids", "labels", "groups"))
    require(all(cells is None or len(cells) == len(ids) for cells in (labels, groups)))
    entries = {
        "data": archive.array("data"),
        "values": archive.array("indices").astype(np.int32, copy=False),
        "offsets": archive.array("indptr").astype(np.int64),
    }
    matrix = read_matrix(entries, len(ids), width + measures)
    ngrams = matrix[:, :width] if measures else matrix
    data = checked(archive.array("counts"), np.int32, ngrams.nnz)
    counts = csr(data, ngrams.indices, ngrams.indptr, width)
    blocks, weightings, start = {}, {}, 0
    for unit, own_width in widths.items():
        blocks[unit] = counts if own_width == width else counts[:, start : start + own_width]
        weightings[unit] = read_weighting(archive.tree["weightings"][unit], own_width)
        start += own_width
    style = checked(archive.array("style"), np.float64, len(ids), measures)
    medians = checked(archive.tree["style_medians"], np.float64, measures)
    space = FeatureSpace(counter, weightings, medians)
    return Features(space, Counted(counter, blocks, style), matrix, ids, labels, groups)
