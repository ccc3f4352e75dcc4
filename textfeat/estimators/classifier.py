"""The default classifier, with scikit-learn's contract."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from textfeat.corpus import Corpus, read_corpus
from textfeat.corpus.frames import is_frame
from textfeat.corpus.values import table_of, with_table
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import running
from textfeat.errors import InputError
from textfeat.estimators.base import TextEstimator
from textfeat.evaluation.classify import classify
from textfeat.features.texts import as_texts
from textfeat.models.explain import Explanation, explain
from textfeat.models.model import Predictions
from textfeat.steps import Columns


@dataclass(eq=False, repr=False, kw_only=True)
class AuthorClassifier(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    """Tells who wrote a text, from the text itself. `textfeat.save(fitted.model_, path)` keeps it.

    `params` are the command line's `--param`, and `features` its feature options, as in
    `{"ngram": (1, 2), "min_df": 2}`. With `text` or `columns`, which name columns as `--text` and
    `--with` do, X is a frame or a list of dicts.
    """

    model: str = "auto"
    params: Mapping[str, Any] | None = None
    features: Mapping[str, Any] | None = None
    text: str | Sequence[str] | None = None
    columns: Columns = None
    random_state: Any = 0

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Texts of one group (a work) are kept together wherever the fit holds texts out."""
        texts, y = self._texts(X), column_or_1d(y, warn=True)
        check_consistent_length(texts, y, groups)
        if pd.isna(y).any():
            raise InputError("Some texts have no label. Leave them out of fit, and predict them.")
        y = np.array(y.tolist()) if y.dtype == object else y
        check_classification_targets(y)
        works = None if groups is None else ["" if pd.isna(g) else str(g) for g in groups]
        corpus = Corpus(texts, list(map(str, range(len(texts)))), list(map(str, y)), works)
        defaults = TextEstimator()._token_options()
        given = {k: v for k, v in self._token_options().items() if v is not defaults[k]}
        seed = self.random_state or 0
        seed = seed.randint(2**31) if isinstance(seed, np.random.RandomState) else seed
        with running(self.n_jobs):
            self.model_ = classify(
                corpus,
                model=self.model,
                params=self.params,
                evaluate=False,
                seed=int(seed),
                **given | dict(self.features or {}),
            ).model
        self.classes_ = np.array([c for c in np.unique(y) if str(c) in self.model_.classes])
        return self

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`. A text that gives no evidence gets the priors."""
        predictions = self._predictions(X)
        columns = {name: column for column, name in enumerate(predictions.classes)}
        return predictions.probabilities[:, [columns[str(label)] for label in self.classes_]]

    def predict(self, X: Any) -> Array:
        """The likeliest class, with a warning where a text gives no evidence."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def explain(self, X: Any, top: int = 8) -> list[Explanation | None]:
        """For each text, the words and phrases that count most against the runner-up."""
        check_is_fitted(self)
        with running(self.n_jobs):
            return explain(self.model_, self.model_.rows(X), top)

    def _texts(self, X: Any) -> list[str]:
        if not (self.text or self.columns):
            return as_texts(X)
        if not is_frame(X):
            raise InputError("With `text` or `columns`, X is a frame or a list of dicts.")
        named = {"text": self.text, "columns": self.columns}
        texts = read_corpus(X, label="none", group="none", id="none", **named).texts  # type: ignore[arg-type]
        names = (self.text,) if isinstance(self.text, str) else tuple(self.text or ())
        return with_table(texts, replace(table_of(texts), text_columns=names))

    def _predictions(self, texts: Any) -> Predictions:
        check_is_fitted(self)
        with running(self.n_jobs):
            predictions = self.model_.predictions(texts)
        if blank := [(row, note) for row, note in enumerate(predictions.notes) if note]:
            warnings.warn(
                f"{len(blank):,} texts give no evidence and get the class priors "
                f"(text {blank[0][0]}: {blank[0][1]}).",
                stacklevel=3,
            )
        if len(strange := np.flatnonzero(predictions.fits_none)):
            warnings.warn(
                f"{len(strange):,} texts fit none of the known authors (text {strange[0]} first).",
                stacklevel=3,
            )
        return predictions
