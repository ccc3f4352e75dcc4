"""Sparse text features and authorship attribution for English, Chinese and Russian."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from textfeat.corpus import Corpus as Corpus
    from textfeat.corpus import read_batches as read_batches
    from textfeat.corpus import read_corpus as read_corpus
    from textfeat.engine.threads import running as running
    from textfeat.errors import InputError as InputError
    from textfeat.errors import UsageError as UsageError
    from textfeat.estimators.classifier import AuthorClassifier as AuthorClassifier
    from textfeat.estimators.style import StyleVectorizer as StyleVectorizer
    from textfeat.estimators.vectorizers import CountVectorizer as CountVectorizer
    from textfeat.estimators.vectorizers import HashingVectorizer as HashingVectorizer
    from textfeat.estimators.vectorizers import TfidfVectorizer as TfidfVectorizer
    from textfeat.evaluation.classify import classify as classify
    from textfeat.exploration.explore import explore as explore
    from textfeat.features.style.table import style_table as style_table
    from textfeat.features.vectorize import tokenize as tokenize
    from textfeat.features.vectorize import vectorize as vectorize
    from textfeat.models.distances import delta_distances as delta_distances
    from textfeat.models.explain import explain as explain
    from textfeat.sharded.vectorize import vectorize_files as vectorize_files
    from textfeat.store.saved import load as load
    from textfeat.store.saved import save as save
    from textfeat.stylometry.changes import style_changes as style_changes
    from textfeat.stylometry.rolling import rolling as rolling
    from textfeat.stylometry.verify import verify as verify
    from textfeat.tuning.tune import tune as tune

# Each name is imported on first use, so that `--help` waits for neither Numba nor scikit-learn.
_HOMES = {
    "AuthorClassifier": "estimators.classifier",
    "Corpus": "corpus",
    "CountVectorizer": "estimators.vectorizers",
    "HashingVectorizer": "estimators.vectorizers",
    "InputError": "errors",
    "StyleVectorizer": "estimators.style",
    "TfidfVectorizer": "estimators.vectorizers",
    "UsageError": "errors",
    "classify": "evaluation.classify",
    "delta_distances": "models.distances",
    "explain": "models.explain",
    "explore": "exploration.explore",
    "load": "store.saved",
    "read_batches": "corpus",
    "read_corpus": "corpus",
    "rolling": "stylometry.rolling",
    "running": "engine.threads",
    "save": "store.saved",
    "style_changes": "stylometry.changes",
    "style_table": "features.style.table",
    "tokenize": "features.vectorize",
    "tune": "tuning.tune",
    "vectorize": "features.vectorize",
    "vectorize_files": "sharded.vectorize",
    "verify": "stylometry.verify",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textfeat' has no attribute {name!r}")
    return getattr(import_module(f"textfeat.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
