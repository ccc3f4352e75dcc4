"""The matrix in formats that other tools read, with its rows and columns named in side files."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from textfeat.errors import UsageError
from textfeat.store.atomic import replacing
from textfeat.store.tables import Columns, write_csv

MATRIX_ENDINGS = (".mtx", ".svm", ".svmlight", ".libsvm")


def side_files(path: Path) -> tuple[Path, Path]:
    """Where the rows and the columns of the matrix at `path` are described."""
    return path.with_name(f"{path.name}.rows.csv"), path.with_name(f"{path.name}.columns.csv")


def write_matrix(
    matrix: Any,
    labels: Sequence[str] | None,
    path: Path,
    *,
    ids: Sequence[str],
    names: Sequence[str],
    groups: Sequence[str] | None = None,
) -> None:
    """Write a CSR matrix and its side files. Rows and columns count from 1 in all three."""
    if path.suffix.lower() not in MATRIX_ENDINGS:
        raise UsageError(f"{path}: the name of a matrix must end in {', '.join(MATRIX_ENDINGS)}.")
    targets = _targets(labels or [""] * len(ids))
    rows = {"row": np.arange(1, len(ids) + 1), "id": ids, "label": labels, "group": groups}
    if path.suffix.lower() != ".mtx":
        rows["target"] = targets
    tables: list[Columns] = [
        {name: cells for name, cells in rows.items() if cells is not None},
        {"column": np.arange(1, len(names) + 1), "feature": names},
    ]
    # No file is replaced until all three are written, so a full disk leaves a matching set.
    with ExitStack() as stack:
        for table, side in zip(tables, side_files(path), strict=True):
            write_csv(table, stack.enter_context(replacing(side)))
        file = stack.enter_context(replacing(path))
        if path.suffix.lower() == ".mtx":
            from scipy.io import mmwrite

            mmwrite(file, matrix, symmetry="general")
        else:
            _write_svmlight(matrix, targets, file)


def _targets(labels: Sequence[str]) -> list[str]:
    """Whole numbers stay as they are. Other labels count from 1 in sorted order; 0 is no label."""
    classes = sorted(set(labels) - {""})
    numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", label) for label in classes)
    if numbers and not ("0" in classes and "" in labels):
        return [label or "0" for label in labels]
    number = {label: str(at) for at, label in enumerate(["", *classes])}
    return [number[label] for label in labels]


def _write_svmlight(matrix: Any, targets: list[str], file: BinaryIO) -> None:
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    # Nine digits give back every 32-bit float, and repr every other number.
    pair = " %d:%.9g" if matrix.dtype == np.float32 else " %d:%r"
    for target, (start, end) in zip(targets, pairwise(matrix.indptr.tolist()), strict=True):
        columns, values = matrix.indices[start:end] + 1, matrix.data[start:end]
        pairs = map(pair.__mod__, zip(columns.tolist(), values.tolist(), strict=True))
        file.write(f"{target}{''.join(pairs)}\n".encode())
