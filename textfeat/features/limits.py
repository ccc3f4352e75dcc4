"""Frequency limits: which columns are kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Flags
from textfeat.errors import InputError
from textfeat.features.census import Usage
from textfeat.settings import Settings

_LIMITS = ("min_df", "max_df", "min_count")


@dataclass(frozen=True, eq=False)
class Sifted:
    """What the limits leave of a run of columns. It is small, however long the run is."""

    left: list[int]  # columns that occur at all, and then after each limit
    merits: Array  # the distinct ones, where they are ranked
    counts: Array  # of the columns with each


@dataclass(frozen=True)
class Cutoff:
    """A run keeps its columns above this merit, and the first so many that have just it."""

    merit: int = 0
    ties: int = 0

    def kept(self, merits: Array) -> Flags:
        kept: Flags = merits > self.merit
        if self.ties:
            # Columns are in the order of their names, so the term breaks a tie.
            kept[np.flatnonzero(merits == self.merit)[: self.ties]] = True
        return kept


def within_limits(counts: csr_matrix, frequencies: Array, settings: Settings, unit: str) -> Flags:
    """Flags for the columns that pass, given the number of texts that each occurs in."""
    return passing(Usage.of(counts, settings, frequencies), counts.shape[0], settings, unit)


def passing(usage: Usage, texts: int, settings: Settings, unit: str) -> Flags:
    merits, sifted = sift(usage, texts, settings)
    return cutoffs([sifted], texts, settings, unit)[0].kept(merits)


def sift(usage: Usage, texts: int, settings: Settings) -> tuple[Array, Sifted]:
    """Each column's claim to one of the `max_features` places, or 0 if another limit drops it."""
    frequencies, counts_matter = usage.frequencies, settings.min_count > 1 or settings.max_features
    kept = frequencies > 0
    left = [int(np.count_nonzero(kept))]
    for passes in (
        frequencies >= _in_texts(settings.min_df, texts),
        frequencies <= _in_texts(settings.max_df, texts),
        usage.totals >= settings.min_count if counts_matter else kept,
    ):
        kept &= passes
        left.append(int(np.count_nonzero(kept)))
    if not settings.max_features:
        return kept, Sifted(left, np.empty(0), np.empty(0))
    merits = np.where(kept, frequencies if settings.weight == "binary" else usage.totals, 0)
    return merits, Sifted(left, *np.unique(merits[kept], return_counts=True))


def cutoffs(runs: Sequence[Sifted], texts: int, settings: Settings, unit: str) -> list[Cutoff]:
    """One for each run of a block's columns. Refuses limits that leave none in any run."""
    left = np.sum([run.left for run in runs], axis=0)
    if not left[0]:
        raise InputError(_nothing_counted(settings, unit))
    for name, before, after in zip(_LIMITS, left, left[1:], strict=False):
        if not after:
            raise InputError(
                f"--{name.replace('_', '-')} {getattr(settings, name)} leaves none of the "
                f"{before:,} {unit} features of these {texts:,} texts. Loosen it."
            )
    places = settings.share_of(settings.max_features, unit) if settings.max_features else left[-1]
    if places >= left[-1]:
        return [Cutoff()] * len(runs)
    merits = np.concatenate([run.merits for run in runs])
    counts = np.concatenate([run.counts for run in runs])
    best_first = np.argsort(-merits)
    last = int(merits[best_first[np.searchsorted(np.cumsum(counts[best_first]), places)]])
    tied = np.cumsum([0, *(run.counts[run.merits == last].sum() for run in runs)])
    shares = np.diff(np.minimum(tied, places - counts[merits > last].sum()))
    return [Cutoff(last, int(ties)) for ties in shares]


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
