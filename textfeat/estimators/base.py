"""The parameters that every estimator of texts has."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from sklearn.base import BaseEstimator

from textfeat.features.options import WordList


# A dataclass writes the constructor that scikit-learn asks for: each parameter stored unchanged.
@dataclass(eq=False, repr=False, kw_only=True)
class TextEstimator(BaseEstimator):  # type: ignore[misc]
    lang: str = "auto"
    tokenizer: str | Callable[[str], list[str]] | None = "default"
    token_pattern: str | None = None
    lowercase: bool = True
    stop_words: WordList = None
    lemma: bool = False
    stem: bool | str = False
    user_dict: WordList = None
    simplify: bool = False
    punctuation: bool = False
    n_jobs: int | None = None

    def _token_options(self) -> dict[str, Any]:
        options = {option.name: getattr(self, option.name) for option in fields(TextEstimator)}
        del options["n_jobs"]
        return options | {"tokenizer": self.tokenizer or "default"}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
