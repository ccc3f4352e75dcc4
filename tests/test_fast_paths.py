"""The kernels that stand in for plain Python give what plain Python would."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymorphy3 import MorphAnalyzer
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import text as sklearn
from textfeat.corpora import sample_path

import textfeat
from textfeat.engine.sparse import csr
from textfeat.engine.tokens import Tokens
from textfeat.languages import russian

# Spans share their first 8 or 16 characters, or their characters' low bytes.
WORDS = st.lists(
    st.sampled_from(["a", "\0", "š", "á", "ѡ", "ѿ", "中", "𠀀", "abcdefg"]), max_size=5
)
TEXTS = st.lists(st.text(st.sampled_from("ab  \nя中𠀀"), max_size=20), min_size=1, max_size=5)
ANALYSES = [
    {"ngram_range": (1, 3), "token_pattern": r"\S+"},
    {"ngram_range": (2, 2), "token_pattern": r"\w* ?"},  # tokens are empty, or hold a space
    {"ngram_range": (2, 4), "analyzer": "char"},
    {"ngram_range": (5, 6), "analyzer": "char_wb"},
]


@settings(deadline=None)
@given(st.lists(WORDS.map("".join)))
def test_tokens_are_numbered_by_their_whole_text(words):
    tokens = Tokens.of_lists([words])
    assert tokens.lexicon == list(dict.fromkeys(words))
    assert tokens.lists() == [words]


@pytest.mark.parametrize("analysis", ANALYSES)
@settings(deadline=None, max_examples=30)
@given(texts=TEXTS, width=st.sampled_from([1, 7, 2**20]))
def test_hashed_columns_are_scikit_learns(analysis, texts, width):
    options = {"n_features": width, "norm": None, **analysis}
    ours = textfeat.HashingVectorizer(tokenizer="sklearn", **options).transform(texts)
    assert (ours != sklearn.HashingVectorizer(**options).transform(texts)).nnz == 0
    assert ours.data.all()


@pytest.mark.parametrize("analysis", ANALYSES)
@settings(deadline=None, max_examples=30)
@given(texts=TEXTS, step=st.integers(1, 3))
def test_listed_columns_are_scikit_learns(analysis, texts, step):
    found = map(sklearn.CountVectorizer(**analysis).build_analyzer(), texts)
    terms = sorted({term for own in found for term in own})[::-step]
    options = {"vocabulary": [*terms, "q", "of no order that is counted"], **analysis}
    ours = textfeat.CountVectorizer(tokenizer="sklearn", **options).transform(texts)
    assert (ours != sklearn.CountVectorizer(**options).transform(texts)).nnz == 0


def test_lemmas_are_pymorphys_likeliest():
    texts = textfeat.read_corpus(sample_path("ru")).texts
    words = {word for own in textfeat.tokenize(texts) for word in own}
    analyzer = MorphAnalyzer()
    for word in filter(russian.LANGUAGE.word.fullmatch, words):
        assert russian.lemmatize(word) == analyzer.parse(word)[0].normal_form.replace("ё", "е")


def test_explaining_may_start_from_predictions_of_more_texts():
    corpus = textfeat.read_corpus(sample_path("en"))
    model = textfeat.classify(corpus, model="nb", evaluate=False).model
    texts = ["", *corpus.texts[:3]]
    predictions = model.predictions(texts)
    assert np.array_equal(predictions.logits, model.logits(texts)[0])
    assert textfeat.explain(model, texts[:3], 8, predictions) == textfeat.explain(model, texts[:3])


def test_a_small_matrix_is_as_scipy_would_build_it():
    ours = textfeat.TfidfVectorizer().fit_transform(["the cat", "", "the dog"])
    built = csr_matrix((ours.data, ours.indices, ours.indptr), ours.shape)
    ours.check_format()
    assert vars(csr(ours.data, ours.indices, ours.indptr, 3)).keys() == vars(built).keys()
