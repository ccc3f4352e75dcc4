"""What the Python interface accepts as a list of texts."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

import numpy as np

from textfeat.corpus.values import Rows
from textfeat.errors import InputError

BATCH = 2**23  # characters
_OF_ANY_TEXT = 64  # what a text weighs in a batch beside its length


def as_texts(texts: Any, *, anything: bool = False, first_row: int = 0) -> list[str]:
    """The strings of any sequence or one-column array. A missing value is an empty text."""
    if isinstance(texts, Rows):
        return texts
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        kind = type(texts).__name__
        raise InputError(f"Expected a list of texts, but got one {kind}. For one text, use [text].")
    shape: tuple[int, ...] = getattr(texts, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1 or hasattr(texts, "columns"):
            raise InputError(
                "Expected a list of texts, but got a table. Pass its text column, as in "
                "frame['text']; in a ColumnTransformer, name the column without a list."
            )
        texts = np.asarray(texts)[:, 0]
    items = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    if anything or set(map(type, items)) <= {str}:
        return list(items)
    return [_as_text(text, row) for row, text in enumerate(items, first_row)]


def text_batches(texts: Any, *, anything: bool = False) -> Iterator[list[str]]:
    """A collection as one batch, and a stream in as many as it takes, but at least one."""
    if isinstance(texts, Sized) or not isinstance(texts, Iterable):
        yield as_texts(texts, anything=anything)
        return
    batch: list[Any] = []
    size = done = 0
    for text in texts:
        if size >= BATCH:
            yield as_texts(batch, anything=anything, first_row=done)
            batch, size, done = [], 0, done + len(batch)
        batch.append(text)
        size += _OF_ANY_TEXT + (len(text) if isinstance(text, str | list) else 0)
    yield as_texts(batch, anything=anything, first_row=done)


def _as_text(text: object, row: int) -> str:
    if isinstance(text, str):
        return str(text)
    import pandas as pd

    if pd.isna(text) is True:
        return ""
    hint = " Decode it, or use read_corpus." if isinstance(text, bytes) else ""
    raise InputError(f"Text {row} is {type(text).__name__}, not str.{hint}")
