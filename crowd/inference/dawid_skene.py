"""Dawid and Skene's model (1979), with priors for workers who gave few answers."""

from crowd.inference.base import AnswerModel, Estimate
from crowd.inference.confusion import AnswerMatrix, fit_confusions, uphold_unanimity
from crowd.inference.encoding import EncodedAnswers
from crowd.inference.ids import Ids


class DawidSkene(AnswerModel):
    """Each worker has a confusion matrix, so a steady bias is corrected and not just discounted.

    The fit has converged when a sweep moves less than `tol` of probability a task, on average.
    """

    def __init__(
        self,
        classes: Ids | None = None,
        *,
        shrinkage: float = 5.0,
        max_iter: int = 500,
        tol: float = 1e-4,
    ) -> None:
        super().__init__(classes)
        self.shrinkage = shrinkage
        self.max_iter = max_iter
        self.tol = tol

    def _estimate(self, answers: EncodedAnswers) -> Estimate:
        estimate = fit_confusions(
            AnswerMatrix(answers), subtypes=1, shrinkage=self.shrinkage, max_iter=self.max_iter, tol=self.tol
        )
        return uphold_unanimity(answers, estimate)
