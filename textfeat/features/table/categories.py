"""The steps of categories, tags and words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.corpus.kinds import level
from textfeat.corpus.listing import listing
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.ragged import string_offsets
from textfeat.engine.sparse import csr
from textfeat.engine.tokenizer import Tokenizer
from textfeat.errors import InputError
from textfeat.features.table.source import Block, Source
from textfeat.features.vocabulary import Hashed
from textfeat.steps import split

_FOLDS = 5


def onehot(source: Source, least: str) -> Block:
    rows = _levels_by_row(source)
    flat = [name for row in rows for name in row]
    levels = _common(source, flat, int(least))
    names = [f"{source.name}={name or '(missing)'}" for name in [*levels, "(other)"]]
    return Block(names, _flags(rows, _places(flat, levels), len(names)))


def hash(source: Source, width: str) -> Block:
    rows = _levels_by_row(source)
    flat = np.array([name for row in rows for name in row], object)
    places = Hashed(int(width), alternate_sign=False).place(flat)[0]
    names = [f"{source.name} hash {place}" for place in range(int(width))]
    return Block(names, _flags(rows, places, int(width)))


def cross(source: Source, other: str) -> Block:
    pairs = zip(source.values, source.partner(other), strict=True)
    values = np.array([" & ".join(name or "(missing)" for name in pair) for pair in pairs], object)
    crossed = replace(source, name=f"{source.name} & {other}", values=values)
    return onehot(crossed, split("onehot")[1])


def native(source: Source, least: str) -> Block:
    """A number for each level, for a learner that knows it is only a name."""
    levels = _common(source, source.values, int(least))
    return Block.of({source.name: _places(source.values, levels)})


def ordinal(source: Source, order: str) -> Block:
    """From 0, and -1 for a missing or new value."""

    def learn() -> list[str]:
        present = set(source.values) - {""}
        levels = list(dict.fromkeys(map(level, order.split("|"))))
        if order and (unlisted := sorted(present - set(levels))):
            raise InputError(
                f"--with {source.name}: ordinal={order} lacks {listing(unlisted, 5)}. Add them."
            )
        # Of whole numbers the shorter is the less, so that 10 follows 9.
        return levels if order else sorted(present, key=lambda x: (x.isdecimal() * len(x), x))

    levels = source.memory.levels(learn)
    ranks = np.append(np.arange(len(levels)), -1)
    return Block.of({f"{source.name} ordinal": ranks[_places(source.values, levels)]})


def count(source: Source, _: str) -> Block:
    places, counts = _counted(source)
    return Block.of({f"{source.name} count": counts[places]})


def count_rank(source: Source, _: str) -> Block:
    """1 for the commonest. Equal counts share a rank, and a new value comes after all."""
    places, counts = _counted(source)
    ranks = np.searchsorted(np.sort(-counts), -counts) + 1
    return Block.of({f"{source.name} count rank": ranks[places]})


def target(source: Source, smoothing: str) -> Block:
    """Each class's share among the level's rows, drawn towards its share of all rows.

    A training row gets the rates of the folds that its work is not in. With its own label among
    them, a model would learn to trust rare levels blindly.
    """
    levels = _common(source, source.values, 1)
    places = _places(source.values, levels)

    def rates(rows: Array | slice) -> Floats:
        assert source.fitting
        classes = source.fitting.labels_for(f"--with {source.name}:target")[0]
        totals = np.zeros((len(levels) + 1, classes.max() + 1))
        np.add.at(totals, (places[rows], classes[rows]), 1)
        totals += float(smoothing) * np.bincount(classes) / len(classes)
        return np.asarray(totals / totals.sum(axis=1, keepdims=True))

    found = source.memory.numbers(lambda: rates(slice(None)))[places]
    if source.fitting:
        works = np.unique(source.fitting.labels_for("target")[1], return_inverse=True)[1]
        folds = np.random.default_rng(source.fitting.seed).permutation(works.max() + 1) % _FOLDS
        for fold in range(_FOLDS):
            held = folds[works] == fold
            found[held] = rates(~held)[places[held]]
    first = int(found.shape[1] == 2)  # Of two classes, one rate tells the other.
    given = source.fitting.class_names if source.fitting else ()
    classes = source.memory.levels(lambda: given or map(str, range(found.shape[1])))
    names = [f"{source.name} rate of {name}" for name in classes[first:]]
    return Block(names, csr_matrix(found[:, first:]))


def _levels_by_row(source: Source) -> list[list[str]]:
    if source.column.kind != "words":
        return [cell.split("\n") for cell in source.values]
    rows = Tokenizer(source.values.tolist(), source.tokens).words().lists()
    return [sorted({*words, *map(" ".join, pairwise(words))}) or [""] for words in rows]


def _common(source: Source, names: Iterable[str], least: int) -> list[str]:
    return source.memory.levels(
        lambda: sorted(name for name, rows in Counter(names).items() if rows >= least)
    )


def _places(names: Iterable[str], levels: list[str]) -> Array:
    """Each name's place among the levels. Any other name gets the place after them."""
    places = {name: place for place, name in enumerate(levels)}
    return np.array([places.get(name, len(levels)) for name in names], int)


def _counted(source: Source) -> tuple[Array, Floats]:
    levels = _common(source, source.values, 1)
    places = _places(source.values, levels)
    return places, source.memory.numbers(lambda: np.bincount(places, minlength=len(levels) + 1))


def _flags(rows: list[list[str]], places: Array, width: int) -> csr_matrix:
    matrix = csr(np.ones(len(places)), places, string_offsets(rows), width)
    matrix.sum_duplicates()
    return matrix.sign()
