"""How every vectorizer fits and transforms: at once, from an iterator, or batch by batch."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from scipy.sparse import csr_matrix, vstack
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import TransformerTags

from textfeat.engine.compiled import Array
from textfeat.engine.threads import running
from textfeat.errors import InputError, UsageError
from textfeat.features.space import FeatureSpace
from textfeat.features.survey import Survey, surveyed, with_further
from textfeat.features.texts import text_batches
from textfeat.settings import Settings

_Matrix = TypeVar("_Matrix")


# Not a TransformerMixin, whose `set_output` would try to make frames of sparse matrices.
class TextTransformer(BaseEstimator, Generic[_Matrix]):  # type: ignore[misc]
    n_jobs: int | None

    def fit(self, raw_documents: Iterable[str], y: object = None) -> Self:
        """Of an iterator, it holds one batch of texts at a time."""
        survey = Survey.joined(self._surveyed(raw_documents, []))[0]
        self._learn(survey, FeatureSpace.of(survey)[0])
        return self

    def partial_fit(self, raw_documents: Iterable[str], y: object = None) -> Self:
        """As if these texts had followed all earlier ones in one `fit`. Columns may move."""
        if self._has_learned() and not vars(self).get("_surveys"):
            raise UsageError(
                "fit kept neither what the limits dropped nor the texts' style, so nothing can be "
                "added. Give the first texts to partial_fit too."
            )
        self._remember(self._surveyed(raw_documents, vars(self).get("_surveys", [])))
        return self

    def fit_transform(self, raw_documents: Iterable[str], y: object = None) -> _Matrix:
        with running(self.n_jobs):
            survey, counted = surveyed(self._batches(raw_documents), self._settings())
            space, counted = FeatureSpace.fit_counts(survey, counted)
            self._learn(survey, space)
            del survey
            return self._finished(space.weigh(counted))

    def transform(self, raw_documents: Iterable[str]) -> _Matrix:
        space = self._space()
        with running(self.n_jobs):
            parts = [space.weigh(space.counter.count(own)) for own in self._batches(raw_documents)]
        return self._finished(vstack(parts, format="csr") if parts[1:] else parts[0])

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return self._space().names()

    def set_output(self, *, transform: str | None = None) -> Self:
        if transform not in (None, "default"):
            raise UsageError(f"The result is a sparse matrix, which is no {transform} frame.")
        return self

    @cached_property
    def space_(self) -> FeatureSpace:
        """After `partial_fit`, limits and weights wait until they are needed."""
        if not self._has_learned():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        try:
            return FeatureSpace.of(Survey.joined(self._surveys)[0])[0]
        except InputError as error:  # so that `hasattr` answers while texts are still to come
            raise NotFittedError(f"After these texts: {error}") from None

    def _settings(self) -> Settings:
        raise NotImplementedError

    def _finished(self, matrix: csr_matrix) -> _Matrix:
        raise NotImplementedError

    def _needs_fit(self) -> bool:
        return True

    def _batches(self, documents: Iterable[Any]) -> Iterator[list[str]]:
        return text_batches(documents)

    def _has_learned(self) -> bool:
        return "space_" in vars(self) or "_surveys" in vars(self)

    def _space(self) -> FeatureSpace:
        if self._has_learned() or self._needs_fit():
            return self.space_
        return FeatureSpace.unlearned(self._settings())

    def _surveyed(self, documents: Iterable[Any], surveys: list[Survey]) -> list[Survey]:
        settings = self._settings()
        if surveys and surveys[0].settings != settings:
            raise UsageError("The parameters changed since the last fit. Call fit to start anew.")
        with running(self.n_jobs):
            for texts in self._batches(documents):
                surveys = with_further(surveys, Survey.of(texts, settings)[0])
        return surveys

    def _learn(self, survey: Survey, space: FeatureSpace) -> None:
        """`partial_fit` can go on from here only if that keeps nothing which the space lacks."""
        is_whole = survey.width == space.width and not survey.style.size
        self._remember([survey.narrowed()] if is_whole else [])
        self.space_ = space

    def _remember(self, surveys: list[Survey]) -> None:
        for derived in "space_", "vocabulary_":
            self.__dict__.pop(derived, None)
        self._surveys = surveys

    def __sklearn_is_fitted__(self) -> bool:
        return self._has_learned() or not self._needs_fit()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        tags.requires_fit = self._needs_fit()
        return tags
