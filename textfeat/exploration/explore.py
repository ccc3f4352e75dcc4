"""The whole look at a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from textfeat.corpus import Corpus
from textfeat.engine.compiled import Array
from textfeat.engine.tokenizer import Tokenizer
from textfeat.engine.tokens import Tokens
from textfeat.errors import InputError, UsageError, unknown_name
from textfeat.evaluation.dataset import Dataset, require_labels
from textfeat.evaluation.leaks import work_numbers
from textfeat.exploration import MAPS
from textfeat.exploration.distinctive import Distinctive, find_distinctive, word_counts
from textfeat.exploration.habits import Habits, find_habits
from textfeat.exploration.leaves import COMPARED, choose_leaves
from textfeat.exploration.likeness import TextMap, Tree, make_map, make_tree, relative
from textfeat.exploration.sampling import balanced_sample
from textfeat.features.style.table import style_columns
from textfeat.models.distances import distance_name
from textfeat.models.rows import totals_by
from textfeat.stylometry.options import token_settings, unknown_labels

_MEASURED, _MAPPED, _COMMON = 3000, 1000, 30
_MOST_WORDS = 5000


@dataclass(frozen=True, eq=False, repr=False)
class Exploration:
    corpus: Corpus
    classes: list[str]  # the largest first
    class_of: Array  # for each text, like the next two; -1 for no label
    works: Array
    lengths: Array  # in tokens
    duplicates: int
    vocabulary: int  # distinct tokens
    common: dict[str, int]  # the most frequent, with their counts
    words: int  # how many of the most frequent the map and the tree compare
    distinctive: Distinctive | None  # None with fewer than two classes
    style: Habits
    map: TextMap | None  # None with fewer than three texts that differ, like the tree
    tree: Tree | None

    def summary(self) -> dict[str, Any]:
        """The main results as plain data."""
        sizes = np.bincount(self.class_of + 1)[1:].tolist()
        neighbours = {"map": self.map, "tree": self.tree}
        return {
            "texts": len(self.lengths),
            "words": int(self.lengths.sum()),
            "classes": dict(zip(self.classes, sizes, strict=True)),
            "duplicates": self.duplicates,
            "agreement": {
                name: asdict(each.agreement) if each and each.agreement else None
                for name, each in neighbours.items()
            },
            "style": dict(zip(self.style.names, self.style.separation.tolist(), strict=True)),
            "distinctive": asdict(self.distinctive) if self.distinctive else None,
        }


def explore(
    corpus: Corpus,
    *,
    unknown: Sequence[str] = (),
    words: int = 200,
    distance: str = "cosine",
    map: str = "pca",
    seed: int = 0,
    **options: Any,
) -> Exploration:
    """`options` are token options, such as `lemma=True`. Labels in `unknown` count as none."""
    if not isinstance(corpus, Corpus):
        raise InputError(f"Expected a Corpus from read_corpus, but got {type(corpus).__name__}.")
    if map not in MAPS:
        raise unknown_name("map", map, MAPS)
    if not (isinstance(words, int | np.integer) and 2 <= words <= _MOST_WORDS):
        raise UsageError(f"--words {words}: give a whole number from 2 to {_MOST_WORDS:,}.")
    distance, settings = distance_name(distance), token_settings(corpus.texts, options, marks=False)
    rows, classes, class_of = _labelled(corpus, unknown_labels(unknown))
    # Two authors may each have a work called Poems.
    titles = zip(class_of, rows.groups, strict=True)
    works = work_numbers([group and f"{own} {group}" for own, group in titles], len(rows))
    tokens = Tokenizer(corpus.texts, settings).words()
    filled = np.flatnonzero(tokens.ids.lengths)
    if not len(filled):
        raise InputError(f"{corpus.name} has no words to explore.")
    counts = word_counts(tokens.ids, len(tokens.lexicon))
    totals = np.asarray(counts.sum(axis=0)).ravel()
    ranked = _by_frequency(tokens, totals)

    # A sample spread over a thousand classes would show nothing of any.
    chosen = filled[np.unique(class_of[filled].clip(0), return_inverse=True)[1] < COMPARED]
    measured, mapped = (
        chosen[balanced_sample(class_of[chosen], most, seed)] for most in (_MEASURED, _MAPPED)
    )
    style = style_columns(
        [corpus.texts[row] for row in measured],
        "full",
        **{name: getattr(settings, name) for name in ("lang", "user_dict", "simplify")},
    )
    leaves = choose_leaves(filled, class_of, works, rows.ids, rows.groups, seed)
    by_leaf = totals_by(leaves.of_rows + 1, counts)[1:]
    columns = ranked[:words]
    return Exploration(
        corpus=corpus,
        classes=classes,
        class_of=class_of,
        works=works,
        lengths=tokens.ids.lengths,
        duplicates=rows.take(filled).relations().duplicates,
        vocabulary=len(ranked),
        common={tokens.lexicon[column]: int(totals[column]) for column in ranked[:_COMMON]},
        words=len(columns),
        distinctive=find_distinctive(tokens, counts, classes, class_of, works),
        style=find_habits(pd.DataFrame(style), measured, class_of[measured]),
        map=make_map(relative(counts[mapped], columns), mapped, class_of, works, map, seed),
        tree=make_tree(relative(by_leaf, columns), leaves, distance),
    )


def _labelled(corpus: Corpus, unknown: Sequence[str]) -> tuple[Dataset, list[str], Array]:
    blank = [""] * len(corpus)
    rows = Dataset(
        corpus.texts, corpus.ids, corpus.labels or blank, corpus.groups or blank, corpus.name
    )
    require_labels(unknown, rows.labels)
    rows = rows.without_labels(unknown)
    classes = [label for label, _ in Counter(filter(None, rows.labels)).most_common()]
    numbers = {label: number for number, label in enumerate(classes)}
    return rows, classes, np.array([numbers.get(label, -1) for label in rows.labels], int)


def _by_frequency(tokens: Tokens, totals: Array) -> Array:
    """The tokens in use, with equals in the order of the alphabet."""
    order = tokens.sort_order()
    return np.asarray(order[np.argsort(-totals[order], kind="stable")][: np.count_nonzero(totals)])
