"""The arithmetic past 2³¹ values, on arrays that are never filled."""

import json

import numpy as np
import pytest
from scipy.sparse import load_npz
from textfeat.corpora import sample_path

from textfeat import CountVectorizer, InputError, load, read_corpus, save, vectorize
from textfeat.corpus.values import Values
from textfeat.features import weighting
from textfeat.store.rows import StoredRows, row_entries

HUGE = 2**31


def untouched(folder, name, dtype, size):
    """Zeros that take no room until they are written."""
    return np.asarray(np.memmap(folder / name, dtype, "w+", shape=size))


def test_shards_join_into_a_file_with_wide_offsets():
    lengths = np.array([HUGE // 2 - 1, 0, HUGE // 4], np.int32)
    values = np.broadcast_to(np.int32(0), int(lengths.sum()))
    pieces = {"data": values, "indices": values, "counts": values, "lengths": lengths}
    run = StoredRows(pieces | {"style": np.empty((3, 0))}, Values())
    assert row_entries([run], 9)[1]["indptr"].dtype == np.int32
    entries = row_entries([run] * 3, 9)[1]
    assert entries["indptr"].dtype == entries["indices"].dtype == np.int64
    assert entries["data"].shape == (3 * (3 * HUGE // 4 - 1),)
    expected = [sum((lengths.tolist() * 3)[:row]) for row in range(10)]
    assert np.concatenate(list(entries["indptr"].contents)).tolist() == expected


def test_a_row_across_the_boundary_is_weighed(tmp_path):
    counts, values = (untouched(tmp_path, t.__name__, t, HUGE + 2) for t in (np.int32, np.float64))
    offsets = np.array([0, HUGE - 1, HUGE + 2])
    counts[-3:] = 1, 2, 2
    # The counts double as columns.
    weighting._weigh(counts, counts, offsets[1:], 0, np.array([0.0, 3, 1]), 0.0, 1, values)
    assert values[-3:].tolist() == [3 / 7, 2 / 7, 2 / 7]


def test_files_with_wide_indices_and_overlong_names_open(tmp_path, monkeypatch):
    features = vectorize(read_corpus(sample_path("ru")), ngram=(1, 2))
    monkeypatch.setattr("textfeat.store.rows.index_type", lambda values: np.int64)
    monkeypatch.setattr("textfeat.store.chunks.LONGEST_STRING", 1000)
    save(features, path := tmp_path / "f.npz")
    assert np.load(path)["indices"].dtype == np.int64
    assert json.loads(np.load(path)["names"].tobytes()) == load(path).names == features.names
    assert (
        (load_npz(path) != features.matrix).nnz == (load(path).matrix != features.matrix).nnz == 0
    )


def test_a_merge_too_large_for_one_sort_goes_by_halves(monkeypatch):
    texts, vectorizer = read_corpus(sample_path("en")).texts, CountVectorizer(ngram_range=(1, 3))
    expected = vectorizer.fit_transform(texts)
    monkeypatch.setattr("textfeat.engine.counting.SHARD", 1)
    monkeypatch.setattr("textfeat.engine.merging.MOST_AT_ONCE", 1000)
    assert (vectorizer.fit_transform(texts) != expected).nnz == 0
    monkeypatch.setattr("textfeat.engine.trie.MOST_COLUMNS", expected.shape[1] - 1)
    with pytest.raises(InputError, match="over the limit"):
        vectorizer.fit(texts)
