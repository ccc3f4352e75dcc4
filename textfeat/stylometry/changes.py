"""Where the style of a text changes, by binary segmentation with a permutation test."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textfeat.corpus import Corpus
from textfeat.corpus.passages import text_length
from textfeat.engine.compiled import Array, Floats
from textfeat.engine.tokenizer import Tokenizer
from textfeat.errors import InputError
from textfeat.stylometry.habits import Habits
from textfeat.stylometry.options import token_settings
from textfeat.stylometry.windows import Cut, Span, as_corpus

LEVEL = 0.05  # the highest p-value of a change that is more than chance
PERMUTATIONS = 999

_WINDOWS, _LENGTHS = 150, (350, 10**9)
_WORDS = 300
_MOST_CHANGES = 5
_MARGIN = 2  # windows on each side of a change
_FEWEST_BLOCKS, _MOST_BLOCKS = 8, 30
# Nearly every work changes by more than chance, as its scenes do, and the longer it is the more
# that shows. About one in six scores 1 + _DRIFT * length / (length + _HALF_LENGTH) or more, in
# all three languages; few reach _STRONG times as far above 1.
_DRIFT, _HALF_LENGTH, _STRONG = 2.5, 40_000, 1.6
_MEANINGS = {
    "usual": "Works by one author often change as much. That does not prove a single hand: "
    "a short text, a short insertion, or two hands that take turns can escape the test.",
    "moderate": "About one in six works by one author changes as much, so this alone is no sign "
    "of a second hand.",
    "strong": "A single work seldom changes as much. A second hand would explain it, and so would "
    "another work or genre by the same author.",
}
HEADLINES = {
    "usual": "No unusual change of style was found",
    "moderate": "The style changes moderately",
    "strong": "The style changes strongly",
}


@dataclass(frozen=True)
class Scored(Span):
    score: float | None  # of a change at its start, in the whole text; None near the ends


@dataclass(frozen=True)
class Change:
    position: int  # of the first character in the new style
    id: str  # of the row that holds it
    offset: int  # within that row
    previous_id: str  # of the row that holds the character before
    score: float  # about 1 where nothing changes
    p_value: float
    significant: bool  # whether it is strong
    size: str  # usual, moderate or strong, as against the changes within single works
    more: list[str]  # the words that rise most
    less: list[str]  # and fall most


@dataclass(frozen=True)
class Changes:
    length: int  # characters, like the window
    window: int
    windows: list[Scored]
    threshold: float  # the score from which a change in the whole text is strong
    changes: list[Change]  # the strongest first; further ones only if they are more than chance

    @property
    def meaning(self) -> str:
        """What a reader may conclude from the strongest change."""
        return _MEANINGS[self.changes[0].size]


@dataclass(frozen=True, eq=False)
class _Split:
    part: slice
    scores: Floats  # for a cut before each window that has a margin on both sides
    by_chance: Floats  # each permutation's highest

    @property
    def at(self) -> int:
        return int(self.part.start + _MARGIN + self.scores.argmax())

    @property
    def p_value(self) -> float:
        as_high = np.count_nonzero(self.by_chance >= self.scores.max() - 1e-9)
        return (1 + int(as_high)) / (1 + len(self.by_chance))


def style_changes(
    text: Corpus | str, *, window: int | None = None, seed: int = 0, **options: Any
) -> Changes:
    """A corpus's rows are one text, in order. `options` are token options, such as `lemma=True`."""
    corpus = as_corpus(text)
    settings = token_settings(corpus.texts, options, marks=False)
    cut = Cut.of(corpus, window, _WINDOWS, _LENGTHS)
    if len(cut.spans) < _FEWEST_BLOCKS:
        raise InputError(
            f"{corpus.name} fills {len(cut.spans)} windows of {cut.window:,} characters, and the "
            f"test needs {_FEWEST_BLOCKS}. Give a longer text, or a smaller --window."
        )
    habits, vectors = Habits.fit(Tokenizer(cut.texts, settings).words(), 1, _WORDS)
    random = np.random.default_rng(seed)

    def split(part: slice) -> _Split:
        return _Split(part, *_tested(vectors[part], cut.rows[part], random))

    whole = split(slice(0, len(vectors)))
    found: list[_Split] = []
    waiting = [whole]
    while waiting and len(found) < _MOST_CHANGES:
        found.append(best := max(waiting, key=lambda each: each.scores.max()))
        waiting.remove(best)
        sides = slice(best.part.start, best.at), slice(best.at, best.part.stop)
        if best.p_value <= LEVEL:
            splits = (split(side) for side in sides if side.stop - side.start >= _FEWEST_BLOCKS)
            waiting += [each for each in splits if each.p_value <= LEVEL]
    found.sort(key=lambda each: -each.scores.max())
    length = sum(map(text_length, cut.texts))
    drift = _DRIFT * length / (length + _HALF_LENGTH)
    scores = dict(enumerate(whole.scores.tolist(), _MARGIN))
    return Changes(
        cut.spans[-1].end,
        cut.window,
        [Scored(**vars(span), score=scores.get(at)) for at, span in enumerate(cut.spans)],
        max(1 + _STRONG * drift, float(np.quantile(whole.by_chance, 1 - LEVEL, method="higher"))),
        [_change(each, cut, vectors, habits.ngrams.names(), drift) for each in found],
    )


def _change(split: _Split, cut: Cut, vectors: Floats, words: Array, drift: float) -> Change:
    before, after = vectors[split.part.start : split.at], vectors[split.at : split.part.stop]
    shifts, span = after.mean(axis=0) - before.mean(axis=0), cut.spans[split.at]
    more, less = (
        [words[at] for at in np.argsort(-own, kind="stable")[:6] if own[at] > 1e-6]
        for own in (shifts, -shifts)
    )
    place = span.start, span.id, span.offset, cut.spans[split.at - 1].last_id
    score, p_value = float(split.scores.max()), split.p_value
    is_usual = p_value > LEVEL or score < 1 + drift
    size = "usual" if is_usual else "moderate" if score < 1 + _STRONG * drift else "strong"
    return Change(*place, score, p_value, size == "strong", size, more, less)


def _tested(vectors: Floats, rows: Array, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The score of each cut, and the highest score in each permutation of the blocks.

    A score is the squared distance between the means of the two sides, over what chance gives.
    """
    count, blocks = len(vectors), _blocks(rows)
    centred = vectors - vectors.mean(axis=0)
    before = np.arange(_MARGIN, count - _MARGIN + 1)
    by_chance = before * (count - before) / (count * (count - 1)) * max((centred**2).sum(), 1e-9)
    # Each window's products with the earlier windows of its block, and with each whole block.
    products = centred @ centred.T
    within = (
        2 * np.tril(products * (blocks[:, None] == blocks), -1).sum(axis=1) + products.diagonal()
    )
    with_blocks = products @ np.eye(blocks.max() + 1)[blocks]

    def scores(places: Array) -> Floats:
        """With block i moved to place `places[i]`."""
        gains = within + 2 * (with_blocks * (places < places[blocks, None])).sum(axis=1)
        squares = np.cumsum(gains[np.argsort(places[blocks], kind="stable")])
        return np.asarray(squares[before - 1].clip(0) / by_chance)

    order = np.arange(blocks.max() + 1)
    highest = [scores(random.permutation(order)).max() for _ in range(PERMUTATIONS)]
    return scores(order), np.array(highest)


def _blocks(rows: Array) -> Array:
    """Neighbours share a scene or a subject, so they are permuted together.

    Blocks are whole rows where there are enough of those, and otherwise even runs of windows.
    """
    units = np.unique(rows, return_inverse=True)[1]
    if units.max() + 1 < _FEWEST_BLOCKS:
        units = np.arange(len(rows))
    count = min(int(units.max()) + 1, _MOST_BLOCKS)
    return np.asarray(units * count // (units.max() + 1))
