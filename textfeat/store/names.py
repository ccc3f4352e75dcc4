"""Feature names as runs of JSON items. There may be more than fit in memory as strings."""

from collections.abc import Iterator

import numpy as np

from textfeat.engine.compiled import Array
from textfeat.engine.ngrams import Ngrams, after
from textfeat.engine.ragged import Ragged
from textfeat.engine.tokens import Tokens
from textfeat.features.space import FeatureSpace, measure_names, name_prefix
from textfeat.features.vocabulary import HASH_NAME, Hashed, Vocabulary
from textfeat.store.chunks import json_bytes, json_items

_HASHED_AT_ONCE = 2**16


def name_items(space: FeatureSpace) -> Iterator[Array]:
    if space.shaping:
        yield json_items(space.names().tolist())
        return
    for unit, vocabulary in space.counter.vocabularies.items():
        yield from vocabulary_items(vocabulary, name_prefix(space.settings, unit))
    yield json_items(measure_names(space.settings))


def vocabulary_items(vocabulary: Vocabulary, prefix: str) -> Iterator[Array]:
    if isinstance(vocabulary, Hashed):
        for start in range(0, vocabulary.width, _HASHED_AT_ONCE):
            run = range(vocabulary.width)[start : start + _HASHED_AT_ONCE]
            items = f',"{prefix}{HASH_NAME}"' * len(run) % tuple(run)
            yield np.frombuffer(items.encode(), np.uint8)
        return
    if not isinstance(vocabulary, Ngrams):
        yield json_items((prefix + vocabulary.names()).tolist())
        return
    letters = Tokens.of_characters(vocabulary.spellings)
    # Latin-1 holds each byte as the code point of its number.
    escapes = [json_bytes(letter)[1:-1].decode("latin-1") for letter in letters.lexicon]
    tokens = letters.ids.expand(Ragged.of_strings(escapes))
    forms = after(f'","{prefix}', tokens), after(vocabulary.joiner, tokens)
    for names in vocabulary.spelled_in_runs(*forms):
        yield np.roll(names.values.astype(np.uint8), -1)  # The first quote closes the last name.
