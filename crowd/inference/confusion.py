"""Fit a confusion matrix for each worker: the core of Dawid-Skene and of the calibrated model."""

import math
from dataclasses import replace

import numpy as np

from crowd.inference.base import Estimate, softmax
from crowd.inference.encoding import UNKNOWN, EncodedAnswers, Floats
from crowd.inference.ids import Ints
from kataribe.core.errors import InputError

MAX_TABLE_CELLS = 100_000_000
CROWD_PRIOR = 5.0  # Answers' worth of belief that a worker is as accurate as the crowd.
CELL_PRIOR = 0.5
# A prior that grows with a worker's answers. A fixed one is swamped in a small, busy team, and a rare class
# is then free to turn into "hard tasks of the common class".
SHRINKAGE_PER_ANSWER = 0.003
# Tasks' worth of class prior taken from the votes: in all, and for each task over its answers squared.
ANCHOR_IN_ALL, ANCHOR_PER_TASK = 150.0, 4.5
# Before any evidence, a crowd is taken to have got seven of ten answers right.
PRIOR_HITS, PRIOR_ANSWERS = 7.0, 10.0
FULL_VOTE_VARIETY = 0.25
LIAR_ANSWERS = 10  # A proven liar has this many, and is right half as often as chance or less.
UNANIMITY_MARGIN = 0.05


class AnswerMatrix:
    """Answers as a sparse matrix of tasks by (worker, label). Tables here hold a task a column."""

    def __init__(self, answers: EncodedAnswers) -> None:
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
    if subtypes < 1 or shrinkage < 0:
        raise ValueError(f"subtypes ({subtypes}) must be at least 1, and shrinkage ({shrinkage}) at least 0.")
    if answers.n_workers * n_classes**2 * subtypes > MAX_TABLE_CELLS:
        raise InputError(
            "{classes} classes and {workers} workers are too many for confusion matrices. "
            "Use GLAD or the majority vote.",
            classes=f"{n_classes:,}",
            workers=f"{answers.n_workers:,}",
        )
    votes = _opening_votes(matrix)
    known = np.flatnonzero(answers.gold != UNKNOWN)
    allowed = np.arange(n_classes)[:, None] == answers.gold[known]
    gold_scores = np.where(allowed, 0, -np.inf).repeat(subtypes, axis=0)
    right = np.eye(n_classes, dtype=answers.precision).repeat(subtypes, axis=1)
    wrong = (1 - right) / (n_classes - 1)
    given = np.bincount(answers.worker).astype(answers.precision)
    pull = (shrinkage + SHRINKAGE_PER_ANSWER * given)[:, None, None]
    anchor = _vote_anchor(votes, answers.counts)

    posterior: Floats = votes.copy()
    posterior[:, known] = allowed
    states: Floats = (posterior[:, None] * _agreement_levels(votes, subtypes)).reshape(-1, n_tasks)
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
    return Estimate(np.ascontiguousarray(posterior.T, float), converged, n_iter)


def uphold_unanimity(answers: EncodedAnswers, estimate: Estimate) -> Estimate:
    """Keep a class that nobody disputed on top, by a small margin, unless only proven liars chose it.

    A class prior of 98% would otherwise erase every rare class that is backed by workers with no record.
    """
    probabilities = estimate.probabilities.copy()
    given = np.bincount(answers.worker)
    hits = np.bincount(answers.worker, probabilities.take(answers.cells()))
    credible = (given < LIAR_ANSWERS) | (hits / given > 0.5 / answers.n_classes)
    backed = np.bincount(answers.task, credible.take(answers.worker)) > 0
    tasks, chosen = np.nonzero((answers.vote_shares() == 1) & backed[:, None])
    rivals = probabilities[tasks]
    rivals[np.arange(len(tasks)), chosen] = 0
    needed = rivals.max(axis=1) + UNANIMITY_MARGIN
    probabilities[tasks, chosen] = np.maximum(probabilities[tasks, chosen], needed)
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    return replace(estimate, probabilities=probabilities)


def _opening_votes(matrix: AnswerMatrix) -> Floats:
    """Return vote shares that discount workers who nearly always press the same key.

    Such workers agree with each other perfectly, so from a plain vote EM would take them for the experts.
    """
    answers = matrix.answers
    uses = matrix.tally(np.ones((1, answers.n_tasks)))[:, :, 0].astype(float)
    crowd = uses.sum(axis=0) / uses.sum()
    own = (uses + crowd) / (uses.sum(axis=1, keepdims=True) + 1)
    # The chance that two of a worker's answers differ, against the crowd's, which may be nil.
    variety = (1 + 1e-6 - (own**2).sum(axis=1)) / (1 + 1e-6 - crowd @ crowd)
    weights = np.minimum(variety / FULL_VOTE_VARIETY, 1)
    votes = matrix.add_up(weights[:, None, None] * np.eye(answers.n_classes))
    votes /= votes.sum(axis=0)
    return votes


def _vote_anchor(votes: Floats, counts: Ints) -> Floats:
    """Return extra tasks for the class prior, in the classes that lead the votes.

    With few tasks, or few answers to each, EM alone lets one class swallow another. The anchor fades as
    either grows, because noisy votes overstate the rare classes.
    """
    leaders = votes**2
    weights = ANCHOR_IN_ALL / len(counts) + ANCHOR_PER_TASK / counts**2
    anchor: Floats = leaders @ (weights / leaders.sum(axis=0))
    return anchor


def _agreement_levels(votes: Floats, subtypes: int) -> Floats:
    """Start the subtypes as levels of agreement. Unlike a random start, this ignores order and names."""
    top = subtypes - 1
    return np.stack([math.comb(top, m) * votes**m * (1 - votes) ** (top - m) for m in range(subtypes)], 1)
