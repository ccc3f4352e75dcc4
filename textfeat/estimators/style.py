"""Style measures with scikit-learn's contract."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import running
from textfeat.features.options import WordList, make_settings
from textfeat.features.space import FeatureSpace
from textfeat.features.style import style_names
from textfeat.features.texts import as_texts


# Not a TextEstimator: most of its parameters, such as stop words and lemmas, never affect style.
@dataclass(eq=False, repr=False, kw_only=True)
class StyleVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A dense, unscaled column for each measure that docs/style.md defines.

    Where a text cannot support a measure, it gets the median of the texts given to `fit`.
    """

    style: str = "full"
    lang: str = "auto"
    user_dict: WordList = None
    simplify: bool = False
    n_jobs: int | None = None

    def fit(self, raw_documents: Iterable[str], y: object = None) -> Self:
        self.fit_transform(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[str], y: object = None) -> Floats:
        options = self.get_params()
        with running(options.pop("n_jobs")):
            settings = make_settings(ngram=None, **options)
            self.space_, counted = FeatureSpace.fit(as_texts(raw_documents), settings)
        return np.asarray(self.space_.weigh(counted).toarray())

    def transform(self, raw_documents: Iterable[str]) -> Floats:
        check_is_fitted(self)
        with running(self.n_jobs):
            counted = self.space_.counter.count(as_texts(raw_documents))
        return np.asarray(self.space_.weigh(counted).toarray())

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array(style_names(self.space_.settings.style), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
