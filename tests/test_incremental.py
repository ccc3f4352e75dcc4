"""Iterators and partial_fit give what one fit on a list gives."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.feature_extraction import text as sklearn_text
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted
from textfeat.corpora import sample_path

from textfeat import (
    CountVectorizer,
    HashingVectorizer,
    InputError,
    StyleVectorizer,
    TfidfVectorizer,
    UsageError,
    read_corpus,
)

TEXTS = [text for name in ("en", "zh", "ru") for text in read_corpus(sample_path(name)).texts[::4]]
MAKERS = [
    lambda: CountVectorizer(ngram_range=(2, 3)),
    lambda: TfidfVectorizer(ngram_range=(1, 2), char_ngram_range=(2, 3), min_df=2, max_df=0.5),
    lambda: TfidfVectorizer(bm25=True, max_features=77),
    lambda: TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)),
    lambda: TfidfVectorizer(token_pattern=r"the \w+|\w+", ngram_range=(1, 2)),
    lambda: TfidfVectorizer(vocabulary=["the", "и", "的", "absent"]),
    lambda: HashingVectorizer(n_features=64),
    StyleVectorizer,
]


def dense(matrix):
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("textfeat.features.texts.BATCH", 3000)


@pytest.mark.parametrize("make", MAKERS)
def test_iterators_and_batches_give_what_a_list_gives(make, small_batches):
    whole = make()
    expected = dense(whole.fit_transform(TEXTS))
    in_steps = make().partial_fit(TEXTS[:20])
    for start in range(20, len(TEXTS), 7):
        in_steps.partial_fit(TEXTS[start : start + 7]).transform(TEXTS[:1])
    assert np.array_equal(dense(make().fit_transform(iter(TEXTS))), expected)
    for fitted in make().fit(iter(TEXTS)), in_steps:
        assert list(fitted.get_feature_names_out()) == list(whole.get_feature_names_out())
        assert np.array_equal(dense(fitted.transform(text for text in TEXTS)), expected)


@settings(max_examples=30)
@given(st.lists(st.lists(st.text("ab c", max_size=14), max_size=4), max_size=6))
def test_partial_fit_equals_scikit_learn_on_all_the_texts(batches):
    batches = [*batches, ["aa bb aa", "aa bb"]]
    texts = [text for batch in batches for text in batch]
    ours = TfidfVectorizer(tokenizer="sklearn", ngram_range=(1, 3), min_df=2)
    for batch in batches:
        ours.partial_fit(batch)
    check_is_fitted(ours)
    theirs = sklearn_text.TfidfVectorizer(ngram_range=(1, 3), min_df=2).fit(texts)
    assert ours.vocabulary_ == theirs.vocabulary_
    assert np.allclose(ours.idf_, theirs.idf_)


def test_an_iterator_is_read_a_batch_at_a_time(small_batches):
    ahead, read = [], []

    def texts():
        for text in TEXTS:
            ahead.append(text)
            yield text

    CountVectorizer(preprocessor=lambda text: read.append(len(ahead)) or text).fit(texts())
    assert len(read) == len(TEXTS)
    assert max(pulled - done for done, pulled in enumerate(read)) < len(TEXTS) / 2


def test_a_wrong_item_of_a_stream_is_named_by_its_place(small_batches):
    with pytest.raises(InputError, match=f"Text {len(TEXTS)} is int"):
        TfidfVectorizer().fit(iter([*TEXTS, 7]))


def test_a_pickle_goes_on_after_partial_fit_and_hides_dropped_words_after_fit():
    going_on = pickle.loads(pickle.dumps(CountVectorizer(min_df=2).partial_fit(["aa secret"])))
    assert going_on.partial_fit(["secret"]).vocabulary_ == {"secret": 0}
    fitted = CountVectorizer(min_df=2).fit(["aa secret", "aa"])
    assert "secret".encode("utf-32-le") not in pickle.dumps(fitted)
    with pytest.raises(UsageError, match="partial_fit"):
        fitted.partial_fit(["secret"])


def test_partial_fit_follows_a_fit_that_dropped_nothing():
    fitted = TfidfVectorizer().fit(["aa"] * 127).partial_fit(["aa bb"] * 130)
    assert fitted.idf_ == pytest.approx([1, 1 + np.log(258 / 131)])
    assert not hasattr(TfidfVectorizer(min_df=2).partial_fit(["aa"]), "vocabulary_")
    with pytest.raises(UsageError, match="parameters changed"):
        fitted.set_params(lemma=True).partial_fit(["secret"])


def test_pandas_output_passes_over_sparse_vectorizers():
    assert make_pipeline(TfidfVectorizer()).set_output(transform="default").fit(TEXTS)
    with config_context(transform_output="pandas"):
        assert TfidfVectorizer().fit(TEXTS).transform(raw_documents=TEXTS).format == "csr"
        assert StyleVectorizer(style="basic").fit_transform(TEXTS).columns[0] == "words"
