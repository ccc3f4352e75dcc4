"""Frequency limits: which columns are kept."""

from numbers import Integral

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.errors import InputError
from textfeat.settings import Settings


def within_limits(counts: csr_matrix, frequencies: Array, settings: Settings, unit: str) -> Array:
    """Flags for the columns that pass, given the number of texts that each occurs in."""
    texts = counts.shape[0]
    kept = frequencies > 0
    if not kept.any():
        raise InputError(_nothing_counted(settings, unit))

    def narrow(passes: Array, option: str, value: object) -> None:
        before = int(kept.sum())
        if not np.logical_and(kept, passes, out=kept).any():
            raise InputError(
                f"{option} {value} leaves none of the {before:,} {unit} features of these "
                f"{texts:,} texts. Loosen it."
            )

    narrow(frequencies >= _in_texts(settings.min_df, texts), "--min-df", settings.min_df)
    narrow(frequencies <= _in_texts(settings.max_df, texts), "--max-df", settings.max_df)
    if settings.min_count > 1 or settings.max_features:
        totals = np.bincount(counts.indices, counts.data, counts.shape[1])
        narrow(totals >= settings.min_count, "--min-count", settings.min_count)
        if settings.max_features:
            merit = np.where(kept, frequencies if settings.weight == "binary" else totals, 0)
            # Columns are in the order of their names, so a stable sort breaks ties by the term.
            ranking = np.argsort(-merit, kind="stable")
            kept[ranking[settings.share_of(settings.max_features, unit) :]] = False
    return kept


def _in_texts(limit: float, texts: int) -> float:
    return limit if isinstance(limit, Integral) else limit * texts


def _nothing_counted(settings: Settings, unit: str) -> str:
    lowest = settings.orders[unit][0]
    causes = ["the texts are empty"]
    if unit == "word":
        causes.append("they hold no words")
        if settings.tokens.stop_words:
            causes.append("--stop-words removed every word")
    if lowest > 1:
        option = "--ngram" if unit == "word" else "--char-ngram"
        causes.append(f"they are too short for {option} {lowest}")
    return f"The {unit} vocabulary is empty: {', or '.join(causes)}."
