"""A vocabulary of n-grams: a trie over a lexicon. Names are spelled only when asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from textfeat.engine.compiled import Array, Ids
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.engine.renumbering import ranks_of, renumbered
from textfeat.engine.threads import batches
from textfeat.engine.trie import Trie, columns_in_order, find

_SPELLED_AT_ONCE = 2**17


@dataclass(frozen=True, eq=False)
class Ngrams(Trie):
    spellings: Ragged  # of the tokens, each of which is a root
    lowest: int  # no lower order has columns
    joiner: str

    @classmethod
    def of_levels(
        cls, spellings: Ragged, levels: Sequence[Ragged], lowest: int, joiner: str
    ) -> "Ngrams":
        """Give the n-grams from order `lowest` up their columns, in the order of their names."""
        columns = columns_in_order(levels, len(spellings), lowest)
        return cls(tuple(levels), columns, spellings, lowest, joiner)

    @cached_property
    def lexicon(self) -> list[str]:
        return self.spellings.strings()

    @cached_property
    def token_ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.lexicon)}

    @cached_property
    def links(self) -> tuple[Ids, Ids]:
        """For each column, that of its n-gram less the last token, and less the first."""
        none = np.full(len(self.spellings), -1, np.int32)
        prefixes, suffixes, shorter = [none], [none], none
        for order, level in enumerate(self.levels):
            rows = level.rows
            shorter = (
                find(self.levels[order - 1], shorter[rows], level.values) if order else level.values
            )
            prefixes.append(self.columns[order][rows])
            suffixes.append(renumbered(shorter, self.columns[order]))
        return self.by_column(prefixes), self.by_column(suffixes)

    def names(self) -> Array:
        runs = self.spelled_in_runs(self.spellings, after(self.joiner, self.spellings))
        return np.fromiter(chain.from_iterable(map(Ragged.strings, runs)), object, self.width)

    def spelled(self, first: Ragged, later: Ragged) -> Ragged:
        """Each column's name, from each token's form at the start of a name, and further on."""
        return Ragged.stack(list(self.spelled_in_runs(first, later)))

    def spelled_in_runs(self, first: Ragged, later: Ragged) -> Iterator[Ragged]:
        """The same for one run of columns after another, in little memory."""
        forms = Ragged.stack([first, later])
        for roots in batches(self.root_offsets(), _SPELLED_AT_ONCE):
            yield self.branch(roots).paths(roots.start, len(first)).expand(forms)

    def take(self, kept: Array) -> "Ngrams":
        """Only the columns flagged, in their order, and no more of the trie than they need."""
        new_columns = ranks_of(kept)
        columns = [renumbered(old, new_columns) for old in self.columns]
        needed = [of_order >= 0 for of_order in columns]
        for order in range(len(self.levels), 0, -1):
            needed[order - 1][self.levels[order - 1].rows[needed[order]]] = True
        for level, of_order in zip(self.levels, needed[1:], strict=True):
            needed[0][level.values[of_order]] = True
        token_ids = ranks_of(needed[0])
        levels = [
            Ragged(
                token_ids[level.values[children]],
                offsets_of(level.sums_of(children)[parents]),
            )
            for level, parents, children in zip(self.levels, needed, needed[1:], strict=False)
        ]
        return Ngrams(
            tuple(levels),
            tuple(of_order[flags] for of_order, flags in zip(columns, needed, strict=True)),
            self.spellings.take(np.flatnonzero(needed[0])),
            self.lowest,
            self.joiner,
        )


def after(opening: str, strings: Ragged) -> Ragged:
    """Each string with this opening before it."""
    rows = np.zeros((len(strings), 2), np.int32)
    rows[:, 1] = np.arange(1, len(strings) + 1)
    table = Ragged.stack([Ragged.of_strings([opening]), strings])
    return Ragged(rows.ravel(), np.arange(0, rows.size + 1, 2)).expand(table)
