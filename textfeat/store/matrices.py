"""The matrix in formats that other tools read, with its rows and columns named in side files."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np
from scipy.sparse import coo_matrix

from textfeat.engine.threads import batches
from textfeat.store.atomic import replacing
from textfeat.store.chunks import strings_of
from textfeat.store.feature_file import StoredSpace
from textfeat.store.rows import CELLS, StoredRows
from textfeat.store.tables import Columns, write_csv

MATRIX_ENDINGS = (".mtx", ".svm", ".svmlight", ".libsvm")
_WRITTEN_AT_ONCE = 2**20  # values


def side_files(path: Path) -> tuple[Path, Path]:
    """Where the rows and the columns of the matrix at `path` are described."""
    return path.with_name(f"{path.name}.rows.csv"), path.with_name(f"{path.name}.columns.csv")


def write_matrix(path: Path, space: StoredSpace, runs: Sequence[StoredRows]) -> None:
    """Write a matrix and its side files. Rows and columns count from 1 in all three."""
    is_market = path.suffix.lower() == ".mtx"
    targets = {} if is_market else _targets({label for run in runs for label in _labels(run)})

    def described(run: StoredRows) -> Columns:
        cells = {name[:-1]: strings_of(run.pieces[name]) for name in CELLS if name in run.pieces}
        return cells | ({"target": [targets[label] for label in _labels(run)]} if targets else {})

    rows = _numbered("row", map(described, runs))
    columns = _numbered("column", ({"feature": strings_of(items)} for items in space.names))
    # No file is replaced until all three are written, so a full disk leaves a matching set.
    with ExitStack() as stack:
        for tables, side in zip((rows, columns), side_files(path), strict=True):
            write_csv(tables, stack.enter_context(replacing(side)))
        file = stack.enter_context(replacing(path))
        if is_market:
            _write_market(runs, space.width, file)
        else:
            for run in runs:
                _write_svmlight(run, space.width, targets, file)


def _labels(run: StoredRows) -> list[str]:
    return strings_of(run.pieces["labels"]) if "labels" in run.pieces else [""] * run.size[0]


def _numbered(name: str, tables: Iterator[Columns]) -> Iterator[Columns]:
    first = 1
    for table in tables:
        count = len(next(iter(table.values())))
        yield {name: np.arange(first, first + count), **table}
        first += count


def _targets(labels: set[str]) -> dict[str, str]:
    """Whole numbers stay as they are. Other labels count from 1 in sorted order; 0 is no label."""
    classes = sorted(labels - {""})
    numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", label) for label in classes)
    if numbers and not labels >= {"0", ""}:
        return {label: label or "0" for label in labels}
    return {label: str(at) for at, label in enumerate(["", *classes])}


def _write_market(runs: Sequence[StoredRows], width: int, file: BinaryIO) -> None:
    from scipy.io import mmwrite

    height, values = map(sum, zip(*(run.size for run in runs), strict=True))
    file.write(
        b"%%%%MatrixMarket matrix coordinate real general\n%%\n%d %d %d\n" % (height, width, values)
    )
    first = 0
    for matrix in (run.matrix(width) for run in runs):
        for rows in batches(matrix.indptr, _WRITTEN_AT_ONCE):
            own, written = matrix[rows].tocoo(), io.BytesIO()
            places = own.row + np.int64(first + rows.start), own.col
            mmwrite(written, coo_matrix((own.data, places), (height, width)), symmetry="general")
            file.write(written.getvalue().split(b"\n", 3)[3])  # less SciPy's header for this part
        first += matrix.shape[0]


def _write_svmlight(
    run: StoredRows, width: int, targets: Mapping[str, str], file: BinaryIO
) -> None:
    matrix = run.matrix(width).sorted_indices()
    for label, (start, end) in zip(_labels(run), pairwise(matrix.indptr.tolist()), strict=True):
        columns, values = matrix.indices[start:end] + 1, matrix.data[start:end]
        pairs = zip(columns.tolist(), values.tolist(), strict=True)
        file.write(f"{targets[label]}{''.join(map(' %d:%r'.__mod__, pairs))}\n".encode())
