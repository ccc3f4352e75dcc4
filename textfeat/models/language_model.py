"""An interpolated Kneser-Ney language model for each class, as weights on n-gram counts.

With h' for the context h less its first token, the model is

    P(w | h) = (c(hw) - D)⁺ / c(h·) + γ(h) P(w | h'),    γ(h) = D × (tokens seen after h) / c(h·).

So log P(w | h) is log P(w | h'), plus log γ(h) if h was seen, plus a gain if hw was seen. Each term
depends on one n-gram, and a text's log probability is linear in its n-gram counts.
"""

import numpy as np

from textfeat.engine.compiled import Floats, Ids, kernel
from textfeat.engine.ngrams import Ngrams
from textfeat.engine.renumbering import ranks_of, renumbered
from textfeat.engine.sparse import csr, parts_of
from textfeat.models.linear import Linear
from textfeat.models.rows import TrainingRows

# D for an n-gram seen once, and more often. Both are high, as suits texts on other subjects.
_DISCOUNT_ONCE, _DISCOUNT = 0.9, 1.0


def language_model(rows: TrainingRows) -> Linear:
    """The rows hold the raw counts of one block's n-grams: all that were seen, from order 1 up."""
    [(unit, kept)] = rows.view.kept.items()
    ngrams, class_count = rows.counter.vocabularies[unit], rows.class_count
    assert isinstance(ngrams, Ngrams)
    counts, columns, offsets = parts_of(rows.class_totals.copy())
    orders = ngrams.orders[kept]
    prefixes, suffixes = (renumbered(links[kept], ranks_of(kept)) for links in ngrams.links)
    is_token = orders == 1
    tokens = int(is_token.sum())
    weights, slopes = np.empty(len(counts)), np.empty(class_count)
    places = np.empty(len(orders), np.int32)
    for index in range(class_count):
        own = slice(offsets[index], offsets[index + 1])
        by_order = np.argsort(orders[columns[own]], kind="stable")
        counts[own], columns[own] = counts[own][by_order], columns[own][by_order]
        places[columns[own]] = np.arange(len(by_order))
        prefix, suffix = (renumbered(link[columns[own]], places) for link in (prefixes, suffixes))
        slopes[index] = _kneser_ney(counts[own], prefix, suffix, tokens, weights[own])
    by_feature = csr(weights, columns, offsets, len(orders)).T.tocsr()
    return Linear(by_feature, is_token, slopes, np.zeros(class_count))


@kernel
def _kneser_ney(
    counts: Floats, prefixes: Ids, suffixes: Ids, tokens: int, weights: Floats
) -> float:
    """One class's weights, given shorter n-grams first. Returns log P of a token it never used."""
    # Below the top order, an n-gram counts once for each token that was seen before it.
    adjusted = counts.copy()
    for ngram, suffix in enumerate(suffixes):
        if suffix >= 0:
            adjusted[suffix] -= counts[ngram] - 1
    # The last place, which the link -1 reaches, is the empty context's.
    totals, freed = np.zeros(len(counts) + 1), np.zeros(len(counts) + 1)
    for ngram, prefix in enumerate(prefixes):
        totals[prefix] += adjusted[ngram]
        freed[prefix] += _DISCOUNT if adjusted[ngram] > 1 else _DISCOUNT_ONCE
    probabilities = np.empty(len(counts) + 1)
    probabilities[-1] = 1 / tokens
    for ngram, prefix in enumerate(prefixes):
        backed_off = freed[prefix] * probabilities[suffixes[ngram]]
        own = adjusted[ngram] - (_DISCOUNT if adjusted[ngram] > 1 else _DISCOUNT_ONCE)
        probabilities[ngram] = (own + backed_off) / totals[prefix]
        escape = freed[ngram] / totals[ngram] if totals[ngram] else 1.0
        weights[ngram] = np.log((1 + own / backed_off) * escape)
    return float(np.log((freed[-1] / totals[-1] if totals[-1] else 1.0) / tokens))
