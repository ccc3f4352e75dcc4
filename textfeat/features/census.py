"""How often each column occurs: all that limits and weights need to know of the texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array
from textfeat.engine.merging import NewColumns, merge
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.sparse import column_totals, document_frequencies
from textfeat.features.vocabulary import Listed, Vocabulary
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class Usage:
    frequencies: Array  # the number of texts that each column occurs in
    totals: Array  # its count in them all; empty where the settings have no use for that

    @classmethod
    def of(
        cls, counts: csr_matrix, settings: Settings, frequencies: Array | None = None
    ) -> "Usage":
        totals = column_totals(counts) if _needs_totals(settings) else np.zeros(0, np.int64)
        return cls(document_frequencies(counts) if frequencies is None else frequencies, totals)

    @classmethod
    def joined(
        cls, parts: Iterable[tuple["Usage", Array]], width: int, settings: Settings
    ) -> "Usage":
        """Each part comes with the places of its columns."""
        whole = cls(np.zeros(width, np.int64), np.zeros(width * _needs_totals(settings), np.int64))
        for part, columns in parts:
            whole.add(part, columns)
        return whole

    def add(self, part: "Usage", columns: Array | slice) -> None:
        self.frequencies[columns] += part.frequencies
        if len(self.totals):
            self.totals[columns] += part.totals

    @property
    def length(self) -> int:
        return int(self.totals.sum())

    def __getitem__(self, columns: Array | slice) -> "Usage":
        return Usage(*(own[columns] if len(own) else own for own in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Census:
    """A block's columns, before any limit."""

    vocabulary: Vocabulary
    usage: Usage

    @classmethod
    def joined(cls, parts: Sequence["Census"], settings: Settings) -> tuple["Census", NewColumns]:
        """Also gives the place of each part's columns."""
        vocabulary, new_columns = _merged([part.vocabulary for part in parts], settings)
        usages = ((part.usage, new_columns(index)) for index, part in enumerate(parts))
        return cls(vocabulary, Usage.joined(usages, vocabulary.width, settings)), new_columns

    def narrowed(self) -> "Census":
        """In the smallest types, to be kept until it is joined with others."""

        def narrow(counts: Array) -> Array:
            return counts.astype(np.min_scalar_type(-1 - np.abs(counts).max(initial=0)))

        return Census(self.vocabulary, Usage(*map(narrow, vars(self.usage).values())))


def learns_vocabulary(settings: Settings) -> bool:
    return not (settings.hash or settings.vocabulary)


def as_tokens(vocabulary: Vocabulary) -> Ngrams:
    """With each whole name as one token: how a vocabulary merges if it is not a trie."""
    return Ngrams.of_levels(Ragged.of_strings(list(vocabulary.names())), [], 1, "")


def _needs_totals(settings: Settings) -> bool:
    return settings.min_count > 1 or bool(settings.max_features) or settings.weight == "bm25"


def _merged(parts: Sequence[Vocabulary], settings: Settings) -> tuple[Vocabulary, NewColumns]:
    if not learns_vocabulary(settings):
        return parts[0], lambda _: np.arange(parts[0].width, dtype=np.int32)
    tries = [part for part in parts if isinstance(part, Ngrams)]
    if len(tries) == len(parts):
        return merge(tries)
    names, new_columns = merge(list(map(as_tokens, parts)))
    return Listed(tuple(names.lexicon)), new_columns
