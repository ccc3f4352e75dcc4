"""Merging a block's vocabulary on disk, one range of first tokens at a time.

Tasks alternate between shards and ranges, and each deals its results out to the other kind. No
task sees more than one shard or one range, but for a few bytes a token of the joint lexicon.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Ids, Offsets
from textfeat.engine.merging import joint_lexicon, merge_branches, with_tokens
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged, offsets_of
from textfeat.engine.renumbering import ranks_of, renumbered, shifted
from textfeat.engine.sparse import csr, parts_of, take_columns
from textfeat.engine.trie import check_width
from textfeat.features.census import Census, Usage, as_tokens
from textfeat.features.limits import Cutoff, Sifted, cutoffs, sift
from textfeat.features.space import name_prefix
from textfeat.features.vocabulary import JOINERS
from textfeat.features.weighting import Weighting
from textfeat.settings import Settings
from textfeat.sharded.ranges import Sample, Spelling, range_starts, within_ranges
from textfeat.sharded.scratch import Scratch
from textfeat.sharded.workers import Workers
from textfeat.store.chunks import Spilled
from textfeat.store.names import vocabulary_items


@dataclass(frozen=True)
class KeptRange:
    width: int
    length: int  # the sum of its counts
    names: list[Spilled]
    idf: Spilled


@dataclass(frozen=True, eq=False)
class Merged:
    """A block whose columns are settled."""

    scratch: Scratch
    settings: Settings
    texts: int
    token_starts: Offsets  # of each range, like the next
    column_starts: Offsets
    length: int

    @property
    def width(self) -> int:
        return int(self.column_starts[-1])

    def weighting(self, frequencies: Array) -> Weighting:
        return Weighting.of(frequencies, self.texts, self.length, self.settings)

    def placed(self, shard: int, counts: csr_matrix) -> tuple[csr_matrix, csr_matrix]:
        """The shard's counts in the joint columns, and their weights."""
        dealt = self.scratch.about("columns").collect(len(self.column_starts) - 1, shard)
        starts = zip(dealt, self.column_starts, strict=False)
        columns = np.concatenate([shifted(own, start) for (own, _), start in starts])
        frequencies, kept = np.concatenate([own for _, own in dealt]), columns >= 0
        if not kept.all():
            columns, frequencies = columns[kept], frequencies[kept]
            counts = take_columns(counts, ranks_of(kept), len(columns))
        weights = self.weighting(frequencies).apply(counts).data
        data, indices, offsets = parts_of(counts)
        indices = renumbered(indices, columns)
        return csr(data, indices, offsets, self.width), csr(weights, indices, offsets, self.width)


@dataclass(frozen=True)
class Merge:
    scratch: Scratch  # of this block, with each shard's census
    settings: Settings
    unit: str
    shards: int
    texts: int
    by_name: bool  # Some shard's names do not sort as a trie does, so each name is one token.

    def run(self, workers: Workers, samples: Sequence[Sample]) -> tuple[Merged, list[KeptRange]]:
        budget = workers.budget
        size = budget.range_size // (6 if self.by_name else 1)
        starts = range_starts(samples, size, 4 * budget.threads if budget.threads > 1 else 1)
        shards, ranges, stage = range(self.shards), range(len(starts) + 1), "Merging"

        workers.map(partial(self._deal_lexicon, starts), shards, f"{stage}, 1 of 5")
        sizes = workers.map(self._join_lexicons, ranges, f"{stage}, 2 of 5")
        tokens = offsets_of(np.array(sizes))
        check_width(tokens[-1])
        workers.map(partial(self._deal_branches, tokens), shards, f"{stage}, 3 of 5")
        self._clear("census", "spellings", "tokens")
        sifted = workers.map(partial(self._join_branches, tokens), ranges, f"{stage}, 4 of 5")
        self._clear("branches")
        limits = list(enumerate(cutoffs(sifted, self.texts, self.settings, self.unit)))
        kept = workers.map(partial(self._keep, tokens), limits, f"{stage}, 5 of 5")
        self._clear("joined")
        columns = offsets_of(np.array([own.width for own in kept]))
        check_width(columns[-1])
        length = sum(own.length for own in kept)
        return Merged(self.scratch, self.settings, self.texts, tokens, columns, length), kept

    def _deal_lexicon(self, starts: Sequence[Spelling], shard: int) -> None:
        spellings = self._census(shard)[0].spellings
        parts = (spellings[own] for own in within_ranges(spellings, starts))
        self.scratch.about("spellings").deal(shard, parts)

    def _join_lexicons(self, number: int) -> int:
        lexicons = self.scratch.about("spellings").collect(self.shards, number)
        spellings, places = joint_lexicon(lexicons)
        self.scratch.about("lexicon").put(number, spellings)
        self.scratch.about("tokens").deal(number, places)
        return len(spellings)

    def _deal_branches(self, token_starts: Offsets, shard: int) -> None:
        places = self.scratch.about("tokens").collect(len(token_starts) - 1, shard)
        roots = list(map(shifted, places, token_starts))
        ngrams, usage = self._census(shard)
        trie = with_tokens(ngrams, np.concatenate(roots))
        branches = [trie.branch(own) for own in _runs([len(own) for own in roots])]
        usages = [usage[own] for own in _runs([branch.width for branch in branches])]
        self.scratch.about("branches").deal(shard, zip(roots, branches, usages, strict=True))

    def _join_branches(self, token_starts: Offsets, number: int) -> Sifted:
        dealt = self.scratch.about("branches").collect(self.shards, number)
        roots, branches, usages = map(list, zip(*dealt, strict=True))
        del dealt
        # The range gets a lexicon of its own, in which a token is spelled as its joint number.
        used = np.zeros(token_starts[-1], bool)
        for tokens in (*roots, *(level.values for own in branches for level in own.levels)):
            used[tokens] = True
        ranks = ranks_of(used)
        branches = [with_tokens(branch, ranks) for branch in branches]
        ngrams, new_columns = merge_branches(
            branches,
            [ranks[own] for own in roots],
            Ragged.of_singles(np.flatnonzero(used)),
            1 if self.by_name else self.settings.orders[self.unit][0],
            JOINERS[self.unit],
        )
        places = list(map(new_columns, range(self.shards)))
        usage = Usage.joined(zip(usages, places, strict=True), ngrams.width, self.settings)
        merits, sifted = sift(usage, self.texts, self.settings)
        self.scratch.about("joined").put(number, (ngrams, usage, merits, places))
        return sifted

    def _keep(self, token_starts: Offsets, limit: tuple[int, Cutoff]) -> KeptRange:
        number, cutoff = limit
        ngrams, usage, merits, places = self.scratch.about("joined").get(number)
        kept = cutoff.kept(merits)
        columns = ranks_of(kept)
        answers = ((renumbered(own, columns), usage.frequencies[own]) for own in places)
        self.scratch.about("columns").deal(number, answers)
        ngrams, usage = ngrams.take(kept), usage[kept]
        self.scratch.about("kept").deal(number, [ngrams.spellings.values, ngrams])
        spelled = replace(ngrams, spellings=self._spellings(ngrams.spellings.values, token_starts))
        names = vocabulary_items(spelled, name_prefix(self.settings, self.unit))
        idf = Weighting.of(usage.frequencies, self.texts, 0, self.settings).idf
        keep = self.scratch.keep
        return KeptRange(ngrams.width, usage.length, list(map(keep, names)), keep(idf))

    def _census(self, shard: int) -> tuple[Ngrams, Usage]:
        census: Census = self.scratch.about("census").get(shard)
        own = census.vocabulary
        return own if isinstance(own, Ngrams) and not self.by_name else as_tokens(own), census.usage

    def _spellings(self, tokens: Ids, token_starts: Offsets) -> Ragged:
        """Of these sorted tokens of the joint lexicon."""
        parts: list[Ragged] = []
        for number, (first, last) in enumerate(pairwise(np.searchsorted(tokens, token_starts))):
            if last > first or not parts:
                lexicon: Ragged = self.scratch.about("lexicon").get(number)
                parts.append(lexicon.take(tokens[first:last] - token_starts[number]))
        return Ragged.stack(parts)

    def _clear(self, *topics: str) -> None:
        for topic in topics:
            self.scratch.about(topic).clear()


def _runs(lengths: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(offsets_of(np.array(lengths)).tolist())]
