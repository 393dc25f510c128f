"""The probabilities of every entry, asked or not."""

import math
from collections.abc import Callable
from typing import Self

import numpy as np

from annotation.lean.inference.effects import Effects
from annotation.lean.inference.grid import (
    EFFECT,
    LABELS,
    NOT_APPLICABLE,
    UNKNOWN,
    Array,
    GridAnswers,
    group_sums,
    normalised,
)
from annotation.lean.inference.nouns import Nouns
from annotation.lean.inference.workers import HABITS, WorkerErrors

_ANSWER_WEIGHT = 0.9  # Workers tend to overlook the same changes, so their answers overlap.
_FIRST_APPLICABILITY, _FIRST_WEIGHT = 0.6, 20  # The weight is in answers.
_FEWEST_ROWS = 400  # The settings that all rows share are learnt from at least so many.
_ROWS_AT_ONCE = 1000
_MOST_SIBLINGS = 500
_FEWEST_TO_BEGIN_AGAIN, _ENOUGH_TO_BEGIN = 200, 20_000  # In answers.
_SWEEPS, _FEWEST_SWEEPS = 12, 4


class LeanModel:
    """Holds the answers and the estimates. `refresh` costs in proportion to the rows that it is given.

    `nouns` and `verbs` number each row's noun, and its verb together with its case, from 0.
    """

    def __init__(self, nouns: Array, verbs: Array, features: int) -> None:
        self.shape = shape = (len(nouns), features)
        self.workers, self.nouns = WorkerErrors(), Nouns(nouns, features)
        self.effects = Effects(verbs, features)
        self.settled = np.full(shape, UNKNOWN, np.int8)  # The labels that an admin gave.
        self.applies = np.full(shape, _FIRST_APPLICABILITY, np.float32)
        self.probabilities = self.expectations(np.arange(len(nouns))).astype(np.float32)
        self.counts = np.zeros(shape, np.int16)
        self.answers = GridAnswers.none()
        # For each answer, as of its row's last refresh.
        self._truths, self._habit_scores = (
            np.zeros((0, LABELS), np.float32),
            np.zeros((0, HABITS), np.float32),
        )
        self._base_rate = _FIRST_APPLICABILITY  # The share of answers that say that their feature applies.
        self._gold = np.zeros((3, 0), np.int64)
        self._first_answers: int | None = None
        self._chance = np.random.default_rng(0)
        self.batches_a_sweep = math.ceil(len(verbs) / _ROWS_AT_ONCE)

    def replace_answers(self, entries: Array, answers: GridAnswers) -> None:
        """Make these the only answers to the entries, which are a mask over the grid."""
        kept, added = ~entries[self.answers.rows, self.answers.features], len(answers.rows)
        pairs = zip(self.answers.where(kept), answers, strict=True)
        self.answers = GridAnswers(*(np.concatenate(pair, dtype=np.int32) for pair in pairs))
        self._truths = np.pad(self._truths[kept], [(0, added), (0, 0)])
        self._habit_scores = np.pad(self._habit_scores[kept], [(0, added), (0, 0)])
        if self._first_answers is None:
            self._first_answers = added
        applying = np.count_nonzero(self.answers.labels != NOT_APPLICABLE)
        self._base_rate = (applying + _FIRST_WEIGHT * _FIRST_APPLICABILITY) / (
            len(self.answers.labels) + _FIRST_WEIGHT
        )
        self.counts[entries] = 0
        np.add.at(self.counts, (answers.rows, answers.features), 1)

    def set_gold(self, workers: Array, labels: Array, right: Array) -> None:
        """Give the answers to gold questions, which tell only of their workers."""
        self._gold = np.array([workers, labels, right], np.int64)

    def fit(self, on_sweep: Callable[[int, int], object] = lambda done, total: None) -> Self:
        """Estimate every row."""
        batches = self.schedule()
        for number, rows in enumerate(batches):
            on_sweep(number, len(batches))
            self.estimate(rows)
        return self

    @property
    def is_outgrown(self) -> bool:
        """Return whether a new model should be fitted, since this one began from far fewer answers.

        A few careless answers can lead it to a wrong view, which refreshing would only confirm.
        """
        first, now = self._first_answers or 0, len(self.answers.rows)
        return first < _ENOUGH_TO_BEGIN and now >= max(2 * first, _FEWEST_TO_BEGIN_AGAIN)

    def schedule(self, again: bool = False) -> list[Array]:
        """Return the batches of rows that a fit estimates in turn. A verb's rows stay together."""
        by_verb = np.argsort(self.effects.verbs, kind="stable")
        batches = [np.sort(rows) for rows in np.array_split(by_verb, self.batches_a_sweep)]
        # The shared settings settle within the first batches, so a large grid needs fewer sweeps.
        return batches * max(1 if again else _FEWEST_SWEEPS, _SWEEPS // len(batches))

    def estimate(self, rows: Array) -> None:
        self._sweep(rows)
        self._learn_workers()

    def refresh(self, rows: Array) -> Array:
        """Estimate these rows again, with other rows of their verbs. Returns all that were estimated."""
        verbs = self.effects.verbs
        chosen = np.zeros(verbs.max() + 1, bool)
        chosen[verbs[rows]] = True
        if (lacking := _FEWEST_ROWS - np.count_nonzero(chosen[verbs])) > 0:
            others = self._chance.permutation(np.unique(verbs[self.counts.any(axis=1) & ~chosen[verbs]]))
            sizes = np.bincount(verbs)[others]
            chosen[others[np.cumsum(sizes) - sizes < lacking]] = True
        siblings = np.setdiff1d(np.flatnonzero(chosen[verbs]), rows)
        if len(siblings) > _MOST_SIBLINGS:
            siblings = self._chance.choice(siblings, _MOST_SIBLINGS, replace=False)
        if len(rows := np.union1d(rows, siblings)):
            # A second sweep carries new answers between rows. A large grid can leave that to later.
            if len(verbs) <= _ROWS_AT_ONCE:
                self._sweep(rows)
            self.estimate(rows)
        return rows

    def expectations(self, rows: Array) -> Array:
        """Return the probabilities that each entry would have without answers of its own."""
        applies = self.applies[rows, :, None]
        return np.concatenate([self.effects.expected[rows] * applies, 1 - applies], axis=2)

    def _sweep(self, rows: Array) -> None:
        place = np.full(self.shape[0], UNKNOWN)
        place[rows] = np.arange(len(rows))
        chosen = np.flatnonzero(place[self.answers.rows] != UNKNOWN)
        answers = self.answers.where(chosen)
        cells = place[answers.rows] * self.shape[1] + answers.features
        said = _ANSWER_WEIGHT * self.workers.log_likelihoods(answers.workers, answers.labels)
        totals = group_sums(said, cells, len(rows) * self.shape[1]).reshape(len(rows), -1, LABELS)
        likelihoods = np.exp(totals - totals.max(axis=2, keepdims=True))
        settled = self.settled[rows]
        likelihoods[settled != UNKNOWN] = np.eye(LABELS)[settled[settled != UNKNOWN]]
        likelihoods += 1e-9

        of_effects, of_lacking = likelihoods[..., EFFECT], likelihoods[..., NOT_APPLICABLE]
        odds = (self.effects.expected[rows] * of_effects).sum(axis=2) / of_lacking
        self.applies[rows] = applies = self.nouns.applicability(rows, odds, self._base_rate)
        either = applies[..., None] * of_effects + ((1 - applies) * of_lacking)[..., None]
        self.effects.expect(rows, normalised(either))
        self.probabilities[rows] = probabilities = normalised(self.expectations(rows) * likelihoods)

        self._truths[chosen] = truths = probabilities.reshape(-1, LABELS)[cells]
        by_the_rest = normalised(truths / np.exp(said))
        self._habit_scores[chosen] = self.workers.habit_scores(answers.labels, by_the_rest)

    def _learn_workers(self) -> None:
        workers, labels, right = self._gold
        truths = np.eye(LABELS, dtype=np.float32)[right]
        self.workers.learn(
            np.concatenate([self.answers.workers, workers]),
            np.concatenate([self.answers.labels, labels]),
            np.concatenate([self._truths, truths]),
            np.concatenate([self._habit_scores, self.workers.habit_scores(labels, truths)], dtype=np.float32),
        )
