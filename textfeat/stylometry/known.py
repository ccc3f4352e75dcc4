"""The known texts of a verification: the author's works and the imposters'."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from textfeat.corpus.labels import fold_name
from textfeat.corpus.passages import cut_passages, text_length
from textfeat.engine.compiled import Array
from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.errors import InputError, UsageError, unknown_name
from textfeat.evaluation.dataset import Dataset
from textfeat.evaluation.duplicates import duplicate_texts
from textfeat.evaluation.examples import numbered
from textfeat.evaluation.leaks import Relations
from textfeat.models.slices import Slices, even_sample
from textfeat.settings import TokenSettings
from textfeat.stylometry.lineup import Lineup
from textfeat.stylometry.options import has_letters, token_settings
from textfeat.stylometry.register import SAME_KIND, Register

LONGEST_SLICE, SHORTEST_SLICE = 5600, 350  # characters: about 1,000 words, and 60
_AUTHOR_SLICES, _IMPOSTER_SLICES = 240, 960  # the second for all of them together
_FEWEST_SLICES = 4
_MIDDLE = 10_000  # characters: enough of a book to find its copies by
_MOST_IMPOSTERS = _IMPOSTER_SLICES // _FEWEST_SLICES


@dataclass(frozen=True, eq=False)
class Known:
    names: list[str]  # the author first
    works: list[str]  # each one's rows, joined
    classes: Array  # for each work
    named: bool  # whether the corpus names its works, or each row passes for one
    settings: TokenSettings
    rows: Mapping[str, str]  # each row's author, by its text
    _cuts: dict[int, tuple[Tokens, Array]] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Dataset, author: str | None, options: Mapping[str, Any]) -> "Known":
        """From labelled texts."""
        assert isinstance(rows.content, list)
        if not any(map(has_letters, rows.content)):
            raise InputError(f"{rows.name} has no words in its labelled rows.")
        settings = token_settings(rows.content, options, marks=True)
        names, classes = numbered(rows.labels, [_author(author, rows)])
        middles = [text[max(len(text) - _MIDDLE, 0) // 2 :][:_MIDDLE] for text in rows.content]
        units = Relations.of(rows.groups, duplicate_texts(middles)).units
        named = any(rows.groups)
        if not named and np.median(list(map(text_length, rows.content))) < LONGEST_SLICE / 4:
            units = classes  # Sentences or messages say little alone, so they are read as one work.
        parts: dict[tuple[int, int], list[str]] = {}
        for text, *work in zip(rows.content, classes.tolist(), units.tolist(), strict=True):
            parts.setdefault((work[0], work[1]), []).append(text)
        works = ["\n".join(own) for own in parts.values()]
        by_text = dict(zip(rows.content, rows.labels, strict=True))
        return cls(names, works, np.array(list(parts))[:, 0], named, settings, by_text)

    @property
    def imposters(self) -> list[str]:
        return [self.names[at] for at in self._near]

    @property
    def too_unlike(self) -> list[str]:
        return [name for at, name in enumerate(self.names) if at and at not in self._near]

    @cached_property
    def longest(self) -> int:
        """No slice can be longer than the author's typical work, nor than a share of them all."""
        lengths = np.array(
            [text_length(self.works[at]) for at in np.flatnonzero(self.classes == 0)]
        )
        return min(int(np.median(lengths)), int(lengths.sum()) // (2 * _FEWEST_SLICES))

    def tokens(self, texts: Sequence[str]) -> Tokens:
        return Tokenizer(texts, self.settings).words()

    def sources_of(self, texts: Sequence[str]) -> list[str]:
        """For each text, whose known texts it is among, or ""."""
        return [self.rows.get(text, "") for text in texts]

    def at(self, length: int) -> tuple[Lineup | None, Register]:
        """For slices of this length. Remote imposters serve only where there is no other."""
        tokens, works = self._cut(length)
        classes = self.classes[works]
        register = self._register(length)
        if len(self.names) == 1:
            return None, register
        nearest = list(self._remoteness)[: min(len(self._near), _MOST_IMPOSTERS) or 1]
        kept = np.flatnonzero(np.isin(classes, [0, *nearest]))
        slices = Slices.of(np.unique(classes[kept], return_inverse=True)[1], works[kept])
        return Lineup.fit(tokens.take(kept), slices, self.named), register

    @cached_property
    def _remoteness(self) -> dict[int, float]:
        """Each imposter's, the nearest first."""
        tokens, works = self._cut(length := slice_length(self.longest))
        register, classes = self._register(length), self.classes[works]
        found = [
            (register.remoteness(tokens.take(np.flatnonzero(classes == at))), at)
            for at in range(1, len(self.names))
        ]
        return {at: far for far, at in sorted(found)}

    @cached_property
    def _near(self) -> list[int]:
        return sorted(at for at, far in self._remoteness.items() if far <= SAME_KIND)

    def _register(self, length: int) -> Register:
        tokens, works = self._cut(length)
        return Register.fit(tokens, self.classes[works], works)

    def _cut(self, length: int) -> tuple[Tokens, Array]:
        """An even sample of slices, and the work that each is from."""
        if length not in self._cuts:
            slices, works = [], []
            each = np.clip(
                _IMPOSTER_SLICES // max(len(self.names) - 1, 1), _FEWEST_SLICES, _AUTHOR_SLICES
            )
            for at, name in enumerate(self.names):
                own = np.flatnonzero(self.classes == at)
                cut = cut_passages([self.works[work] for work in own], length)
                if not at and len(cut.texts) < _FEWEST_SLICES:
                    raise InputError(
                        f"There is too little text by {name} to verify against. "
                        "Add known texts: some thousands of words, from two works or more."
                    )
                kept = even_sample(0 * cut.sources, cut.sources, each if at else _AUTHOR_SLICES)
                slices += [cut.texts[row] for row in kept]
                works.append(own[cut.sources[kept]])
            self._cuts[length] = self.tokens(slices), np.concatenate(works)
        return self._cuts[length]


def slice_length(length: int) -> int:
    """The nearest of a few lengths, so that texts can share their trials."""
    chosen = LONGEST_SLICE
    while chosen > max(1.4 * length, SHORTEST_SLICE):
        chosen //= 2
    return chosen


def _author(written: str | None, rows: Dataset) -> str:
    names = {fold_name(name): name for name in sorted(set(rows.labels))}
    if written is None and len(names) > 1:
        raise UsageError(
            f"{rows.name} has {len(names):,} authors. "
            f"Name the one to test, as in --author {rows.labels[0]!r}."
        )
    if (key := fold_name(rows.labels[0] if written is None else written)) not in names:
        raise unknown_name("--author", written, names.values())
    return names[key]
