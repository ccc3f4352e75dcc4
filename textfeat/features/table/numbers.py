"""The steps of numbers."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from textfeat.engine.compiled import Floats
from textfeat.engine.sparse import csr
from textfeat.features.table.source import Block, Source

_FARTHEST = 1e30  # Trees work in single precision.


def clip(source: Source, share: str) -> Source:
    def learn() -> Floats:
        limits = np.quantile(source.values, [float(share), 1 - float(share)])
        # A rare flag is all outliers, and nothing would be left of it.
        return limits if limits[0] < limits[1] else np.quantile(source.values, [0, 1])

    low, high = source.memory.numbers(learn)
    return replace(source, values=source.values.clip(low, high))


def log(source: Source, _: str) -> Source:
    values = np.sign(source.values) * np.log1p(np.abs(source.values))
    return replace(source, name=f"log({source.name})", values=values)


def raw(source: Source, _: str) -> Block:
    return _bounded(f"{source.name} raw", source.values)


def standard(source: Source, _: str) -> Block:
    values = source.values
    mean, spread = source.memory.numbers(
        lambda: [values.mean(), values.std() if np.ptp(values) else 1]
    )
    return _bounded(source.name, (values - mean) / spread)


def minmax(source: Source, _: str) -> Block:
    values = source.values
    low, span = source.memory.numbers(lambda: [values.min(), np.ptp(values) or 1])
    return Block.of({f"{source.name} minmax": ((values - low) / span).clip(0, 1)})


def threshold(source: Source, limit: str) -> Block:
    return Block.of({f"{source.name}>{limit}": source.values > float(limit)})


def bins(source: Source, count: str) -> Block:
    return _binned(source, int(count), by_rank=False)


def quantile_bins(source: Source, count: str) -> Block:
    return _binned(source, int(count), by_rank=True)


def product(source: Source, other: str) -> Block:
    return _bounded(f"{source.name}*{other}", source.values * source.filled(source.partner(other)))


def ratio(source: Source, other: str) -> Block:
    with np.errstate(all="ignore"):
        ratios = source.values / source.partner(other)
    return _bounded(f"{source.name}/{other}", source.filled(ratios))


def _bounded(name: str, values: Floats) -> Block:
    return Block.of({name: values.clip(-_FARTHEST, _FARTHEST)})


def _binned(source: Source, count: int, by_rank: bool) -> Block:
    values, shares = source.values, np.linspace(0, 1, count + 1)[1:-1]

    def learn() -> Floats:
        edges = np.quantile(values if by_rank else [values.min(), values.max()], shares)
        return np.unique(edges[edges > values.min()])

    edges = source.memory.numbers(learn)
    names = [f"{source.name} in [{a:.8g}, {b:.8g})" for a, b in pairwise([-np.inf, *edges, np.inf])]
    places = np.searchsorted(edges, values, side="right")
    return Block(names, csr(np.ones(len(values)), places, np.arange(len(values) + 1), len(names)))
