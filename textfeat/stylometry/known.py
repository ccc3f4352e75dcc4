"""The known texts of a verification: everyone's works, and one author's among the imposters'."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.compiled import Array, Flags
from textfeat.engine.counting import Counts, count
from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.evaluation.dataset import Dataset
from textfeat.evaluation.duplicates import duplicate_texts
from textfeat.evaluation.examples import numbered
from textfeat.evaluation.leaks import Relations
from textfeat.models.slices import Slices, even_sample
from textfeat.settings import TokenSettings
from textfeat.stylometry.lineup import ORDERS, Lineup
from textfeat.stylometry.register import SAME_KIND, Register

LONGEST_SLICE, SHORTEST_SLICE = 5600, 350  # characters: about 1,000 words, and 60
_AUTHOR_SLICES, _IMPOSTER_SLICES = 240, 960  # the second for all of them together
_FEWEST_SLICES = 4
_MIDDLE = 10_000  # characters: enough of a book to find its copies by
_MOST_IMPOSTERS = _IMPOSTER_SLICES // _FEWEST_SLICES


@dataclass(frozen=True, eq=False)
class _Sample:
    """Slices of one length, taken evenly from each writer."""

    tokens: Tokens
    works: Array  # for each slice
    as_author: Flags  # whether it serves when its writer is tested
    as_imposter: Flags  # and when another is

    @cached_property
    def counts(self) -> Counts:
        return count(self.tokens, ORDERS, " ")


@dataclass(frozen=True, eq=False)
class Shelf:
    """Everyone's works. They are cut and counted once, however many authors are tested."""

    names: list[str]
    tested: Sequence[str]
    works: list[str]  # each one's rows, joined
    writers: Array  # for each work
    named: bool  # whether the corpus names its works, or each row passes for one
    settings: TokenSettings
    _samples: dict[int, _Sample] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Dataset, tested: Sequence[str], settings: TokenSettings) -> "Shelf":
        """From labelled texts."""
        assert isinstance(rows.content, list)
        names, classes = numbered(rows.labels, [])
        middles = [text[max(len(text) - _MIDDLE, 0) // 2 :][:_MIDDLE] for text in rows.content]
        units = Relations.of(rows.groups, duplicate_texts(middles)).units
        named = any(rows.groups)
        if not named and np.median(list(map(text_length, rows.content))) < LONGEST_SLICE / 4:
            units = classes  # Sentences or messages say little alone, so they are read as one work.
        parts: dict[tuple[int, int], list[str]] = {}
        for text, *work in zip(rows.content, classes.tolist(), units.tolist(), strict=True):
            parts.setdefault((work[0], work[1]), []).append(text)
        works = ["\n".join(own) for own in parts.values()]
        return cls(names, tested, works, np.array(list(parts))[:, 0], named, settings)

    @cached_property
    def authors(self) -> dict[str, "Known"]:
        """Those of the tested who have enough text to verify against."""
        found = {}
        for name in filter(self.names.__contains__, self.tested):
            at = self.names.index(name)
            classes = np.where(self.writers == at, 0, self.writers + (self.writers < at))
            known = Known(self, [name, *self.names[:at], *self.names[at + 1 :]], classes)
            if known.has_enough:
                found[name] = known
        return found

    def tokens(self, texts: Sequence[str]) -> Tokens:
        return Tokenizer(texts, self.settings).words()

    def sample(self, length: int) -> _Sample:
        if length not in self._samples:
            slices, works, roles = [], [], []
            each = np.clip(
                _IMPOSTER_SLICES // max(len(self.names) - 1, 1), _FEWEST_SLICES, _AUTHOR_SLICES
            )
            for at, name in enumerate(self.names):
                own = np.flatnonzero(self.writers == at)
                cut = cut_passages([self.works[work] for work in own], length)
                serves = np.zeros((2, len(cut.texts)), bool)
                for role, most in enumerate(
                    [_AUTHOR_SLICES if name in self.tested else each, each]
                ):
                    serves[role, even_sample(0 * cut.sources, cut.sources, most)] = True
                kept = np.flatnonzero(serves.any(axis=0))
                slices += [cut.texts[row] for row in kept.tolist()]
                works.append(own[cut.sources[kept]])
                roles.append(serves[:, kept])
            self._samples[length] = _Sample(
                self.tokens(slices), np.concatenate(works), *np.hstack(roles)
            )
        return self._samples[length]


@dataclass(frozen=True, eq=False)
class Known:
    """The shelf with one writer as the author, and the others as imposters."""

    shelf: Shelf
    names: list[str]  # the author first
    classes: Array  # for each work

    @property
    def imposters(self) -> list[str]:
        return [self.names[at] for at in self._near]

    @property
    def too_unlike(self) -> list[str]:
        return [name for at, name in enumerate(self.names) if at and at not in self._near]

    @property
    def has_enough(self) -> bool:
        return len(cut_passages(self._own, slice_length(self.longest)).texts) >= _FEWEST_SLICES

    @cached_property
    def longest(self) -> int:
        """No slice can be longer than the author's typical work, nor than a share of them all."""
        lengths = np.array(list(map(text_length, self._own)))
        return min(int(np.median(lengths)), int(lengths.sum()) // (2 * _FEWEST_SLICES))

    def at(self, length: int) -> tuple[Lineup | None, Register]:
        """For slices of this length. Remote imposters serve only where there is no other."""
        sample, rows, classes = self._cut(length)
        register = self._register(length)
        if len(self.names) == 1:
            return None, register
        nearest = list(self._remoteness)[: min(len(self._near), _MOST_IMPOSTERS) or 1]
        kept = np.isin(classes, [0, *nearest])
        slices = Slices.of(
            np.unique(classes[kept], return_inverse=True)[1], sample.works[rows[kept]]
        )
        counts = Counts(sample.counts.ngrams, sample.counts.matrix[rows[kept]])
        return Lineup.fit(counts, slices, self.shelf.named), register

    @property
    def _own(self) -> list[str]:
        return [self.shelf.works[at] for at in np.flatnonzero(self.classes == 0)]

    @cached_property
    def _remoteness(self) -> dict[int, float]:
        """Each imposter's, the nearest first."""
        sample, rows, classes = self._cut(length := slice_length(self.longest))
        register = self._register(length)
        found = [
            (register.remoteness(sample.tokens.take(rows[classes == at])), at)
            for at in range(1, len(self.names))
        ]
        return {at: far for far, at in sorted(found)}

    @cached_property
    def _near(self) -> list[int]:
        return sorted(at for at, far in self._remoteness.items() if far <= SAME_KIND)

    def _register(self, length: int) -> Register:
        sample, rows, classes = self._cut(length)
        return Register.fit(sample.tokens.take(rows), classes, sample.works[rows])

    def _cut(self, length: int) -> tuple[_Sample, Array, Array]:
        """The sample, its rows that serve here with the author's first, and their classes."""
        sample = self.shelf.sample(length)
        classes = self.classes[sample.works]
        rows = np.flatnonzero(np.where(classes == 0, sample.as_author, sample.as_imposter))
        rows = rows[np.argsort(classes[rows], kind="stable")]
        return sample, rows, classes[rows]


def slice_length(length: int) -> int:
    """The nearest of a few lengths, so that texts can share their trials."""
    chosen = LONGEST_SLICE
    while chosen > max(1.4 * length, SHORTEST_SLICE):
        chosen //= 2
    return chosen
