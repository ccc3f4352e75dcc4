"""Style measures with scikit-learn's contract."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import TransformerMixin

from textfeat.engine.compiled import Array, Floats
from textfeat.estimators.transformer import TextTransformer
from textfeat.features.options import WordList, make_settings
from textfeat.features.style import style_names
from textfeat.settings import Settings


# Not a TextEstimator: most of its parameters, such as stop words and lemmas, never affect style.
@dataclass(eq=False, repr=False, kw_only=True)
class StyleVectorizer(TransformerMixin, TextTransformer[Floats]):  # type: ignore[misc]
    """A dense, unscaled column for each measure that docs/style.md defines.

    Where a text cannot support a measure, it gets the median of the texts given to `fit`.
    """

    style: str = "full"
    lang: str = "auto"
    user_dict: WordList = None
    simplify: bool = False
    n_jobs: int | None = None

    # `set_output` wraps only the methods that a class names itself.
    fit_transform = TextTransformer.fit_transform
    transform = TextTransformer.transform

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array(style_names(self.space_.settings.style), object)

    def _settings(self) -> Settings:
        options = self.get_params()
        del options["n_jobs"]
        return make_settings(ngram=None, **options)

    def _finished(self, matrix: csr_matrix) -> Floats:
        return np.asarray(matrix.toarray())
