"""Arrays that are written piece by piece, and are never in memory whole."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textfeat.engine.compiled import Array

LONGEST_STRING = 2**31 - 1  # NumPy's


@dataclass(frozen=True)
class Spilled:
    """An array in a scratch file."""

    path: Path
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(np.fromfile(self.path, self.dtype).reshape(self.shape), dtype)


Piece = Array | Spilled


@dataclass(frozen=True, eq=False)
class Chunks:
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    contents: Iterable[Array]  # whose bytes, one after another, are the whole's

    @classmethod
    def of(cls, array: Array) -> "Chunks":
        return cls(array.dtype, array.shape, [array])

    @classmethod
    def joined(cls, pieces: Sequence[Piece], dtype: DTypeLike) -> "Chunks":
        """A spilled piece is deleted once it is written, to make room for the output."""

        def contents() -> Iterator[Array]:
            for piece in pieces:
                yield np.asarray(piece, dtype)
                if isinstance(piece, Spilled):
                    piece.path.unlink()

        return cls(np.dtype(dtype), (length_of(pieces), *pieces[0].shape[1:]), contents())

    @classmethod
    def offsets(cls, lengths: Sequence[Piece], dtype: DTypeLike) -> "Chunks":
        """Where rows of these lengths start, and where the last ends."""

        def ends() -> Iterator[Array]:
            yield np.zeros(1, dtype)
            total = 0
            for piece in map(np.asarray, lengths):
                yield (total + np.cumsum(piece, dtype=np.int64)).astype(dtype)
                total += int(piece.sum(dtype=np.int64))

        return cls(np.dtype(dtype), (length_of(lengths) + 1,), ends())

    @classmethod
    def json_list(cls, pieces: Sequence[Piece]) -> "Chunks":
        """One string from pieces of `json_items`, or its bytes if NumPy has no such long string."""
        filled = [piece for piece in pieces if piece.shape[0]]
        size = max(length_of(filled) + 1, 2)

        def contents() -> Iterator[Array]:
            yield np.array(b"[")
            yield from (np.asarray(piece)[0 if at else 1 :] for at, piece in enumerate(filled))
            yield np.array(b"]")

        if size > LONGEST_STRING:
            return cls(np.dtype(np.uint8), (size,), contents())
        return cls(np.dtype(f"S{size}"), (), contents())


def length_of(pieces: Iterable[Piece]) -> int:
    return sum(piece.shape[0] for piece in pieces)


def json_bytes(value: object) -> bytes:
    """UTF-8, in which half a surrogate pair is an escape."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def json_items(strings: Sequence[str]) -> Array:
    """The bytes of a run of items in a JSON list, each after a comma."""
    return np.frombuffer(b"," + json_bytes(list(strings))[1:-1] if len(strings) else b"", np.uint8)


def strings_of(items: Piece) -> list[str]:
    """What `json_items` was given."""
    return list(json.loads(b"[" + np.asarray(items)[1:].tobytes() + b"]"))
