"""The parts that feature and model files share, to and from trees of JSON and arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.sparse import csr, parts_of
from textfeat.errors import UsageError
from textfeat.features.counted import Counter
from textfeat.features.vocabulary import JOINERS, Hashed, Listed, Vocabulary, preset
from textfeat.features.weighting import Weighting
from textfeat.settings import WEIGHTS, Settings
from textfeat.store.archive import require
from textfeat.store.chunks import Chunks, Piece

Tree = dict[str, Any]


def checked(array: Array, dtype: type, *shape: int) -> Array:
    """The array, if it has this type and shape (by default, any one dimension)."""
    require(array.dtype == dtype and (array.shape == shape if shape else array.ndim == 1))
    return np.ascontiguousarray(array)


def finite(array: Array, *shape: int) -> Array:
    require(np.isfinite(array).all())
    return checked(array, np.float64, *shape)


def ragged_tree(rows: Ragged) -> Tree:
    return {"values": rows.values, "offsets": rows.offsets}


def ragged_chunks(values: Sequence[Piece], lengths: Sequence[Piece]) -> Tree:
    """The same for runs of rows."""
    return {"values": Chunks.joined(values, np.int32), "offsets": Chunks.offsets(lengths, np.int64)}


def read_ragged(tree: Tree, below: int) -> Ragged:
    rows = Ragged(checked(tree["values"], np.int32), checked(tree["offsets"], np.int64))
    require(rows.offsets[0] == 0 and rows.offsets[-1] == len(rows.values))
    require(rows.lengths.min(initial=0) >= 0)
    require(rows.values.min(initial=0) >= 0 and rows.values.max(initial=-1) < below)
    return rows


def matrix_tree(matrix: csr_matrix) -> Tree:
    data, indices, offsets = parts_of(matrix)
    return {"data": data, **ragged_tree(Ragged(indices, offsets))}


def read_matrix(tree: Tree, rows: int, width: int) -> csr_matrix:
    entries = read_ragged(tree, width)
    require(len(entries) == rows)
    data = checked(tree["data"], np.float64, len(entries.values))
    return csr(data, entries.values, entries.offsets, width)


def weighting_tree(weighting: Weighting) -> Tree:
    return dict(vars(weighting))


def read_weighting(tree: Tree, width: int) -> Weighting:
    idf = checked(tree["idf"], np.float64)
    require(len(idf) in (0, width) and tree["weight"] in WEIGHTS)
    require(tree["norm"] in (None, "l1", "l2"))
    return Weighting(tree["weight"], tree["norm"], idf, float(tree["mean_length"]))


def counter_tree(counter: Counter) -> Tree:
    options = counter.settings.options()
    if any(map(callable, options.values())):
        raise UsageError("A file holds no code, so it cannot hold a tokenizer that is a function.")
    vocabularies = {unit: _vocabulary_tree(v) for unit, v in counter.vocabularies.items()}
    if options["stem"]:  # In a file, true means NLTK's stems, as it did in version 1.
        options["stem"] = True if options["stem"] == "nltk" else "snowball"
    return {"settings": options, "vocabularies": vocabularies}


def read_settings(options: Tree) -> Settings:
    if options["stem"]:
        options = options | {"stem": True if options["stem"] == "snowball" else "nltk"}
    return Settings.of(**options)


def read_counter(tree: Tree) -> Counter:
    settings = read_settings(tree["settings"])
    vocabularies = {
        unit: _read_vocabulary(tree["vocabularies"][unit], settings, unit)
        for unit in settings.orders
    }
    return Counter(settings, vocabularies)


def _vocabulary_tree(vocabulary: Vocabulary) -> Tree:
    if isinstance(vocabulary, Hashed):
        return {}
    if isinstance(vocabulary, Listed):
        return {"terms": vocabulary.terms}
    levels = list(map(ragged_tree, vocabulary.levels))
    return trie_tree(ragged_tree(vocabulary.spellings), levels, vocabulary.columns)


def trie_tree(spellings: Tree, levels: Sequence[Tree], columns: Sequence[Array | Chunks]) -> Tree:
    return {"spellings": spellings, "levels": levels, "columns": columns}


def _read_vocabulary(tree: Tree, settings: Settings, unit: str) -> Vocabulary:
    if isinstance(hashed := preset(settings, unit), Hashed):
        return hashed
    if "terms" in tree:
        return Listed(tuple(map(str, tree["terms"])))
    spellings = read_ragged(tree["spellings"], 0x110000)
    if len(tree["columns"]) == 1 < settings.orders[unit][1]:  # Each whole name is a token.
        return Listed(tuple(spellings.strings()))
    levels = [read_ragged(level, len(spellings)) for level in tree["levels"]]
    sizes = [len(spellings), *(len(level.values) for level in levels)]
    require([len(level) for level in levels] == sizes[:-1])
    require(len(sizes) == settings.orders[unit][1])
    columns = [checked(c, np.int32, size) for c, size in zip(tree["columns"], sizes, strict=True)]
    ngrams = Ngrams(
        tuple(levels), tuple(columns), spellings, settings.orders[unit][0], JOINERS[unit]
    )
    require(ngrams.width == sum(np.count_nonzero(of_order >= 0) for of_order in columns))
    require(min(of_order.min(initial=0) for of_order in columns) >= -1)
    return ngrams
