"""Texts as integers into a lexicon, so that rules run once for each distinct token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from textfeat.engine.compiled import Array, Ids, Offsets, kernel
from textfeat.engine.interning import intern
from textfeat.engine.lazy import lazy
from textfeat.engine.ragged import Ragged, offsets_of, string_offsets
from textfeat.engine.renumbering import ranks_of, renumber, renumbered

END = "\u2003"  # an em space: the default tokenizer leaves none in a token
_END = Ragged.of_strings([END])


@dataclass(frozen=True, eq=False)
class Tokens:
    spellings: Ragged  # the distinct tokens, as code points
    ids: Ragged  # a row for each text

    @classmethod
    def of_spans(cls, spans: Ragged, chosen: Ragged) -> "Tokens":
        """Texts whose tokens are the chosen rows of `spans`."""
        spellings, ids = intern(spans, chosen.values)
        return cls(spellings, Ragged(ids, chosen.offsets))

    @classmethod
    def of_lists(cls, texts: Sequence[Sequence[str]]) -> "Tokens":
        spans = Ragged.of_strings(list(chain.from_iterable(texts)))
        return cls.of_spans(spans, Ragged(_first(len(spans)), string_offsets(texts)))

    @classmethod
    def of_characters(cls, texts: Ragged) -> "Tokens":
        """Each character as a token, numbered in the order of their code points."""
        present = np.zeros(texts.values.max(initial=0) + 1, bool)
        present[texts.values] = True
        ids = renumbered(texts.values, ranks_of(present))
        return cls(Ragged.of_singles(np.flatnonzero(present)), Ragged(ids, texts.offsets))

    @classmethod
    def stack(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """All the parts' texts, over one lexicon."""
        if len(parts) == 1:
            return parts[0]
        spans = Ragged.stack([part.spellings for part in parts])
        sizes = string_offsets([part.spellings for part in parts])
        joint = cls.of_spans(spans, Ragged(_first(len(spans)), sizes))
        offsets = offsets_of(np.concatenate([part.ids.lengths for part in parts]))
        ids = np.empty(offsets[-1], np.int32)
        filled = 0
        for part, start in zip(parts, sizes, strict=False):
            renumber(part.ids.values, joint.ids.values[start:], ids[filled:])
            filled += len(part.ids.values)
        return cls(joint.spellings, Ragged(ids, offsets))

    def __len__(self) -> int:
        return len(self.ids)

    @lazy
    def lexicon(self) -> list[str]:
        return self.spellings.strings()

    def lists(self) -> list[list[str]]:
        flat = np.array(self.lexicon, object)[self.ids.values].tolist()
        return [flat[start:end] for start, end in pairwise(self.ids.offsets.tolist())]

    def take(self, rows: Array) -> "Tokens":
        return Tokens(self.spellings, self.ids.take(rows))

    def expand(self, replacements: "Tokens") -> "Tokens":
        """Replace token i, wherever it stands, by the tokens of the replacements' text i."""
        return Tokens(replacements.spellings, self.ids.expand(replacements.ids))

    def map(self, rule: Callable[[str], str | None]) -> "Tokens":
        """Replace each token by what the rule gives, or drop it where that is None."""
        results = list(map(rule, self.lexicon))
        new = Ragged.of_strings([result for result in results if result is not None])
        kept = np.array([result is not None for result in results], bool)
        return self.expand(Tokens.of_spans(new, Ragged(_first(len(new)), offsets_of(kept))))

    def only(self, kept: Array) -> "Tokens":
        """Without the tokens whose flag is false."""
        spellings = self.spellings.take(kept.nonzero()[0])
        return self.expand(Tokens(spellings, Ragged(_first(len(spellings)), offsets_of(kept))))

    def between_ends(self) -> "Tokens":
        """With END before and after each text that has tokens."""
        spans = Ragged.stack([self.spellings, _END])
        spellings, numbers = intern(spans, _first(len(spans)))
        lengths = self.ids.lengths
        offsets = offsets_of(lengths + 2 * (filled := lengths > 0))
        is_own = np.ones(offsets[-1], bool)
        is_own[offsets[:-1][filled]] = is_own[offsets[1:][filled] - 1] = False
        ids = np.full(len(is_own), numbers[-1])
        ids[is_own] = renumbered(self.ids.values, numbers)
        return Tokens(spellings, Ragged(ids, offsets))

    def sort_order(self) -> Array:
        """The lexicon's ids, by Python's order of their strings."""
        letters = Tokens.of_characters(self.spellings)
        bits = max(len(letters.spellings).bit_length(), 1)
        # The first few characters, as one integer, leave few ties for Python to settle.
        openings = _openings(letters.ids.values, letters.ids.offsets, bits)
        order = openings.argsort().astype(np.int32)
        differs = np.diff(openings[order], prepend=-1, append=-1) != 0
        tied = ~(differs[:-1] & differs[1:])
        strings = self.spellings.take(order[tied]).strings()
        order[tied] = order[tied][sorted(range(len(strings)), key=strings.__getitem__)]
        return order


def _first(count: int) -> Ids:
    return np.arange(count, dtype=np.int32)


@kernel
def _openings(codes: Ids, offsets: Offsets, bits: int) -> Offsets:
    keys = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(keys)):
        key = 0
        for at in range(offsets[row], offsets[row] + 63 // bits):
            key = key << bits | (codes[at] if at < offsets[row + 1] else 0)
        keys[row] = key
    return keys
