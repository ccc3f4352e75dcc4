"""What the Python interface accepts as a list of texts."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from textfeat.corpus.values import Rows
from textfeat.errors import InputError


def as_texts(texts: Any, *, anything: bool = False) -> list[str]:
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
    return [_as_text(text, row) for row, text in enumerate(items)]


def _as_text(text: object, row: int) -> str:
    if isinstance(text, str):
        return str(text)
    import pandas as pd

    if pd.isna(text) is True:
        return ""
    hint = " Decode it, or use read_corpus." if isinstance(text, bytes) else ""
    raise InputError(f"Text {row} is {type(text).__name__}, not str.{hint}")
