"""How often each column occurs: all that limits and weights need to know of the texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Flags, Ids, Offsets
from textfeat.engine.merging import NewColumns, merge
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged
from textfeat.engine.sparse import column_totals, document_frequencies
from textfeat.features.vocabulary import Listed, Vocabulary
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class Usage:
    frequencies: Offsets  # the number of texts that each column occurs in
    totals: Offsets  # its count in them all; empty where the settings have no use for that

    @classmethod
    def of(
        cls, counts: csr_matrix, settings: Settings, frequencies: Offsets | None = None
    ) -> "Usage":
        wanted = settings.min_count > 1 or settings.max_features or settings.weight == "bm25"
        totals = column_totals(counts) if wanted else np.zeros(0, np.int64)
        return cls(document_frequencies(counts) if frequencies is None else frequencies, totals)

    @classmethod
    def joined(cls, parts: Sequence["Usage"], new_columns: NewColumns, width: int) -> "Usage":
        has_totals = any(len(part.totals) for part in parts)
        whole = cls(np.zeros(width, np.int64), np.zeros(width * has_totals, np.int64))
        for index, part in enumerate(parts):
            whole.add(part, new_columns(index))
        return whole

    @property
    def length(self) -> int:
        return int(self.totals.sum())

    def add(self, part: "Usage", columns: Ids) -> None:
        np.add.at(self.frequencies, columns, part.frequencies)
        np.add.at(self.totals, columns[: len(part.totals)], part.totals)

    def __getitem__(self, columns: Flags | Ids | slice) -> "Usage":
        return Usage(*(own[columns] if len(own) else own for own in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Census:
    """A block's columns, before any limit."""

    vocabulary: Vocabulary
    usage: Usage

    @classmethod
    def joined(cls, parts: Sequence["Census"], learned: bool) -> tuple["Census", NewColumns]:
        """Also gives the place of each part's columns. Unless `learned`, all have the same."""
        vocabulary, new_columns = _merged([part.vocabulary for part in parts], learned)
        usage = Usage.joined([part.usage for part in parts], new_columns, vocabulary.width)
        return cls(vocabulary, usage), new_columns


def learns_vocabulary(settings: Settings) -> bool:
    return not (settings.hash or settings.vocabulary)


def as_tokens(vocabulary: Vocabulary) -> Ngrams:
    """With each whole name as one token: how a vocabulary merges if it is not a trie."""
    return Ngrams.of_levels(Ragged.of_strings(list(vocabulary.names())), [], 1, "")


def _merged(parts: Sequence[Vocabulary], learned: bool) -> tuple[Vocabulary, NewColumns]:
    if not learned:
        return parts[0], lambda _: np.arange(parts[0].width, dtype=np.int32)
    tries = [part for part in parts if isinstance(part, Ngrams)]
    if len(tries) == len(parts):
        return merge(tries)
    names, new_columns = merge(list(map(as_tokens, parts)))
    return Listed(tuple(names.lexicon)), new_columns
