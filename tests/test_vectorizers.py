import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from textfeat.corpora import sample_path

from textfeat import (
    AuthorClassifier,
    CountVectorizer,
    HashingVectorizer,
    InputError,
    TfidfVectorizer,
    UsageError,
    read_corpus,
)
from textfeat.engine import counting, pieces, scan
from textfeat.features import weighting

VECTORIZERS = [CountVectorizer, TfidfVectorizer, HashingVectorizer]
SAMPLES = [read_corpus(sample_path(lang)) for lang in ("en", "zh", "ru")]
TEXTS = [text for sample in SAMPLES for text in sample.texts]


def test_chinese_tfidf():
    vectorizer = TfidfVectorizer(lang="zh")
    matrix = vectorizer.fit_transform(["第一个句子", "第二个句子"])
    assert list(vectorizer.get_feature_names_out()) == ["句子", "第一个", "第二个"]
    assert matrix.toarray()[0] == pytest.approx([0.57973867, 0.81480247, 0])


def test_bm25_follows_the_formula():
    counts = CountVectorizer().fit_transform(TEXTS).toarray()
    holders, lengths = (counts > 0).sum(axis=0), counts.sum(axis=1, keepdims=True)
    idf = np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
    expected = idf * counts * 2.5 / (counts + 1.5 * (0.25 + 0.75 * lengths / lengths.mean()))
    vectorizer = TfidfVectorizer(bm25=True, norm=None)
    np.testing.assert_allclose(vectorizer.fit_transform(TEXTS).toarray(), expected)
    np.testing.assert_allclose(vectorizer.transform(TEXTS[:2]).toarray(), expected[:2])


def test_words_and_characters_together_have_distinct_names():
    vectorizer = CountVectorizer(char_ngram_range=(2, 2))
    assert vectorizer.fit_transform(["ab ab"]).toarray().tolist() == [[2, 1, 2, 1]]
    assert list(vectorizer.get_feature_names_out()) == ["ab", "char: a", "char:ab", "char:b "]


def test_character_ngrams_ignore_the_typesetter():
    editions = ['He said: "No -- never..."\n and left', "He  said: «No—never…» and\r\nleft"]
    matrix = CountVectorizer(analyzer="char", ngram_range=(1, 4)).fit_transform(editions)
    assert (matrix[0] != matrix[1]).nnz == 0


def test_min_count_counts_occurrences():
    vectorizer = CountVectorizer(min_count=3).fit(["a a a b", "b c"])
    assert vectorizer.vocabulary_ == {"a": 0}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"min_df": 3}, "--min-df 3 leaves none"),
        ({"max_df": 0.1}, "--max-df 0.1 leaves none"),
        ({"min_count": 9}, "--min-count 9 leaves none"),
        ({"ngram_range": (4, 4)}, "--ngram 4"),
        ({"stop_words": "nltk"}, "--stop-words"),
    ],
)
def test_an_empty_vocabulary_names_its_cause(parameters, message):
    with pytest.raises(InputError, match=message) as raised:
        CountVectorizer(**parameters).fit(["the a", "the"])
    assert ("stop" in str(raised.value)) == ("stop_words" in parameters)


def test_fractions_are_not_cut_to_whole_numbers():
    with pytest.raises(UsageError, match="float"):
        TfidfVectorizer(dtype=int).fit(TEXTS)


def test_orders_past_the_limit_are_refused():
    with pytest.raises(UsageError, match="from 1 to 20"):
        CountVectorizer(ngram_range=(1, 10**9)).fit(TEXTS)


@pytest.mark.parametrize("estimator", [*VECTORIZERS, AuthorClassifier])
@pytest.mark.parametrize(
    "wrong", ["one text", pd.DataFrame({"a": ["x", "y"]}), {"a": "x"}, [1, 2], [b"x", b"y"]]
)
def test_what_is_no_list_of_texts_is_refused(estimator, wrong):
    with pytest.raises(InputError):
        estimator().fit(wrong, ["a", "b"])


def test_any_sequence_of_texts_will_do_and_a_missing_one_is_empty():
    for texts in (
        pd.Series(["a b", None], index=[7, 3]),
        np.array([["a b"], [""]]),
        iter(["a b", float("nan")]),
    ):
        assert CountVectorizer().fit_transform(texts).toarray().tolist() == [[1, 1], [0, 0]]


@pytest.mark.parametrize("vectorizer", VECTORIZERS)
def test_clone_and_pickle(vectorizer):
    fitted = vectorizer(lemma=True, ngram_range=(1, 2), stop_words=["the"]).fit(TEXTS)
    expected = fitted.transform(TEXTS)
    assert (clone(fitted).fit_transform(TEXTS) != expected).nnz == 0
    assert (pickle.loads(pickle.dumps(fitted)).transform(TEXTS) != expected).nnz == 0
    assert fitted.transform([]).shape == (0, expected.shape[1])


def test_refitting_forgets_and_only_hashing_needs_no_fit():
    vectorizer = TfidfVectorizer()
    with pytest.raises(NotFittedError):
        vectorizer.transform(["a"])
    assert vectorizer.fit(["a"]).vocabulary_ == {"a": 0}
    assert vectorizer.fit(["b"]).vocabulary_ == {"b": 0}
    assert HashingVectorizer(n_features=8).transform(["a"]).shape == (1, 8)


def test_in_a_grid_search_with_two_jobs():
    frame = pd.DataFrame({"text": SAMPLES[1].texts, "other": SAMPLES[0].texts})
    columns = ColumnTransformer(
        [
            ("zh", TfidfVectorizer(user_dict=["据介绍"]), "text"),
            ("en", CountVectorizer(), "other"),
            ("hash", HashingVectorizer(n_features=64, alternate_sign=False), "other"),
        ]
    )
    grid = {"columntransformer__zh__ngram_range": [(1, 1), (1, 2)]}
    search = GridSearchCV(make_pipeline(columns, MultinomialNB()), grid, cv=2, n_jobs=2)
    assert search.fit(frame, SAMPLES[1].labels).best_score_ > 0.9
    assert "zh__据介绍" in search.best_estimator_[0].get_feature_names_out()


@pytest.mark.parametrize("seed", range(4))
def test_output_depends_on_neither_threads_nor_batch_sizes(monkeypatch, seed):
    chance = random.Random(seed)
    texts = chance.sample([*TEXTS, "", "", "!"], 60)
    parameters = {"ngram_range": (chance.randint(1, 2), 3), "char_ngram_range": (2, 4)}
    whole = TfidfVectorizer(n_jobs=1, **parameters)
    expected = whole.fit_transform(texts), whole.transform(TEXTS)
    sizes = (scan, "BATCH"), (counting, "SHARD"), (weighting, "_BATCH")
    for module, size in *sizes, (pieces, "_SEGMENTER_BATCH"):
        monkeypatch.setattr(module, size, chance.randint(1, 900))
    monkeypatch.setattr(pieces, "_PART", 70)
    monkeypatch.setattr(pieces, "_REACH", 70)
    parted = TfidfVectorizer(n_jobs=3, **parameters)
    for ours, theirs in zip(
        (parted.fit_transform(texts), parted.transform(TEXTS)), expected, strict=True
    ):
        assert (ours != theirs).nnz == 0
    assert list(parted.get_feature_names_out()) == list(whole.get_feature_names_out())
