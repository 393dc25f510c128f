"""Fit a confusion matrix for each worker: the core of Dawid-Skene and of the calibrated model."""

import math

import numpy as np

from .base import Estimate, softmax
from .encoding import UNKNOWN, Answers, Floats, Ints

MAX_TABLE_CELLS = 100_000_000
CROWD_PRIOR = 5.0  # Answers' worth of belief that a worker is as accurate as the crowd.
CELL_PRIOR = 0.5
# A prior that grows with a worker's answers. A fixed one is swamped in a small, busy team, and a rare class
# is then free to turn into "hard tasks of the common class".
SHRINKAGE_PER_ANSWER = 0.003
VOTE_ANCHOR = 4.5
# Before any evidence, a crowd is taken to have got seven of ten answers right.
PRIOR_HITS, PRIOR_ANSWERS = 7.0, 10.0


class AnswerMatrix:
    """Answers as a sparse matrix of tasks by (worker, label). Tables here hold a task a column."""

    def __init__(self, answers: Answers) -> None:
        # SciPy takes longer to import than GLAD takes to fit, so only these models pay for it.
        from scipy.sparse import csr_array

        self.answers = answers
        cells = answers.worker.astype(np.intp) * answers.n_classes + answers.label
        self._matrix = csr_array(
            (np.ones(len(cells), answers.precision), cells, np.append(0, np.cumsum(answers.counts))),
            shape=(answers.n_tasks, answers.n_workers * answers.n_classes),
        )
        self._transposed = self._matrix.T

    def tally(self, posterior: Floats) -> Floats:
        """Count the answers in a (worker, label, state) table, splitting each task among its states."""
        counts: Floats = self._transposed @ np.ascontiguousarray(posterior.T, self.answers.precision)
        return counts.reshape(self.answers.n_workers, self.answers.n_classes, -1)

    def add_up(self, table: Floats) -> Floats:
        """Sum a (worker, label, state) table over each task's answers."""
        sums = self._matrix @ np.ascontiguousarray(table, self.answers.precision).reshape(-1, table.shape[2])
        return np.ascontiguousarray(sums.T)


def fit_confusions(
    matrix: AnswerMatrix, *, subtypes: int, shrinkage: float, max_iter: int, tol: float
) -> Estimate:
    """Run EM on a model in which each class has `subtypes` kinds of task, each with its own confusions.

    Every row of a worker's matrix is pulled, with the weight of `shrinkage` answers, towards the worker's
    overall accuracy, and that towards the crowd's. So a worker with three answers gets a sensible matrix.
    """
    answers = matrix.answers
    n_classes, n_tasks = answers.n_classes, answers.n_tasks
    if answers.n_workers * n_classes**2 * subtypes > MAX_TABLE_CELLS:
        raise ValueError(
            f"{n_classes} classes and {answers.n_workers} workers are too many for confusion matrices. "
            "Use GLAD or the majority vote."
        )
    votes = np.ascontiguousarray(answers.vote_shares().T, answers.precision)
    known = np.flatnonzero(answers.gold != UNKNOWN)
    allowed = np.arange(n_classes)[:, None] == answers.gold[known]
    gold_scores = np.where(allowed, 0, -np.inf).repeat(subtypes, axis=0)
    right = np.eye(n_classes, dtype=answers.precision).repeat(subtypes, axis=1)
    wrong = (1 - right) / (n_classes - 1)
    given = np.bincount(answers.worker).astype(answers.precision)
    pull = (shrinkage + SHRINKAGE_PER_ANSWER * given)[:, None, None]
    anchor = _vote_anchor(votes, answers.counts)

    posterior = votes.copy()
    posterior[:, known] = allowed
    states = (posterior[:, None] * _agreement_levels(votes, subtypes)).reshape(-1, n_tasks)
    converged, n_iter = False, 0
    while not converged and n_iter < max_iter:
        counts = matrix.tally(states)
        hits = np.einsum("wls,ls->w", counts, right)
        crowd = (hits.sum() + PRIOR_HITS) / (given.sum() + PRIOR_ANSWERS)
        accuracy = ((hits + CROWD_PRIOR * crowd) / (given + CROWD_PRIOR))[:, None, None]
        counts += CELL_PRIOR + pull * (wrong + accuracy * (right - wrong))
        counts /= np.einsum("wls->ws", counts)[:, None]

        sizes = states.sum(axis=1).reshape(n_classes, subtypes) + CELL_PRIOR
        class_sizes = posterior.sum(axis=1) + anchor + 1
        prior = sizes * (class_sizes / sizes.sum(axis=1))[:, None]
        scores = matrix.add_up(np.log(counts, out=counts))
        scores += np.log(prior).reshape(-1, 1)
        scores[:, known] += gold_scores
        states = softmax(scores)

        previous, posterior = posterior, states.reshape(n_classes, subtypes, n_tasks).sum(axis=1)
        converged = bool(np.abs(posterior - previous).sum() / (2 * n_tasks) < tol)
        n_iter += 1
    probabilities = np.ascontiguousarray(posterior.T, float)
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    return Estimate(probabilities, converged, n_iter)


def _vote_anchor(votes: Floats, counts: Ints) -> Floats:
    """Return extra tasks for the class prior, in the classes that lead the votes.

    With three answers a task, EM alone lets one class swallow another. The anchor fades as answers grow,
    because noisy votes overstate the rare classes.
    """
    leaders = votes**2
    anchor: Floats = leaders @ (VOTE_ANCHOR / counts**2 / leaders.sum(axis=0))
    return anchor


def _agreement_levels(votes: Floats, subtypes: int) -> Floats:
    """Start the subtypes as levels of agreement. Unlike a random start, this ignores order and names."""
    top = subtypes - 1
    return np.stack([math.comb(top, m) * votes**m * (1 - votes) ** (top - m) for m in range(subtypes)], 1)
