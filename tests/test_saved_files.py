import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import load_npz, save_npz
from textfeat.corpora import sample_path

from textfeat import InputError, UsageError, classify, load, read_corpus, save, vectorize
from textfeat.store import archive

SAMPLE = read_corpus(sample_path("zh")).take(range(0, 72, 3))
OTHER = read_corpus(sample_path("zh_unsigned"))
OPTIONS = [
    {},
    {"ngram": (2, 3), "char_ngram": (1, 2), "style": "basic", "min_df": 2, "weight": "bm25"},
    {"hash": 64, "weight": "count", "user_dict": ["据介绍"], "stop_words": ["的"]},
    {"token_pattern": "..", "ngram": (1, 2), "max_features": 50},
    {"ngram": None, "style": "basic"},
]


@pytest.mark.parametrize("options", OPTIONS)
def test_features_come_back_whole(tmp_path, options):
    features = vectorize(SAMPLE, **options)
    save(features, path := tmp_path / "features.npz")
    loaded = load(path)
    assert (loaded.ids, loaded.labels, loaded.groups) == (SAMPLE.ids, SAMPLE.labels, SAMPLE.groups)
    assert loaded.names == features.names == json.loads(np.load(path)["names"].item())
    for matrix in loaded.matrix, load_npz(path), vectorize(SAMPLE, like=loaded).matrix:
        assert matrix.format == "csr" and (matrix != features.matrix).nnz == 0
    assert classify(loaded, model="nb").scores == classify(features, model="nb").scores


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["auto", "lr", "nb", "svm", "knn"])
def test_models_come_back_whole(tmp_path, name, options):
    model = classify(SAMPLE, model=name, evaluate=False, **options).model
    save(model, path := tmp_path / "authors.model")
    texts = [*OTHER.texts, "", "other words"]
    np.testing.assert_array_equal(load(path).predict_proba(texts), model.predict_proba(texts))
    assert all(entry.endswith((".json", ".npy")) for entry in zipfile.ZipFile(path).namelist())


def test_a_function_is_not_saved(tmp_path):
    with pytest.raises(UsageError, match="holds no code"):
        save(vectorize(SAMPLE, tokenizer=list), tmp_path / "features.npz")
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module", params=["features", "model"])
def saved(request, tmp_path_factory):
    few = SAMPLE.take(range(0, 24, 4))
    item = vectorize(few) if request.param == "features" else classify(few, model="nb").model
    save(item, path := tmp_path_factory.mktemp("saved") / "file")
    return item, path


def content(item):
    if hasattr(item, "matrix"):
        counts = item.counted.blocks["word"].toarray().tolist()
        return (
            item.matrix.toarray().tolist(),
            counts,
            item.names,
            item.ids,
            item.labels,
            item.groups,
        )
    return item.classes, item.predict_proba(OTHER.texts).tolist()


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_gives_an_error_or_the_right_data(saved, data):
    item, path = saved
    damaged = bytearray(path.read_bytes())
    # Counted from the end, small numbers reach the zip's directory.
    at = -data.draw(st.integers(1, 1500) | st.integers(1, len(damaged)))
    if data.draw(st.booleans()):
        damaged[at] ^= data.draw(st.integers(1, 255))
    else:
        del damaged[at : data.draw(st.sampled_from([None, at + 1 or None]))]
    (copy := path.with_name("damaged")).write_bytes(damaged)
    try:
        loaded = load(copy)
    except InputError as error:
        assert str(copy) in str(error)
    else:
        assert content(loaded) == content(item)


def test_indices_out_of_range_never_reach_a_kernel(saved, tmp_path):
    with zipfile.ZipFile(saved[1]) as old:
        arrays = {name: np.load(old.open(name)) for name in old.namelist() if name.endswith(".npy")}
        indices = [
            n
            for n, a in arrays.items()
            if a.dtype.kind == "i" and a.size and n not in ("shape.npy", "counts.npy")
        ]
        assert len(indices) > 3
        for wrong in indices:
            with zipfile.ZipFile(path := tmp_path / "wrong", "w") as new:
                for name in set(old.namelist()) - {wrong}:
                    new.writestr(name, old.read(name))
                with new.open(wrong, "w") as entry:
                    np.save(entry, arrays[wrong] + 2**30)
            with pytest.raises(InputError, match="damaged"):
                load(path)


def test_a_newer_file_says_so(saved, tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + 1)
        save(saved[0], path := tmp_path / "newer")
    with pytest.raises(InputError, match="Upgrade textfeat"):
        load(path)


def test_foreign_and_missing_files(tmp_path):
    save_npz(path := tmp_path / "scipy.npz", vectorize(SAMPLE).matrix)
    for wrong in path, sample_path("en"):
        with pytest.raises(InputError, match="not a textfeat feature or model file"):
            load(wrong)
    with pytest.raises(InputError, match="No such file"):
        load(tmp_path / "absent")


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("textfeat.json", b" " * 2**27, compresslevel=1)
    with pytest.raises(InputError, match="The limit is"):
        load(path)


@pytest.mark.parametrize(("stem", "stems"), [(True, "add evening"), ("nltk", "ad even")])
def test_a_file_keeps_its_stemmer(stem, stems, tmp_path):
    corpus = read_corpus(pd.DataFrame({"text": ["Added evenings"]}))
    save(vectorize(corpus, stem=stem), tmp_path / "stems.npz")
    like = vectorize(corpus, like=load(tmp_path / "stems.npz"))
    assert like.names == stems.split()
    assert like.matrix.nnz == 2
