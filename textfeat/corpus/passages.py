"""Cutting long texts into passages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

_HAN = re.compile("[\u3400-\u9fff]")
_HAN_WIDTH = 3  # one Han character says about as much as three letters
_BREAKS = [re.compile(r"[.!?…]\W*\s|[。！？]\W*"), re.compile(r"\s"), re.compile(r"\W")]


@dataclass(frozen=True)
class Passages:
    texts: Sequence[str]
    sources: NDArray[np.intp]  # for each passage, the text it is from


def cut_passages(texts: Sequence[str], length: int | None) -> Passages:
    """Cut each text of twice `length` characters or more into even parts, at sentence ends."""
    if length is None:
        return Passages(texts, np.arange(len(texts)))
    parts = [
        _cut(text, length) if len(text) * _HAN_WIDTH >= 2 * length else [text] for text in texts
    ]
    sources = np.repeat(np.arange(len(texts)), [len(own) for own in parts])
    return Passages([part for own in parts for part in own], sources)


def text_length(text: str) -> int:
    """Characters, with Han ones counted at their width."""
    opening = text[:200]
    han_share = 0.0 if opening.isascii() else len(_HAN.findall(opening)) / len(opening)
    return round(len(text) * (1 + (_HAN_WIDTH - 1) * han_share))


def _cut(text: str, length: int) -> list[str]:
    count = text_length(text) // length
    if count < 2:
        return [text]
    step = len(text) // count
    cuts = [_next_break(text, step * index, step // 2) for index in range(1, count)]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _next_break(text: str, start: int, reach: int) -> int:
    found = (pattern.search(text, start, start + reach) for pattern in _BREAKS)
    return next((match.end() for match in found if match), start)
