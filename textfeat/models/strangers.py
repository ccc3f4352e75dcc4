"""Telling when a text fits none of the known authors. docs/stylometry.md explains the two tests."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textfeat.engine.compiled import Array, Floats
from textfeat.features.counted import Counted
from textfeat.models.frequent import MostFrequent, WordList
from textfeat.models.ridge import Ridge, balanced
from textfeat.models.rows import totals_by
from textfeat.models.slices import Slices, even_sample

FITS_NONE = "the text fits none of the known authors"

_WORDS, _COMMON_WORDS = 2000, 500
# Lengths count listed words only, which makes them the same in a text and in a feature file.
_SLICE, _SHORTEST = 800, 200
_MOST_SLICES, _FEWEST_SLICES = 1000, 12
_DRAW = 100
_LEAN_LIMIT, _MISFIT_LIMIT = 1.5, 2.5  # standard deviations of held-out works
_CELLS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Strangers:
    """A text fits an author if it leans their way, and uses the common words at rates like theirs.

    Both limits come from how the authors' own works fare when they are held out.
    """

    listed: WordList
    shortest: float  # no shorter text is judged
    draws: Floats  # for each word
    weights: Floats  # by word and class
    biases: Floats
    leans: Floats  # for each class, its held-out works' mean
    lean_spread: Floats  # the variance between works, and that within one times the length
    rates: Floats  # by class and common word
    rate_spread: Floats  # likewise, for each common word
    misfit_limits: Floats  # for each class

    @classmethod
    def fit(cls, counted: Counted, classes: Array, works: Array, named: bool) -> "Strangers | None":
        """From rows in reading order. None where there is too little running text to judge by.

        `named` says that the corpus names its works, and they are not merely its rows.
        """
        if not counted.blocks["word"].nnz:
            return None
        frequent = MostFrequent(2 * _WORDS).fit(counted, works).words
        listed = WordList(
            [w for w in frequent if " " not in w and any(map(str.isalpha, w))][:_WORDS]
        )
        counts, slices = _sliced(listed.of(counted)[:, :-1], classes, works)
        if slices is None:
            return None
        classes = slices.classes
        lengths, shares = counts.sum(axis=1), balanced(classes)
        rates = counts / lengths[:, None]
        usual = (shares @ rates).clip(1e-6)
        draws = np.minimum(_DRAW, 0.5 / usual)

        chances = _chances(counts, draws)
        centred = chances - shares @ chances
        # A word that most authors lack is a name or a subject, which the next work may drop.
        shared = (_totals(classes, counts) > 0).mean(axis=0) > 0.5
        scales = shared / np.sqrt((shares @ centred**2 + 1e-3) * max(int(shared.sum()), 1))
        gram = (rows := centred * scales) @ rows.T
        ridge, apart = Ridge.fit(gram, classes), slices if named else slices.in_families(gram)
        weights = scales[:, None] * (rows.T @ ridge.duals)
        biases = ridge.duals.sum(axis=0) - shares @ chances @ weights
        held = ridge.held_out(apart.works)[np.arange(len(classes)), classes]
        leans = _class_means(held, apart)
        lean_spread = _spread((held - leans[classes])[:, None], lengths, apart)[:, 0]

        rates, usual = rates[:, :_COMMON_WORDS], usual[:_COMMON_WORDS]
        by_class, by_work = _totals(classes, rates), _totals(slices.works, rates)
        sizes = np.bincount(classes)[classes] - np.bincount(slices.works)[slices.works]
        errors = rates - (by_class[classes] - by_work[slices.works]) / sizes.clip(1)[:, None]
        rate_spread = np.maximum(_spread(errors, lengths, slices), [0.03 * usual**2, usual])
        misfits = _misfits(errors, lengths, rate_spread)
        typical = _class_means(misfits, slices)
        deviation = np.sqrt(np.mean((misfits - typical[classes])[slices.testable] ** 2))
        limits = typical + max(_MISFIT_LIMIT * deviation, 0.25)
        return cls(
            listed,
            max(_SHORTEST, float(np.median(lengths)) / 4),
            draws,
            weights,
            biases,
            leans * np.where(slices.lone, 0.5, 1),
            lean_spread,
            by_class / np.bincount(classes)[:, None],
            rate_spread,
            limits + 0.3 * slices.lone,
        )

    def among(self, counted: Counted) -> Array:
        """Flags for the texts that fit no class."""
        matrix = self.listed.of(counted)[:, :-1]
        rows = np.flatnonzero(matrix @ np.ones(matrix.shape[1]) >= self.shortest)
        flags = np.zeros(len(counted), bool)
        for part in np.array_split(rows, 1 + len(rows) * matrix.shape[1] // _CELLS_AT_ONCE):
            flags[part] = self._fit_none(matrix[part].toarray())
        return flags

    def _fit_none(self, counts: Floats) -> Array:
        lengths = counts.sum(axis=1)
        leans = _chances(counts, self.draws) @ self.weights + self.biases
        margins = _LEAN_LIMIT * np.sqrt(_variances(self.lean_spread[:, None], lengths))
        leaning = leans >= np.minimum(self.leans - margins, self.leans / 2)
        rates = counts[:, : self.rates.shape[1]] / lengths[:, None]
        unfit = np.ones(len(counts), bool)
        for own, limit, flags in zip(self.rates, self.misfit_limits, leaning.T, strict=True):
            rows = np.flatnonzero(flags & unfit)
            unfit[rows] = _misfits(rates[rows] - own, lengths[rows], self.rate_spread) > limit
        return unfit


def _sliced(matrix: csr_matrix, classes: Array, works: Array) -> tuple[Floats, Slices | None]:
    """Each work's rows, joined into slices of about even length."""
    class_count = classes.max() + 1
    lengths = matrix @ np.ones(matrix.shape[1])
    works = np.unique(works * class_count + classes, return_inverse=True)[1]
    order = np.argsort(works, kind="stable")
    totals = np.bincount(works, lengths)
    before = np.empty(len(works))
    before[order] = np.cumsum(lengths[order]) - lengths[order]
    before -= (np.cumsum(totals) - totals)[works]
    parts = (totals // _SLICE).clip(1)
    within = np.minimum(before * parts[works] // totals[works].clip(1), parts[works] - 1)
    keys = (np.cumsum(parts) - parts)[works] + within
    _, firsts, keys = np.unique(keys, return_index=True, return_inverse=True)
    long = np.flatnonzero(np.bincount(keys, lengths) >= _SHORTEST)
    classes, works = classes[firsts], works[firsts]
    if len(np.unique(classes[long])) < class_count or 3 * class_count > _MOST_SLICES:
        return np.empty((0, 0)), None
    kept = long[even_sample(classes[long], works[long], _MOST_SLICES // class_count)]
    slices = Slices.of(classes[kept], works[kept])
    enough = slices.testable.sum() >= _FEWEST_SLICES
    return totals_by(keys, matrix)[kept].toarray(), slices if enough else None


def _chances(counts: Floats, draws: Floats) -> Floats:
    """The chance to meet each word in so many draws from the text.

    Its expected value is the same at any length, and a burst of one name cannot swamp it.
    """
    return np.asarray(1 - (1 - draws / counts.sum(axis=1, keepdims=True)) ** counts)


def _class_means(values: Floats, slices: Slices) -> Floats:
    """Means of held-out values. A class with few works stays near the mean of all."""
    classes, values = slices.classes[slices.testable], values[slices.testable]
    works = slices.work_counts * (slices.work_counts > 1)
    sums, sizes = (np.bincount(classes, each, len(works)) for each in (values, None))
    return np.asarray((works * sums / sizes.clip(1) + 2 * balanced(classes) @ values) / (works + 2))


def _spread(errors: Floats, lengths: Floats, slices: Slices) -> Floats:
    """For each column, a and b such that its variance in a text of n words is about a + b / n."""
    errors, lengths = errors[slices.testable], lengths[slices.testable]
    works = slices.works[slices.testable]
    total = np.mean(errors**2, axis=0)
    # Two slices of one work have in common what is due to the work.
    sums, squares = _totals(works, errors), _totals(works, errors**2)
    sizes = np.bincount(works)[:, None]
    shared = ((sums**2 - squares) / (sizes - 1).clip(1)).sum(axis=0)
    paired = sizes[sizes > 1].sum()
    between = shared / paired if paired >= _FEWEST_SLICES else total / 2
    between = between.clip(total / 5, total * 0.8)
    return np.array([between, (total - between) / np.mean(1 / lengths)])


def _totals(keys: Array, rows: Floats) -> Floats:
    return np.asarray(totals_by(keys, csr_matrix(rows)).toarray())


def _variances(spread: Floats, lengths: Floats) -> Floats:
    return np.asarray(spread[0] + spread[1] / lengths[:, None])


def _misfits(errors: Floats, lengths: Floats, spread: Floats) -> Floats:
    """The log of the mean squared z-score, in which no word counts for more than z = 4."""
    squares = np.minimum(errors**2 / _variances(spread, lengths), 16)
    return np.asarray(np.log(squares.mean(axis=1).clip(1e-9)))
