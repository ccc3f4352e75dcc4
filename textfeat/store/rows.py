"""The entries that hold rows: all of a feature file's, or one shard's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.corpus.values import Values
from textfeat.engine.compiled import Array
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.engine.sparse import csr, index_type, parts_of
from textfeat.features.counted import Counted
from textfeat.features.space import Features, FeatureSpace, side_by_side
from textfeat.store.archive import Archive, require
from textfeat.store.chunks import Chunks, Piece, json_items, length_of
from textfeat.store.parts import Tree, checked, ragged_chunks, read_matrix, read_ragged
from textfeat.store.shaping import read_values, values_tree

CELLS = ("ids", "labels", "groups")


@dataclass(frozen=True, eq=False)
class StoredRows:
    """A run of rows, in pieces that join those of the next run as they are."""

    pieces: Mapping[str, Piece]
    table: Values

    @classmethod
    def of(
        cls,
        matrix: csr_matrix,
        counted: Counted,
        cells: Sequence[list[str] | None],
        keep: Callable[[Array], Piece] = np.asarray,
    ) -> "StoredRows":
        """`cells` are the ids, labels and groups. `keep` may move each array out of memory."""
        blocks = list(counted.blocks.values()) or [csr_matrix((len(counted), 0), dtype=np.int32)]
        counts = side_by_side(blocks, counted.style[:, :0])
        arrays = {
            "data": matrix.data,
            "indices": matrix.indices,
            "lengths": np.diff(matrix.indptr),
            "counts": counts.data,
            "style": counted.style,
            **{
                name: json_items(own)
                for name, own in zip(CELLS, cells, strict=True)
                if own is not None
            },
        }
        # The counts line up with the matrix's n-gram values, unless further steps changed those.
        if counted.counter.settings.shapes:
            arrays |= {"count_indices": counts.indices, "count_lengths": np.diff(counts.indptr)}
        return cls({name: keep(array) for name, array in arrays.items()}, counted.table)

    @property
    def size(self) -> tuple[int, int]:
        """The numbers of rows and of values."""
        return self.pieces["lengths"].shape[0], self.pieces["data"].shape[0]

    def matrix(self, width: int) -> csr_matrix:
        data, indices, lengths = (
            np.asarray(self.pieces[n]) for n in ("data", "indices", "lengths")
        )
        return csr(data, indices, offsets_of(lengths), width)


def row_entries(runs: Sequence[StoredRows], width: int) -> tuple[Tree, dict[str, Any]]:
    """The manifest's part and the named entries for these rows together."""
    pieces = {name: [run.pieces[name] for run in runs] for name in runs[0].pieces}
    tree: Tree = {}
    if any(vars(table := reduce(add, (run.table for run in runs))).values()):
        tree["table"] = values_tree(table)
    if "count_indices" in pieces:
        tree["count_places"] = ragged_chunks(pieces["count_indices"], pieces["count_lengths"])
    indices = index_type(length_of(pieces["data"]))
    return tree, {
        "format": b"csr",
        "shape": (length_of(pieces["lengths"]), width),
        "data": Chunks.joined(pieces["data"], np.float64),
        "indices": Chunks.joined(pieces["indices"], indices),
        "indptr": Chunks.offsets(pieces["lengths"], indices),
        "counts": Chunks.joined(pieces["counts"], np.int32),
        "style": Chunks.joined(pieces["style"], np.float64),
        **{name: Chunks.json_list(pieces[name]) if name in pieces else b"null" for name in CELLS},
    }


def read_cells(archive: Archive) -> tuple[list[str], list[str] | None, list[str] | None]:
    ids, labels, groups = map(archive.json, CELLS)
    require(all(cells is None or len(cells) == len(ids) for cells in (labels, groups)))
    return ids, labels, groups


def read_rows(archive: Archive, space: FeatureSpace) -> Features:
    ids, labels, groups = read_cells(archive)
    tree, counter, measures = archive.tree, space.counter, len(space.style_medians)
    width = sum(vocabulary.width for vocabulary in counter.vocabularies.values())
    entries = {
        "data": archive.array("data"),
        "values": archive.array("indices").astype(np.int32, copy=False),
        "offsets": archive.array("indptr").astype(np.int64),
    }
    matrix = read_matrix(entries, len(ids), space.width)
    if space.shaping:
        places = read_ragged(tree["count_places"], width)
        require(len(places) == len(ids))
    else:
        places = Ragged(*parts_of(matrix[:, :width] if measures else matrix)[1:])
    data = checked(archive.array("counts"), np.int32, len(places.values))
    counts = csr(data, places.values, places.offsets, width)
    blocks, start = {}, 0
    for unit, vocabulary in counter.vocabularies.items():
        end = start + vocabulary.width
        blocks[unit], start = counts if vocabulary.width == width else counts[:, start:end], end
    style = checked(archive.array("style"), np.float64, len(ids), measures)
    table = read_values(tree["table"], len(ids)) if "table" in tree else Values()
    require(table.columns == counter.settings.columns)
    return Features(space, Counted(counter, blocks, style, table), matrix, ids, labels, groups)
