"""Training a model, with every choice made on held-out works."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from textfeat.engine.compiled import Array, Floats
from textfeat.engine.threads import in_threads
from textfeat.evaluation.examples import Examples
from textfeat.evaluation.folds import SET_ASIDE
from textfeat.evaluation.scores import score
from textfeat.models.blend import Blend, HeldOut, fit_blend
from textfeat.models.members import Learner, Member, fit_members, member_scores
from textfeat.models.model import Model, Predictions
from textfeat.models.screen import NOTHING_KNOWN

_ENOUGH_WORKS = 1500  # to settle a blend; further folds would only cost time
_GAIN_FROM_ALL_WORKS = 0.25
_MOST_NEIGHBOURS = 2  # on each side

Folds = frozenset[int]


@dataclass(frozen=True)
class _Trial:
    """What members trained without some folds made of those folds' passages."""

    passages: Array
    scores: Floats
    seen: Array


class Training:
    def __init__(self, examples: Examples, folds: Array, metric: str | None = None) -> None:
        """`folds` has each text's fold. `metric` chooses among a single model's settings."""
        self.examples, self.folds = examples, folds
        self._recipe, self._metric = examples.recipe, metric or "log_loss"
        self._fold_of = folds[examples.sources]
        self._fold_count = int(folds.max(initial=-1)) + 1
        self._trials: dict[Folds, _Trial] = {}
        self._tunes = self._recipe.calibrates or len(self._recipe.learners) > 1
        works = len(np.unique(examples.relations.units[folds >= 0]))
        self._folds_needed = max(-(-_ENOUGH_WORKS * self._fold_count // max(works, 1)), 2)

    @property
    def texts(self) -> int:
        return len(self.examples.truth)

    @cached_property
    def blend(self) -> Blend:
        """The final model's. A learner with weight 0 was not chosen."""
        folds = range(min(self._fold_count, self._folds_needed) if self._tunes else 0)
        self._run(Folds([fold]) for fold in folds)
        evidence = [(Folds([fold]), fold) for fold in folds]
        blend = self._tuned(evidence)
        if not self._recipe.blends or not evidence:
            return blend
        # Each fold lacked a work of every class. Where works are few, the final model knows more.
        lacked = min(len(self.examples.classes) / max(self._held_out(evidence).worth, 1), 1)
        return replace(blend, weights=blend.weights * (1 + _GAIN_FROM_ALL_WORKS * lacked))

    @cached_property
    def model(self) -> Model:
        learners = [self._recipe.learners[index] for index in np.flatnonzero(self.blend.weights)]
        return self._model_of(self._fit(learners, None))

    def _model_of(self, members: Sequence[Member]) -> Model:
        examples, chosen = self.examples, np.flatnonzero(self.blend.weights)
        return Model(
            self._recipe.name,
            examples.classes,
            examples.priors,
            examples.counters,
            members,
            replace(self.blend, weights=self.blend.weights[chosen]),
            self._recipe.passage_length,
            examples.screen(),
            examples.counts[0].table.text_columns,
        )

    def cross_validate(self) -> tuple[Array, Predictions]:
        """The texts that folds hold out, and predictions from models that they had no part in.

        Fold i's settings and blend come from members trained without both i and j, scored on j.
        The same members serve fold j, scored on i, which halves the cost of nesting.
        """
        count = self._fold_count
        inner = [self._inner_trials(fold) for fold in range(count)]
        outer = [Folds([fold]) for fold in range(count)]
        self._run([*outer, *(left_out for own in inner for left_out, _ in own)])
        examples = self.examples
        probabilities = np.zeros((len(self.folds), len(examples.classes)))
        seen = np.zeros(len(self.folds), bool)
        for fold in range(count):
            blend, trial = self._tuned(inner[fold]), self._trials[Folds([fold])]
            texts = examples.sources[trial.passages]
            logits = blend.pooled(blend.logits(trial.scores), texts)
            probabilities[np.unique(texts)] = blend.probabilities(logits)
            seen[texts[trial.seen]] = True
        rows = np.flatnonzero(self.folds >= 0)
        reasons = examples.held_out_reasons(self.folds)
        notes = [reasons[row] or ("" if seen[row] else NOTHING_KNOWN) for row in rows]
        return rows, Predictions.of(examples.classes, probabilities[rows], notes, examples.priors)

    def _inner_trials(self, fold: int) -> list[tuple[Folds, int]]:
        """The folds left out, and the one scored, in each trial that settles this fold's blend."""
        if not self._tunes or self._fold_count < 3:
            return []
        reach = min(-(-self._folds_needed // 2), _MOST_NEIGHBOURS)
        others = {(fold + step) % self._fold_count for step in range(-reach, reach + 1)} - {fold}
        return [(Folds([fold, other]), other) for other in sorted(others)]

    def _fit(self, learners: Sequence[Learner], passages: Array | None) -> list[Member]:
        examples = self.examples
        texts, counts = examples.sources, examples.counts
        if passages is not None:
            texts, counts = texts[passages], [counted.take(passages) for counted in counts]
        present, classes = np.unique(examples.truth[texts], return_inverse=True)
        works, names = examples.relations.units[texts], [examples.classes[at] for at in present]
        return fit_members(learners, counts, classes, works, examples.seed, names)

    def _run(self, wanted: Iterable[Folds]) -> None:
        missing = [folds for folds in dict.fromkeys(wanted) if folds not in self._trials]
        trials = in_threads(self._trial, missing, "Cross-validating")
        self._trials.update(zip(missing, trials, strict=True))

    def _trial(self, folds: Folds) -> _Trial:
        examples, learners = self.examples, self._recipe.learners
        is_held = np.isin(self._fold_of, list(folds))
        held = np.flatnonzero(is_held)
        rest = np.flatnonzero(~is_held & (self._fold_of != SET_ASIDE))
        present = np.unique(examples.truth[examples.sources[rest]])
        scores = np.full((len(learners), len(held), len(examples.classes)), np.nan)
        seen = np.zeros(len(held), bool)
        if len(present) > 1:
            counts = [counted.take(held) for counted in examples.counts]
            scores[:, :, present], seen = member_scores(self._fit(learners, rest), counts)
        return _Trial(held, scores, seen)

    def _tuned(self, evidence: Sequence[tuple[Folds, int]]) -> Blend:
        """The blend that suits these folds' passages, as scored in these trials."""
        held = self._held_out(evidence)
        defaults = np.array([learner.weight for learner in self._recipe.learners], float)
        if self._recipe.blends:
            return fit_blend(held, defaults, offsets=True)

        def alone(index: int) -> tuple[float, Blend]:
            own = replace(held, scores=held.scores[index : index + 1])
            blend = Blend(np.ones(1), np.zeros(len(self.examples.classes)))
            if self._recipe.calibrates:
                blend = fit_blend(own, defaults[index : index + 1], offsets=False, firmness=0.5)
            weights = np.where(np.arange(len(defaults)) == index, blend.weights, 0)
            return self._loss(blend, own), replace(blend, weights=weights)

        return min(map(alone, range(len(defaults))), key=lambda result: result[0])[1]

    def _held_out(self, evidence: Sequence[tuple[Folds, int]]) -> HeldOut:
        examples = self.examples
        passages = [np.empty(0, int)]
        scores = [np.empty((len(self._recipe.learners), 0, len(examples.classes)))]
        for folds, fold in evidence:
            trial = self._trials[folds]
            truth = examples.truth[examples.sources[trial.passages]]
            learnable = ~np.isnan(trial.scores[0, np.arange(len(truth)), truth])
            usable = (self._fold_of[trial.passages] == fold) & learnable
            passages.append(trial.passages[usable])
            scores.append(trial.scores[:, usable])
        texts = examples.sources[np.concatenate(passages)]
        held = HeldOut(
            np.hstack(scores), examples.truth[texts], texts, examples.relations.units[texts]
        )
        return held.take(np.argsort(texts, kind="stable"))

    def _loss(self, blend: Blend, held: HeldOut) -> float:
        if not len(held.classes):
            return 0.0
        probabilities = blend.probabilities(blend.logits(held.scores))
        predicted = probabilities.argmax(axis=1)
        scores = score(self.examples.classes, held.classes, predicted, probabilities, held.works)
        return (
            scores.log_loss if self._metric == "log_loss" else -float(getattr(scores, self._metric))
        )
