"""Dawid and Skene's model (1979), with priors for workers who gave few answers."""

from collections.abc import Iterable
from typing import Any

from .base import AnswerModel, Estimate
from .confusion import AnswerMatrix, fit_confusions
from .encoding import Answers


class DawidSkene(AnswerModel):
    """Each worker has a confusion matrix, so a steady bias is corrected and not just discounted.

    The fit has converged when a sweep moves less than `tol` of probability a task, on average.
    """

    def __init__(
        self,
        classes: Iterable[Any] | None = None,
        *,
        shrinkage: float = 5.0,
        max_iter: int = 500,
        tol: float = 1e-4,
    ) -> None:
        super().__init__(classes)
        self.shrinkage = shrinkage
        self.max_iter = max_iter
        self.tol = tol

    def _estimate(self, answers: Answers) -> Estimate:
        return fit_confusions(
            AnswerMatrix(answers), subtypes=1, shrinkage=self.shrinkage, max_iter=self.max_iter, tol=self.tol
        )
