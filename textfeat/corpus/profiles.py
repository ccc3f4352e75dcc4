"""One pooled row for each author, or each value of another column."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textfeat.corpus.corpus import Corpus
from textfeat.corpus.kinds import join_tags
from textfeat.corpus.listing import listing
from textfeat.corpus.values import NUMERIC, Rows, is_missing, with_partners
from textfeat.errors import InputError


def profiles(corpus: Corpus, keys: list[str], column: str) -> Corpus:
    """Texts are joined. A row without a key stays as it is."""
    members: dict[str | int, list[int]] = {}
    for row, key in enumerate(keys):
        members.setdefault(key or row, []).append(row)
    runs = list(members.values())
    ids = [keys[run[0]] or corpus.ids[run[0]] for run in runs]

    def found(cells: list[str]) -> list[list[str]]:
        return [sorted({cells[row] for row in run} - {""}) for run in runs]

    labels = found(corpus.labels or [""] * len(corpus))
    for id, own in zip(ids, labels, strict=True):
        if own[1:]:
            raise InputError(
                f"{corpus.name}: the rows with {column}={id} have several labels "
                f"({listing(own, 5)}), and a profile has one. Give --profile another column, "
                "or add --label none."
            )
    groups = corpus.groups and [own[0] if len(own) == 1 else "" for own in found(corpus.groups)]
    texts = ["\n\n".join(filter(None, (corpus.texts[row] for row in run))) for run in runs]
    if isinstance(corpus.texts, Rows):
        table = corpus.texts.table
        arrays = {
            key: np.array([_pooled(table[c][run], c.kind) for run in runs], table[c].dtype)
            for key, c in with_partners(table.columns).items()
        }
        texts = Rows(texts, replace(table, arrays=arrays))
    pooled_labels = corpus.labels and ["".join(own) for own in labels]
    return replace(corpus, texts=texts, ids=ids, labels=pooled_labels, groups=groups)


def _pooled(values: NDArray[Any], kind: str) -> object:
    """The mean of numbers and dates, the commonest category, or all the tags or words."""
    known = values[~is_missing(values)]
    if not len(known):
        return values[0]
    if kind in NUMERIC:
        return known.mean()
    if kind == "words":
        return "\n\n".join(known)
    if kind == "tags":
        return join_tags("\n".join(known).split("\n"))
    return Counter(sorted(known)).most_common(1)[0][0]
