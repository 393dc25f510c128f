"""GLAD (Whitehill et al. 2009) for any number of classes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowd.inference.base import AnswerModel, Estimate, softmax
from crowd.inference.encoding import UNKNOWN, EncodedAnswers, Floats
from crowd.inference.ids import Ints

BLOCK_ANSWERS = 65_536  # A block's temporaries stay in the processor's cache.
GOLD_SCORE = 1e30
MAX_STEP = 1.0
MOMENTUM = 0.3
NOISE = 1e-12  # A product of steps below this has no meaningful sign.


@dataclass(eq=False, kw_only=True)
class GLAD(AnswerModel):
    """An answer is right with probability sigmoid(alpha * exp(b)), and otherwise uniform over the rest.

    A worker's alpha and a task's b have N(1, 1) priors, and classes are equally likely. `abilities_` is
    alpha and `difficulties_` is -b. The fit has converged when the root mean square Newton step is
    below `tol` for both.
    """

    max_iter: int = 500
    tol: float = 3e-4

    def _estimate(self, answers: EncodedAnswers) -> Estimate:
        order = np.argsort(answers.counts, kind="stable")
        blocks = list(_blocks(answers, order))
        alpha = _Parameters(answers.n_workers, answers.precision)
        b = _Parameters(answers.n_tasks, answers.precision)
        converged, n_iter = False, 0
        while not converged and n_iter < self.max_iter:
            for block in blocks:
                block.add_derivatives(alpha, b)
            converged = max(alpha.step(), b.step()) < self.tol
            _rescale(alpha.value, b.value)
            n_iter += 1

        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        posterior = np.hstack([block.posterior(block.logits(alpha, b)[0]) for block in blocks], dtype=float)
        posterior /= posterior.sum(axis=0)
        return Estimate(
            posterior.T.take(place, axis=0),
            converged,
            n_iter,
            abilities=alpha.value.astype(float),
            difficulties=-b.value.take(place).astype(float),
        )


class _Parameters:
    """Values with an N(1, 1) prior, moved by safeguarded diagonal Newton steps."""

    def __init__(self, size: int, precision: type[np.floating[Any]]) -> None:
        self.value = np.ones(size, precision)
        # The likelihood's derivatives, gathered between steps.
        self.slope = np.zeros(size, precision)
        self.curvature = np.zeros(size, precision)
        self._damping = np.ones(size, precision)
        self._last_step = np.zeros(size, precision)
        self._move = np.zeros(size, precision)

    def step(self) -> float:
        """Move uphill, and return the root mean square of the undamped step."""
        step = (self.slope + 1 - self.value) / (self.curvature + 1)
        step.clip(-MAX_STEP, MAX_STEP, out=step)
        self.slope[:] = self.curvature[:] = 0
        turn = step * self._last_step
        # A value that swings back by over half its last step slows down, or it could swing for ever.
        swings = turn < -0.5 * self._last_step**2 - NOISE
        self._damping *= np.float32(1.5) - swings
        np.minimum(self._damping, 1, out=self._damping)
        self._move *= (turn > NOISE) * np.float32(MOMENTUM)
        self._move += self._damping * step
        self.value += self._move
        self._last_step = step
        return math.sqrt(np.square(step).mean())


def _rescale(alpha: Floats, b: Floats) -> None:
    """Step along (alpha * c, b - log c). Only the priors change there, so EM alone would crawl."""
    squares = float(np.square(alpha).sum())
    shift = (float(b.sum()) - len(b) + float(alpha.sum()) - squares) / (squares + len(b))
    shift = max(-0.5, min(0.5, shift))
    alpha *= math.exp(shift)
    b -= shift


class _Block:
    """Tasks with equally many answers, a column each, so that a sum over a task is a sum of rows."""

    def __init__(self, answers: EncodedAnswers, span: slice, tasks: Ints, rows: Ints) -> None:
        self.span = span
        self.worker = answers.worker.take(rows).astype(np.intp)
        columns = np.arange(len(tasks))
        self.cell = (answers.label.take(rows) * len(tasks) + columns).ravel()
        # An answer adds logit + log(K - 1) to its class's score; the second part never changes.
        votes = np.bincount(self.cell, minlength=answers.n_classes * len(tasks)).reshape(-1, len(tasks))
        self.base_scores = (votes * math.log(answers.n_classes - 1)).astype(answers.precision)
        gold = answers.gold.take(tasks)
        self.base_scores[gold[gold != UNKNOWN], columns[gold != UNKNOWN]] = GOLD_SCORE

    def logits(self, alpha: _Parameters, b: _Parameters) -> tuple[Floats, Floats]:
        """Return each answer's log odds of being right, and each task's ease."""
        ease = np.exp(b.value[self.span])
        logit = alpha.value.take(self.worker, mode="wrap")  # The cheapest bounds check.
        logit *= ease
        return logit, ease

    def posterior(self, logit: Floats) -> Floats:
        scores = self.base_scores.copy()
        np.add.at(scores.ravel(), self.cell, logit.ravel())
        return softmax(scores)

    def add_derivatives(self, alpha: _Parameters, b: _Parameters) -> None:
        logit, ease = self.logits(alpha, b)
        residual = self.posterior(logit).take(self.cell, mode="wrap").reshape(logit.shape)
        # sigmoid(x) is 1/2 + tanh(x / 2) / 2, which is quicker and cannot overflow.
        excess = np.tanh(logit * 0.5)
        excess *= 0.5
        residual -= excess
        residual -= 0.5
        excess *= excess
        variance = np.subtract(0.25, excess, out=excess)

        b.slope[self.span] = np.einsum("at,at->t", residual, logit)
        logit *= logit
        b.curvature[self.span] = np.einsum("at,at->t", variance, logit)
        residual *= ease
        variance *= ease * ease
        np.add.at(alpha.slope, self.worker.ravel(), residual.ravel())
        np.add.at(alpha.curvature, self.worker.ravel(), variance.ravel())


def _blocks(answers: EncodedAnswers, order: Ints) -> Iterator[_Block]:
    """Cut the tasks, which `order` lists by their number of answers, into blocks."""
    first_rows = np.cumsum(answers.counts) - answers.counts
    counts = answers.counts.take(order)
    start = 0
    while start < len(order):
        depth = int(counts[start])
        stop = min(int(counts.searchsorted(depth, "right")), start + BLOCK_ANSWERS // depth + 1)
        tasks = order[start:stop]
        yield _Block(answers, slice(start, stop), tasks, first_rows.take(tasks) + np.arange(depth)[:, None])
        start = stop
