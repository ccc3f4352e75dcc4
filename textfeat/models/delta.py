"""Delta: a text goes to the author whose rates of the most frequent words are nearest its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix, diags

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import in_threads
from textfeat.models.distances import DISTANCES, distances
from textfeat.models.rows import TrainingRows, totals_by

WORD_COUNTS = (100, 200, 500, 1000)  # at which every verdict is tried again
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Comparison:
    """What Delta finds of some texts."""

    distances: Floats  # by text and class
    word_counts: Array
    verdicts: Array  # the nearest class, by text, each of DISTANCES and word count

    @classmethod
    def stack(cls, parts: Sequence["Comparison"]) -> "Comparison":
        # Where culling leaves folds lists of unequal length, they share the first word counts.
        counts = min((part.word_counts for part in parts), key=len)
        verdicts = np.vstack([part.verdicts[:, :, : len(counts)] for part in parts])
        return cls(np.vstack([part.distances for part in parts]), counts, verdicts)

    def take(self, rows: Array) -> "Comparison":
        return replace(self, distances=self.distances[rows], verdicts=self.verdicts[rows])

    def table(self, classes: Sequence[str], winners: Array) -> dict[str, Sequence[str] | Array]:
        """Columns for the predictions table. A winner of -1 is a text with no prediction."""
        judged = winners >= 0
        known = np.where(judged[:, None], self.distances, np.nan)
        seconds = np.argsort(self.distances, axis=1, kind="stable")[:, 1]
        agreement = (self.verdicts == winners[:, None, None]).mean(axis=(1, 2))
        return {
            **{f"d_{name}": known[:, at] for at, name in enumerate(classes)},
            "runner_up": [
                classes[at] if ok else "" for at, ok in zip(seconds, judged, strict=True)
            ],
            "agreement": np.where(judged, agreement, np.nan),
            "dissent": [
                self._dissent(classes, own, winner) if winner >= 0 else ""
                for own, winner in zip(self.verdicts, winners, strict=True)
            ],
        }

    def _dissent(self, classes: Sequence[str], verdicts: Array, winner: int) -> str:
        """Such as `Jay: burrows 100 200, eder 100`."""
        counts = self.word_counts.tolist()
        settings: dict[int, dict[str, str]] = {}
        for name, row in zip(DISTANCES, verdicts.tolist(), strict=True):
            for count, verdict in zip(counts, row, strict=True):
                if verdict != winner:
                    own = settings.setdefault(verdict, {})
                    own[name] = f"{own.get(name, name)} {count}"
        return "; ".join(
            f"{classes[at]}: {', '.join(own.values())}" for at, own in settings.items()
        )


@dataclass(frozen=True, eq=False)
class Delta:
    """Reads the matrix of a WordList, which may be longer than the `words` that decide."""

    distance: str
    words: int
    profiles: Floats  # relative frequencies: a row for each class, or for each work
    classes: Array  # the profiles', in order
    means: Floats  # over the works, like the spreads
    spreads: Floats
    unit: float = 1.0  # a typical difference of distances, so that one scale of scores suits all

    @classmethod
    def fit(cls, rows: TrainingRows, distance: str, words: int, nearest: bool) -> "Delta":
        keys, works = np.unique([rows.classes, rows.works], axis=1, return_inverse=True)
        shares, classes = _shares(totals_by(works.ravel(), rows.matrix)), keys[0].astype(np.int32)
        means = np.asarray(shares.mean(axis=0))[0]
        squares = np.asarray(shares.power(2).sum(axis=0))[0] - len(classes) * means**2
        spreads = np.sqrt(squares.clip(0) / (len(classes) - 1))
        centroids = totals_by(classes, shares).toarray() / np.bincount(classes)[:, None]
        each = np.arange(len(centroids), dtype=np.int32)
        fitted = cls(distance, min(words, len(means)), centroids, each, means, spreads)
        sample = shares[:: -(-len(classes) // 500)].toarray()
        unit = fitted._to_classes(sample, distance, fitted.words).std(axis=1).mean()
        fitted = replace(fitted, unit=float(unit) or 1.0)
        return replace(fitted, profiles=shares.toarray(), classes=classes) if nearest else fitted

    def scores(self, matrix: csr_matrix) -> Floats:
        return -self._measured(matrix, [(self.distance, self.words)])[:, 0] / self.unit

    def compare(self, matrix: csr_matrix) -> Comparison:
        counts = np.unique(np.minimum([*WORD_COUNTS, self.words], len(self.means)))
        settings = [(name, int(count)) for name in DISTANCES for count in counts]
        measured = self._measured(matrix, settings)
        verdicts = measured.argmin(axis=2).reshape(-1, len(DISTANCES), len(counts))
        return Comparison(
            measured[:, settings.index((self.distance, self.words))], counts, verdicts
        )

    def _measured(self, matrix: csr_matrix, settings: Sequence[tuple[str, int]]) -> Floats:
        """Distances by text, setting and class."""
        shares = _shares(matrix)[:, : max(words for _, words in settings)]
        step = max(_CELLS_AT_ONCE // max(self.profiles.shape), 1)

        def measure(start: int) -> Floats:
            own = shares[start : start + step].toarray()
            return np.stack([self._to_classes(own, *setting) for setting in settings], axis=1)

        return np.vstack(in_threads(measure, range(0, max(shares.shape[0], 1), step)))

    def _to_classes(self, shares: Floats, distance: str, words: int) -> Floats:
        tables = (table[..., :words] for table in (shares, self.profiles, self.means, self.spreads))
        firsts = np.flatnonzero(np.diff(self.classes, prepend=-1))
        return np.minimum.reduceat(distances(distance, *tables), firsts, axis=1)


def _shares(matrix: csr_matrix) -> csr_matrix:
    lengths = matrix[:, -1].toarray()[:, 0]
    return diags(1 / lengths.clip(1)) @ matrix[:, :-1]
