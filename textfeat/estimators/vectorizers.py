"""Vectorizers with scikit-learn's contract and parameter names."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.errors import UsageError, unknown_name
from textfeat.estimators.base import TextEstimator
from textfeat.estimators.transformer import TextTransformer
from textfeat.features.options import make_settings
from textfeat.features.texts import text_batches
from textfeat.settings import Orders, Settings

_ANALYZERS = ("word", "char", "char_wb")
_ONLY_FOR_WORDS = {"stop_words": None, "token_pattern": None}


@dataclass(eq=False, repr=False, kw_only=True)
class _Vectorizer(TextTransformer[csr_matrix], TextEstimator):
    preprocessor: Callable[[str], str] | None = None
    strip_accents: str | None = None
    analyzer: str | Callable[[Any], list[str]] = "word"
    ngram_range: Orders = (1, 1)
    char_ngram_range: Orders | None = None
    binary: bool = False
    dtype: Any = np.float64

    def _feature_options(self) -> dict[str, Any]:
        raise NotImplementedError

    def _options(self) -> dict[str, Any]:
        options = self._token_options() | self._feature_options()
        if (options.get("norm") or options.get("idf")) and np.dtype(self.dtype).kind != "f":
            raise UsageError("These weights are fractions, so dtype must be a float type.")
        if callable(self.analyzer):
            return options | {"preprocessor": self.analyzer, "tokenizer": list, "lowercase": False}
        if self.analyzer not in _ANALYZERS:
            raise unknown_name("analyzer", self.analyzer, _ANALYZERS)
        # As in scikit-learn, a preprocessor takes the place of lowering and stripping accents.
        if self.preprocessor:
            options |= {"preprocessor": self.preprocessor, "lowercase": False}
        else:
            options["strip_accents"] = self.strip_accents
        if self.analyzer == "word":
            return options | {"ngram": self.ngram_range, "char_ngram": self.char_ngram_range}
        if self.char_ngram_range:
            raise UsageError("char_ngram_range adds characters to words: use analyzer='word'.")
        for name in _ONLY_FOR_WORDS:
            if options[name] is not None:
                warnings.warn(f"{name} is not used with analyzer={self.analyzer!r}.", stacklevel=5)
        within_words = self.analyzer == "char_wb"
        characters = {
            "ngram": None,
            "char_ngram": self.ngram_range,
            "char_within_words": within_words,
        }
        return options | _ONLY_FOR_WORDS | characters

    def _batches(self, documents: Iterable[Any]) -> Iterator[list[str]]:
        # A caller's own function may take anything, such as lists of tokens.
        return text_batches(documents, anything=callable(self.analyzer) or bool(self.preprocessor))

    def _settings(self) -> Settings:
        return make_settings(**self._options())

    def _finished(self, matrix: csr_matrix) -> csr_matrix:
        matrix.data = matrix.data.astype(self.dtype, copy=False)
        return matrix


@dataclass(eq=False, repr=False, kw_only=True)
class _VocabularyVectorizer(_Vectorizer):
    min_df: int | float = 1
    max_df: int | float = 1.0
    min_count: int = 1
    max_features: int | None = None
    vocabulary: Mapping[str, int] | Iterable[str] | None = None

    def _feature_options(self) -> dict[str, Any]:
        if self.vocabulary is not None:
            return {"vocabulary": _in_column_order(self.vocabulary)}
        limits = ("min_df", "max_df", "min_count", "max_features")
        return {name: getattr(self, name) for name in limits}

    @cached_property
    def vocabulary_(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.get_feature_names_out())}

    def inverse_transform(self, X: Any) -> list[Array]:
        """The names of each row's features."""
        names = self.get_feature_names_out()
        return [names[row.nonzero()[1]] for row in csr_matrix(X)]


@dataclass(eq=False, repr=False, kw_only=True)
class CountVectorizer(_VocabularyVectorizer):
    """Counts of word or character n-grams. docs/python.md lists the parameters."""

    dtype: Any = np.int64

    def _feature_options(self) -> dict[str, Any]:
        return super()._feature_options() | {"weight": "binary" if self.binary else "count"}

    def _needs_fit(self) -> bool:
        return self.vocabulary is None


@dataclass(eq=False, repr=False, kw_only=True)
class TfidfVectorizer(_VocabularyVectorizer):
    """count × (1 + ln((1 + texts) / (1 + texts with the term))), each row scaled to length 1.

    With `bm25=True` the weights are Okapi BM25's; add `norm=None` for them unscaled.
    """

    norm: str | None = "l2"
    use_idf: bool = True
    smooth_idf: bool = True
    sublinear_tf: bool = False
    bm25: bool = False

    def _feature_options(self) -> dict[str, Any]:
        idf = "smooth" if self.smooth_idf else "plain"
        weight = "binary" if self.binary else "sublinear" if self.sublinear_tf else "tfidf"
        if self.bm25:
            if (weight, idf) != ("tfidf", "smooth"):
                raise UsageError("bm25 does not go with binary, sublinear_tf or smooth_idf=False.")
            weight, idf = "bm25", "auto"
        weights = {"weight": weight, "idf": idf if self.use_idf else None, "norm": self.norm}
        return super()._feature_options() | weights

    @property
    def idf_(self) -> Floats:
        return np.concatenate([weighting.idf for weighting in self._space().weightings.values()])


@dataclass(eq=False, repr=False, kw_only=True)
class HashingVectorizer(_Vectorizer):
    """Counts in a fixed number of columns, chosen by a hash of each n-gram. Needs no fit."""

    n_features: int = 2**20
    norm: str | None = "l2"
    alternate_sign: bool = True

    def _feature_options(self) -> dict[str, Any]:
        return {
            "hash": self.n_features,
            "weight": "binary" if self.binary else "count",
            "norm": self.norm,
            "alternate_sign": self.alternate_sign and not self.binary,
        }

    def _needs_fit(self) -> bool:
        return False

    def fit(self, raw_documents: Iterable[str], y: object = None) -> Self:
        """Learns nothing, so the parameters as they are at each call count."""
        self._settings()
        if not isinstance(raw_documents, Iterator):
            next(self._batches(raw_documents))  # What is no list of texts is refused here too.
        return self

    partial_fit = fit

    def fit_transform(self, raw_documents: Iterable[str], y: object = None) -> csr_matrix:
        return self.transform(raw_documents)


def _in_column_order(vocabulary: Mapping[str, int] | Iterable[str]) -> list[str]:
    if isinstance(vocabulary, Mapping):
        if sorted(vocabulary.values()) != list(range(len(vocabulary))):
            raise UsageError("The vocabulary's columns must be 0, 1, 2 and so on, each once.")
        terms = sorted(vocabulary, key=vocabulary.__getitem__)
    else:
        terms = sorted(vocabulary) if isinstance(vocabulary, set | frozenset) else list(vocabulary)
    if not terms or len(set(terms)) < len(terms):
        raise UsageError("The vocabulary must hold at least one term, and none twice.")
    return terms
