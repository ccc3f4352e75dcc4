"""The steps of dates, which are days since 1970."""

import numpy as np

from textfeat.engine.compiled import Array, Floats
from textfeat.features.table.source import Block, Source

_PERIODS = {"month": 12, "day": 31, "weekday": 7, "hour": 24}


def parts(source: Source, wanted: str) -> Block:
    own = _parts(source)
    return Block.of({f"{source.name} {part}": own[part] for part in wanted.split("|")})


def cyclical(source: Source, wanted: str) -> Block:
    """On a circle, December is as near to January as February is. No date is its centre."""
    own, known = _parts(source), ~np.isnan(source.table[source.column])
    return Block.of(
        {
            f"{source.name} {part} {wave.__name__}": known
            * wave(2 * np.pi * own[part] / _PERIODS[part])
            for part in wanted.split("|")
            for wave in (np.sin, np.cos)
        }
    )


def span(source: Source, other: str) -> Block:
    if not other:
        [first] = source.memory.numbers(source.values.min)
        return Block.of({f"{source.name} days since the first": source.values - first})
    days = source.table[source.column] - source.partner(other)
    return Block.of({f"{source.name} days since {other}": source.filled(days)})


def _parts(source: Source) -> dict[str, Array]:
    # The cells themselves: a clipped date would fall on another weekday.
    written = source.table[source.column]
    days: Floats = np.where(np.isnan(written), source.values, written)
    hours = np.rint(days * 86400).astype(np.int64) // 3600
    dates = (hours // 24).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    return {
        "year": months.astype(int) // 12 + 1970,
        "month": months.astype(int) % 12 + 1,
        "day": (dates - months).astype(int) + 1,
        "weekday": (dates.astype(int) + 3) % 7,  # Monday is 0
        "hour": hours % 24,
    }
