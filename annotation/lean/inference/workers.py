"""How each worker errs, overlooking changes included."""

import numpy as np
from scipy.special import softmax

from annotation.lean.inference.grid import DECREASE, INCREASE, LABELS, Array, group_sums, normalised

# Where a careful worker starts: a row for each true label, and a column for each answer.
_CAREFUL = np.array(
    [
        [0.60, 0.02, 0.30, 0.08],
        [0.02, 0.60, 0.30, 0.08],
        [0.015, 0.015, 0.80, 0.17],
        [0.01, 0.01, 0.20, 0.78],
    ]
)
_CAREFUL_WEIGHT = 100
# Most entries get one answer. Without this floor, "a change that nobody notices" can swallow "no change".
_LEAST_NOTICED = 0.5
# The careless answer at random, or always press one of the four keys.
_CARELESS = [np.full((LABELS, LABELS), 1 / LABELS)] + [
    np.tile(0.98 * key + 0.005, (LABELS, 1)) for key in np.eye(LABELS)
]
_HABIT_SHARES = np.array([0.8, 0.1, 0.01, 0.01, 0.05, 0.03])
_HABIT_WEIGHT = 25  # A worker's own answers outweigh their habit after this many for a label.


class WorkerErrors:
    """Each worker's confusion matrix, drawn towards that of their habit: careful, random or one key."""

    def __init__(self) -> None:
        self.careful = _CAREFUL
        self.confusions = np.zeros((0, LABELS, LABELS))

    def log_likelihoods(self, workers: Array, labels: Array) -> Array:
        """Return the log chance of each answer under each true label."""
        newcomers = max(0, workers.max(initial=-1) + 1 - len(self.confusions))
        self.confusions = np.concatenate([self.confusions, np.tile(self.careful, (newcomers, 1, 1))])
        return np.asarray(np.log(self.confusions)[workers, :, labels])

    def habit_scores(self, labels: Array, expected: Array) -> Array:
        """Return each answer's log chance under each habit. `expected` is what the other evidence says."""
        chances = np.stack([(expected * habit.T[labels]).sum(axis=1) for habit in self._habits()], axis=1)
        return np.asarray(np.log(chances))

    def learn(self, workers: Array, labels: Array, truths: Array, habit_scores: Array) -> None:
        """Learn from every answer, given the probabilities of its true label."""
        size = workers.max(initial=0) + 1
        counts = group_sums(truths, workers * LABELS + labels, size * LABELS)
        counts = counts.reshape(size, LABELS, LABELS).transpose(0, 2, 1)
        # The answers on one screen are not independent, so each counts as half.
        habits = softmax(group_sums(habit_scores, workers, size) / 2 + np.log(_HABIT_SHARES), axis=1)
        self.confusions = normalised(counts + _HABIT_WEIGHT * np.tensordot(habits, self._habits(), 1))
        careful = normalised(np.tensordot(habits[:, 0], counts, 1) + _CAREFUL_WEIGHT * _CAREFUL)
        for change in (INCREASE, DECREASE):
            if careful[change, change] < _LEAST_NOTICED:
                careful[change] *= (1 - _LEAST_NOTICED) / (1 - careful[change, change])
                careful[change, change] = _LEAST_NOTICED
        self.careful = careful

    def _habits(self) -> Array:
        return np.stack([self.careful, *_CARELESS])


HABITS = len(_HABIT_SHARES)
