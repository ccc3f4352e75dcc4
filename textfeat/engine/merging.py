"""Joining the vocabularies of shards exactly, whether memory, files or workers hold them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from textfeat.engine.compiled import Ids
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.ragged import Ragged, string_offsets
from textfeat.engine.renumbering import renumbered
from textfeat.engine.tokens import Tokens
from textfeat.engine.trie import Trie, number, stable_order

MOST_AT_ONCE = 2**31 - 1  # n-grams of all shards together, since a sort numbers them in 32 bits

NewColumns = Callable[[int], Ids]  # for a shard, where each of its columns is in the whole


def merge(shards: Sequence[Ngrams]) -> tuple[Ngrams, NewColumns]:
    """The n-grams of all the shards."""
    first = shards[0]
    if len(shards) == 1:
        return first, lambda _: np.arange(first.width, dtype=np.int32)
    if shards[2:] and sum(len(own) for shard in shards for own in shard.columns) > MOST_AT_ONCE:
        return _in_halves(shards)
    if all(shard.spellings is first.spellings for shard in shards):
        spellings = first.spellings
        roots = [np.arange(len(spellings), dtype=np.int32)] * len(shards)
        return merge_branches(shards, roots, spellings, first.lowest, first.joiner)
    spellings, roots = joint_lexicon([shard.spellings for shard in shards])
    branches = list(map(with_tokens, shards, roots))
    return merge_branches(branches, roots, spellings, first.lowest, first.joiner)


def merge_branches(
    branches: Sequence[Trie], roots: Sequence[Ids], spellings: Ragged, lowest: int, joiner: str
) -> tuple[Ngrams, NewColumns]:
    """The same for tries whose tokens are of one lexicon. `roots` are the tokens of their roots."""
    levels: list[Ragged] = []
    # For each order and branch, what each of the branch's n-grams is numbered in the whole.
    numbers = [roots]
    for parts in zip(*(branch.levels for branch in branches), strict=True):
        prefix_count = len(levels[-1].values) if levels else len(spellings)
        level, joint = _merge_level(parts, numbers[-1], prefix_count, len(spellings))
        levels.append(level)
        numbers.append(joint)
    ngrams = Ngrams.of_levels(spellings, levels, lowest, joiner)
    placers = [Trie((), branch.columns) for branch in branches]  # which lets their levels go

    def new_columns(index: int) -> Ids:
        by_order = zip(numbers, ngrams.columns, strict=True)
        return placers[index].by_column([renumbered(own[index], c) for own, c in by_order])

    return ngrams, new_columns


def sorted_lexicon(tokens: Tokens) -> tuple[Ragged, Ids]:
    """The spellings in order, and each token's place among them."""
    order = tokens.sort_order()
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return tokens.spellings.take(order), ranks


def joint_lexicon(lexicons: Sequence[Ragged]) -> tuple[Ragged, list[Ids]]:
    """All their tokens in order, and the place among them of each lexicon's own."""
    spans, sizes = Ragged.stack(lexicons), string_offsets(lexicons)
    tokens = Tokens.of_spans(spans, Ragged(np.arange(len(spans), dtype=np.int32), sizes))
    spellings, ranks = sorted_lexicon(tokens)
    return spellings, np.split(renumbered(tokens.ids.values, ranks), sizes[1:-1])


def with_tokens(trie: Trie, new_tokens: Ids) -> Trie:
    """With the tokens below the roots numbered anew, in the same order."""
    levels = (replace(level, values=renumbered(level.values, new_tokens)) for level in trie.levels)
    return Trie(tuple(levels), trie.columns)


def _merge_level(
    parts: Sequence[Ragged], prefix_numbers: Sequence[Ids], prefix_count: int, token_count: int
) -> tuple[Ragged, list[Ids]]:
    tokens = np.concatenate([part.values for part in parts])
    pairs = zip(prefix_numbers, parts, strict=True)
    prefixes = np.concatenate([np.repeat(own, part.lengths) for own, part in pairs])
    level, joint = number(prefixes, tokens, stable_order(tokens, token_count)[0], prefix_count)
    return level, np.split(joint, string_offsets([part.values for part in parts])[1:-1])


def _in_halves(shards: Sequence[Ngrams]) -> tuple[Ngrams, NewColumns]:
    middle = len(shards) // 2
    halves = merge(shards[:middle]), merge(shards[middle:])
    ngrams, new_columns = merge([own for own, _ in halves])
    places = new_columns(0), new_columns(1)

    def through_half(index: int) -> Ids:
        half = int(index >= middle)
        return renumbered(halves[half][1](index - half * middle), places[half])

    return ngrams, through_half
