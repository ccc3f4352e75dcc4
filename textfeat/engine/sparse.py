"""Building and reshaping count matrices without SciPy's copies."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.ragged import offsets_of, string_offsets
from textfeat.engine.renumbering import renumber
from textfeat.engine.threads import in_threads

# SciPy's constructor, with its checks, is a third of the time that a short text takes.
_UNCHECKED = 2**14
_BLANK = vars(csr_matrix((1, 1)))


def csr(data: Array, indices: Array, offsets: Array, width: int) -> csr_matrix:
    wide_enough = index_type(int(offsets[-1]))
    parts = data, indices.astype(wide_enough, copy=False), offsets.astype(wide_enough, copy=False)
    shape = len(offsets) - 1, int(width)
    if len(data) > _UNCHECKED:
        return csr_matrix(parts, shape=shape)
    matrix = csr_matrix.__new__(csr_matrix)
    vars(matrix).update(_BLANK, _shape=shape)
    matrix.data, matrix.indices, matrix.indptr = parts
    return matrix


def index_type(values: int) -> type[np.int32] | type[np.int64]:
    """SciPy has one type for the columns and the offsets of a matrix with so many values."""
    return np.int32 if values < 2**31 else np.int64


def parts_of(matrix: csr_matrix) -> tuple[Array, Ids, Offsets]:
    """The data, indices and row offsets, in the types that kernels take."""
    return matrix.data, matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int64)


def stack_rows(
    matrices: Sequence[csr_matrix], width: int, new_columns: Callable[[int], Ids] | None = None
) -> csr_matrix:
    """Counts under counts, as 32-bit. `new_columns(i)` renumbers matrix i's columns, in order."""
    if len(matrices) == 1 and not new_columns:
        matrices[0].data = matrices[0].data.astype(np.int32, copy=False)
        return matrices[0]
    starts = string_offsets([matrix.data for matrix in matrices])
    data, indices = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32)

    def fill(index: int) -> None:
        own_data, own_indices, _ = parts_of(matrices[index])
        place = slice(starts[index], starts[index + 1])
        data[place] = own_data
        if new_columns:
            renumber(own_indices, new_columns(index), indices[place])
        else:
            indices[place] = own_indices

    in_threads(fill, range(len(matrices)))
    lengths = np.concatenate([np.diff(matrix.indptr) for matrix in matrices])
    return csr(data, indices, offsets_of(lengths), width)


def take_columns(counts: csr_matrix, new_columns: Ids, width: int) -> csr_matrix:
    """The counts with their columns renumbered in order, less those numbered -1."""
    data, indices, offsets = parts_of(counts)
    new_data, new_indices = np.empty(len(data) + 1, np.int32), np.empty(len(data) + 1, np.int32)
    _take_columns(data, indices, offsets, new_columns, new_data, new_indices)
    return csr(new_data[: offsets[-1]], new_indices[: offsets[-1]], offsets, width)


def document_frequencies(counts: csr_matrix) -> Offsets:
    frequencies = np.zeros(counts.shape[1], np.int64)
    _add_ones(parts_of(counts)[1], frequencies)
    return frequencies


def column_totals(counts: csr_matrix) -> Offsets:
    return np.bincount(counts.indices, counts.data, counts.shape[1]).astype(np.int64)


@kernel
def _add_ones(indices: Ids, totals: Offsets) -> None:
    for index in indices:
        totals[np.uint32(index)] += 1


@kernel
def _take_columns(
    data: Ids, indices: Ids, offsets: Offsets, new_columns: Ids, new_data: Ids, new_indices: Ids
) -> None:
    filled = start = 0
    for row in range(len(offsets) - 1):
        end = offsets[row + 1]
        for at in range(start, end):
            column = new_columns[np.uint32(indices[np.uint64(at)])]
            new_data[np.uint64(filled)] = data[np.uint64(at)]
            new_indices[np.uint64(filled)] = column
            filled += column >= 0
        offsets[row + 1], start = filled, end
