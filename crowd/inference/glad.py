"""GLAD (Whitehill et al. 2009) for any number of classes."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .base import AnswerModel, Estimate
from .encoding import UNKNOWN, Answers


class GLAD(AnswerModel):
    """An answer is right with probability sigmoid(alpha * exp(b)), with alpha and b drawn from N(1, 1)."""

    def __init__(
        self, classes: Iterable[Any] | None = None, *, max_iter: int = 1000, tol: float = 1e-3
    ) -> None:
        super().__init__(classes)
        self.max_iter = max_iter
        self.tol = tol

    def _estimate(self, answers: Answers) -> Estimate:
        task, worker, k = answers.task, answers.worker, answers.n_classes
        cell = answers.label.astype(np.intp) * answers.n_tasks + task
        known = np.flatnonzero(answers.gold != UNKNOWN)
        theta = np.ones(answers.n_workers + answers.n_tasks)
        alpha, b = theta[: answers.n_workers], theta[answers.n_workers :]
        last, damping = np.zeros_like(theta), np.ones_like(theta)
        converged, n_iter = False, 0
        while True:
            ease = np.exp(b)[task]
            x = alpha[worker] * ease
            q = np.bincount(cell, x + np.log(k - 1), k * answers.n_tasks).reshape(k, -1).astype(float)
            q[answers.gold[known], known] += 1e9
            q = np.exp(q - q.max(axis=0))
            q /= q.sum(axis=0)
            if converged or n_iter >= self.max_iter:
                return Estimate(q.T.copy(), converged, n_iter, alpha, -b)
            p = 0.5 + 0.5 * np.tanh(x / 2)
            residual, weight = q.ravel()[cell] - p, p * (1 - p)
            slope = np.concatenate([np.bincount(worker, residual * ease), np.bincount(task, residual * x)])
            curve = np.concatenate([np.bincount(worker, weight * ease**2), np.bincount(task, weight * x**2)])
            step = np.clip((slope + 1 - theta) / (curve + 1), -0.5, 0.5)
            # A parameter that overshoots takes shorter steps, or it can swing for ever.
            damping = np.where(step * last < 0, damping / 2, np.minimum(damping * 1.2, 1))
            theta += damping * step
            last, n_iter = step, n_iter + 1
            converged = bool(np.abs(step).max() < self.tol)
