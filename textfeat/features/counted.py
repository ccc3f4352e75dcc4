"""Texts as raw counts: everything that can be computed before any row is set aside for testing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.corpus.values import Values, table_of
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.merging import NewColumns
from textfeat.engine.ragged import Ragged
from textfeat.engine.sparse import csr, stack_rows
from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.features.style import measure_style
from textfeat.features.vocabulary import Vocabulary, count_in, preset
from textfeat.settings import Settings


@dataclass(frozen=True, eq=False)
class Counter:
    """What counts further texts in the same columns."""

    settings: Settings
    vocabularies: Mapping[str, Vocabulary]  # by unit: "word" or "char"

    @classmethod
    def of_presets(cls, settings: Settings) -> "Counter":
        """For settings that fix the columns."""
        return cls(settings, {u: own for u in settings.orders if (own := preset(settings, u))})

    def count(self, texts: Sequence[str]) -> "Counted":
        return count_texts(texts, self.settings, self.vocabularies)


@dataclass(frozen=True, eq=False)
class Counted:
    counter: Counter
    blocks: Mapping[str, csr_matrix]
    style: Floats  # no columns without `--style`
    table: Values = field(default_factory=Values)

    def __len__(self) -> int:
        return len(self.style)

    def __add__(self, other: "Counted") -> "Counted":
        """These rows, then the other's, which are in the same columns."""
        return stacked([self, other], self.counter)

    def take(self, rows: Array) -> "Counted":
        blocks = {unit: counts[rows] for unit, counts in self.blocks.items()}
        return replace(self, blocks=blocks, style=self.style[rows], table=self.table.take(rows))


def stacked(
    parts: Sequence[Counted], counter: Counter, new_columns: Mapping[str, NewColumns] | None = None
) -> Counted:
    """The parts' rows in the counter's columns, which are their own unless `new_columns` says."""
    blocks = {
        unit: stack_rows(
            [part.blocks[unit] for part in parts], own.width, (new_columns or {}).get(unit)
        )
        for unit, own in counter.vocabularies.items()
    }
    table = reduce(add, (part.table for part in parts))
    return Counted(counter, blocks, np.vstack([part.style for part in parts]), table)


def count_texts(
    texts: Sequence[str], settings: Settings, known: Mapping[str, Vocabulary] | None = None
) -> Counted:
    """Count in the known vocabularies, or learn them from these texts."""
    streams, style = _read(texts, settings)
    vocabularies, blocks = {}, {}
    for unit, (tokens, words) in streams.items():
        vocabulary = known[unit] if known else preset(settings, unit)
        vocabularies[unit], blocks[unit] = count_in(vocabulary, tokens, unit, settings)
        if words is not None:
            blocks[unit] = _summed(words, blocks[unit])
    return Counted(Counter(settings, vocabularies), blocks, style, table_of(texts))


def _summed(words: Ragged, counts: csr_matrix) -> csr_matrix:
    """For each text, the sum of its words' rows."""
    if 16 * counts.nnz < counts.shape[1]:  # SciPy's product passes over all columns, used or not.
        used = np.unique(counts.indices)
        narrow = csr(counts.data, used.searchsorted(counts.indices), counts.indptr, len(used))
        sums = _summed(words, narrow)
        return csr(sums.data, used[sums.indices], sums.indptr, counts.shape[1])
    sums = csr(np.ones_like(words.values), words.values, words.offsets, counts.shape[0]) @ counts
    sums.sort_indices()
    return sums


def _read(
    texts: Sequence[str], settings: Settings
) -> tuple[dict[str, tuple[Tokens, Ragged | None]], Floats]:
    """Each block's tokens, and the style measures. The tokenizer's memory is free afterwards.

    Characters within words come as those of each distinct word, beside the texts' words.
    """
    tokenizer = Tokenizer(texts, settings.tokens, gaps=bool(settings.char_ngram or settings.style))
    streams = {}
    for unit, orders in settings.orders.items():
        words = None
        if unit == "word":
            tokens = tokenizer.words()
        elif settings.char_within_words:
            words, tokens = tokenizer.padded_words(orders[0])
        else:
            tokens = tokenizer.characters(keep_case=settings.char_keep_case)
        streams[unit] = tokens.between_ends() if settings.mark_ends else tokens, words
    return streams, measure_style(texts, tokenizer, settings.style)
