"""The feature file: an .npz that SciPy opens as the matrix. docs/formats.md lists its entries."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.corpus.values import Values
from textfeat.engine.ragged import Ragged
from textfeat.engine.sparse import csr, parts_of
from textfeat.features.counted import Counted
from textfeat.features.space import Features, FeatureSpace, side_by_side
from textfeat.features.style import style_names
from textfeat.store.archive import Archive, json_array, require, write_archive
from textfeat.store.matrices import MATRIX_ENDINGS, write_matrix
from textfeat.store.parts import (
    checked,
    counter_tree,
    ragged_tree,
    read_counter,
    read_matrix,
    read_ragged,
    read_weighting,
    weighting_tree,
)
from textfeat.store.shaping import read_shaping, read_values, shaping_tree, values_tree


def save_features(features: Features, path: Path) -> None:
    matrix, counted, space = features.matrix, features.counted, features.space
    if path.suffix.lower() in MATRIX_ENDINGS:
        rows = {"ids": features.ids, "names": features.names, "groups": features.groups}
        write_matrix(matrix, features.labels, path, **rows)  # type: ignore[arg-type]
        return
    weightings = {unit: weighting_tree(w) for unit, w in space.weightings.items()}
    # The counts line up with the matrix's n-gram values, so the two share their indices.
    blocks = list(counted.blocks.values())
    counts = side_by_side(blocks, counted.style[:, :0]) if blocks else _no_counts(len(counted))
    further = {"table": values_tree(counted.table)} if any(vars(counted.table).values()) else {}
    if space.shaping:  # Then they no longer do.
        places = ragged_tree(Ragged(*parts_of(counts)[1:]))
        further |= {"shaping": shaping_tree(space.shaping), "count_places": places}
    write_archive(
        path,
        "features",
        {
            "counter": counter_tree(space.counter),
            "weightings": weightings,
            "style_medians": space.style_medians,
            **further,
        },
        format=b"csr",
        shape=matrix.shape,
        data=matrix.data,
        indices=matrix.indices,
        indptr=matrix.indptr,
        counts=counts.data,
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
    tree, text_width = archive.tree, width + measures
    shaping = (
        read_shaping(tree["shaping"], text_width, counter.settings.tokens)
        if counter.settings.shapes
        else None
    )
    matrix = read_matrix(entries, len(ids), shaping.width(text_width) if shaping else text_width)
    if shaping:
        places = read_ragged(tree["count_places"], width)
        require(len(places) == len(ids))
    else:
        places = Ragged(*parts_of(matrix[:, :width] if measures else matrix)[1:])
    data = checked(archive.array("counts"), np.int32, len(places.values))
    counts = csr(data, places.values, places.offsets, width)
    blocks, weightings, start = {}, {}, 0
    for unit, own_width in widths.items():
        blocks[unit] = counts if own_width == width else counts[:, start : start + own_width]
        weightings[unit] = read_weighting(archive.tree["weightings"][unit], own_width)
        start += own_width
    style = checked(archive.array("style"), np.float64, len(ids), measures)
    medians = checked(archive.tree["style_medians"], np.float64, measures)
    table = read_values(tree["table"], len(ids)) if "table" in tree else Values()
    require(table.columns == counter.settings.columns)
    space = FeatureSpace(counter, weightings, medians, shaping)
    return Features(space, Counted(counter, blocks, style, table), matrix, ids, labels, groups)


def _no_counts(rows: int) -> csr_matrix:
    return csr_matrix((rows, 0), dtype=np.int32)
