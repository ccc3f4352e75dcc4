"""With tokenizer="sklearn", names, column order and values are scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction import text as sklearn

import textfeat

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

any_character = st.characters(exclude_categories=["Cs"])
corpora = st.lists(
    st.text(st.sampled_from("ab ab  AΣİé_1,\n\t\0я我") | any_character, max_size=25),
    min_size=1,
    max_size=6,
)
analysis = st.fixed_dictionaries(
    {
        "analyzer": st.sampled_from(["word", "char", "char_wb"]),
        "ngram_range": st.lists(st.integers(1, 5), min_size=2, max_size=2).map(sorted).map(tuple),
    },
    optional={
        "lowercase": st.booleans(),
        "strip_accents": st.sampled_from(["ascii", "unicode"]),
        "preprocessor": st.just(str.upper),
        "stop_words": st.sampled_from(["english", ["ab", "ba", "a"]]),
        "token_pattern": st.sampled_from([r"\w", r"[^,]+", r"\S*", r"(\w)\w"]),
        "binary": st.booleans(),
    },
)
limits = st.fixed_dictionaries(
    {},
    optional={
        "min_df": st.sampled_from([2, 0.0, 0.4]),
        "max_df": st.sampled_from([1, 3, 0.7]),
    },
) | st.just({"vocabulary": ["b", "ab", "a b", "ab ab", " a"]})
weights = st.fixed_dictionaries(
    {"norm": st.sampled_from(["l1", "l2", None])}
    | dict.fromkeys(["use_idf", "smooth_idf", "sublinear_tf"], st.booleans())
)


def assert_same(ours, theirs):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    assert ours.format == "csr" and ours.has_canonical_format
    assert np.abs((ours - theirs).data).max(initial=0) <= 1e-12


def compare(name, train, test, **parameters):
    ours = getattr(textfeat, name)(**{"tokenizer": "sklearn", **parameters})
    theirs = getattr(sklearn, name)(**parameters)
    try:
        expected = theirs.fit_transform(train)
    except ValueError:
        with pytest.raises((textfeat.InputError, textfeat.UsageError)):
            ours.fit(train)
        return
    assert_same(ours.fit_transform(train), expected)
    assert_same(ours.transform(test), theirs.transform(test))
    if name != "HashingVectorizer":
        assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
        assert ours.vocabulary_ == theirs.vocabulary_


@settings(max_examples=300)
@given(corpora, corpora, analysis, limits)
def test_counts(train, test, analysis, limits):
    compare("CountVectorizer", train, test, **analysis, **limits)


@settings(max_examples=200)
@given(corpora, corpora, analysis, limits, weights)
def test_tfidf(train, test, analysis, limits, weights):
    # Unsmoothed, scikit-learn divides by zero for a listed term that no text has.
    weights["smooth_idf"] |= "vocabulary" in limits
    compare("TfidfVectorizer", train, test, **analysis, **limits, **weights)


@given(corpora, corpora, analysis, st.sampled_from([7, 2**20]), st.booleans())
def test_hashing(train, test, analysis, columns, signed):
    compare("HashingVectorizer", train, test, **analysis, n_features=columns, alternate_sign=signed)


def test_callables():
    compare(
        "TfidfVectorizer",
        ["a b;c", "a;b c"],
        ["a b c"],
        tokenizer=lambda t: t.split(";"),
        ngram_range=(1, 2),
    )
    compare("TfidfVectorizer", [["B", "a"], ["a"]], [["B", "c"]], analyzer=list)


@pytest.mark.parametrize("binary", [False, True])
def test_max_features_without_ties(binary):
    texts = ["aa aa aa aa aa bb cc", "bb cc dd", "cc"]
    compare("TfidfVectorizer", texts, texts, max_features=2, binary=binary)


def test_ties_under_max_features_go_by_the_term():
    vectorizer = textfeat.CountVectorizer(max_features=3).fit(["z y x w v z"])
    assert list(vectorizer.get_feature_names_out()) == ["v", "w", "z"]


@pytest.mark.parametrize(
    ("corpus", "rows", "parameters"),
    [
        ("newsgroups", 2500, {"ngram_range": (1, 2)}),
        ("spooky", 5000, {"analyzer": "char", "ngram_range": (2, 5), "min_df": 2}),
        ("ru_passages", 800, {"analyzer": "char_wb", "ngram_range": (3, 6), "sublinear_tf": True}),
        ("zh_passages", 1000, {"analyzer": "char", "ngram_range": (1, 8), "max_df": 0.5}),
    ],
)
def test_real_corpora(data_dir, corpus, rows, parameters):
    train, test = (
        textfeat.read_corpus(data_dir / f"{corpus}.{side}.csv.gz").texts
        for side in ("train", "test")
    )
    compare("TfidfVectorizer", train[:rows], test[:300], **parameters)
