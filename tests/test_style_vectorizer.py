"""StyleVectorizer as a scikit-learn estimator, and style columns beside n-grams."""

import pickle
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from textfeat import StyleVectorizer, style_table
from textfeat.features.space import FeatureSpace
from textfeat.settings import Settings

TEXTS = [
    "The cats ran. The Cats hid!",
    "Кошки ловили мышей, и всё.",
    "我的猫在家里睡觉。",
    "A café.",
]


def test_columns_are_the_tables():
    vectorizer = StyleVectorizer()
    matrix, table = vectorizer.fit_transform(TEXTS), style_table(TEXTS)
    assert vectorizer.get_feature_names_out().tolist() == table.columns.tolist()
    known = table.notna().to_numpy()
    np.testing.assert_array_equal(matrix[known], table.to_numpy()[known])


def test_a_missing_measure_gets_the_training_median():
    medians = style_table(TEXTS).median().fillna(0)
    medians[["words", "sentences"]] = 0
    np.testing.assert_allclose(StyleVectorizer().fit(TEXTS).transform([""])[0], medians)


def test_clones_and_pickles():
    vectorizer = StyleVectorizer(style="basic", user_dict=["我的猫 100000"]).fit(TEXTS)
    expected = vectorizer.transform(TEXTS)
    assert expected[2, 0] == 4
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(vectorizer)).transform(TEXTS), expected)
    np.testing.assert_array_equal(clone(vectorizer).fit_transform(TEXTS), expected)
    with pytest.raises(NotFittedError):
        clone(vectorizer).transform(TEXTS)


def test_works_in_a_pipeline():
    frame, labels = pd.DataFrame({"text": TEXTS}), [0, 1, 1, 0]
    columns = ColumnTransformer([("style", StyleVectorizer(), "text")])
    model = make_pipeline(columns, StandardScaler(), LogisticRegression()).fit(frame, labels)
    assert model.predict(frame).tolist() == labels
    assert columns.get_feature_names_out()[0] == "style__words"


@pytest.mark.parametrize(
    "options",
    [
        {"stop_words": "nltk", "lemma": True},
        {"stem": True, "punctuation": True, "fold_marks": True},
        {"lowercase": False, "strip_accents": "ascii"},
        {"tokenizer": "sklearn", "preprocessor": str.upper},
    ],
)
def test_token_options_leave_style_alone(options):
    _, counted = FeatureSpace.fit(TEXTS, Settings.of(style="full", **options))
    np.testing.assert_array_equal(counted.style, style_table(TEXTS))


def test_decomposed_letters_give_the_same_measures():
    text = "Ёлка, чай и 2 ёжика. Déjà vu, naïve!"
    composed, decomposed = StyleVectorizer().fit_transform([text, normalize("NFD", text)])
    assert composed.tolist() == decomposed.tolist()
