"""Sparse text features and authorship attribution for English, Chinese and Russian."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textfeat.errors import InputError, UsageError

if TYPE_CHECKING:
    from textfeat.corpus import Corpus, read_corpus
    from textfeat.estimators.style import StyleVectorizer
    from textfeat.estimators.vectorizers import CountVectorizer, HashingVectorizer, TfidfVectorizer
    from textfeat.features.style.table import style_table

# Each name is imported on first use, so that `--help` waits for neither Numba nor scikit-learn.
_HOMES = {
    "Corpus": "corpus",
    "read_corpus": "corpus",
    "CountVectorizer": "estimators.vectorizers",
    "HashingVectorizer": "estimators.vectorizers",
    "TfidfVectorizer": "estimators.vectorizers",
    "StyleVectorizer": "estimators.style",
    "style_table": "features.style.table",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textfeat' has no attribute {name!r}")
    return getattr(import_module(f"textfeat.{_HOMES[name]}"), name)
