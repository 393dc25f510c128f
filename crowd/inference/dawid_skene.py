"""Dawid and Skene's model (1979), with priors for workers who gave few answers."""

from dataclasses import dataclass

from crowd.inference.base import AnswerModel, Estimate
from crowd.inference.confusion import AnswerMatrix, fit_confusions, uphold_unanimity
from crowd.inference.encoding import EncodedAnswers


@dataclass(eq=False, kw_only=True)
class DawidSkene(AnswerModel):
    """Each worker has a confusion matrix, so a steady bias is corrected and not just discounted.

    The fit has converged when a sweep moves less than `tol` of probability a task, on average.
    """

    shrinkage: float = 5.0
    max_iter: int = 500
    tol: float = 1e-4

    def _estimate(self, answers: EncodedAnswers) -> Estimate:
        estimate = fit_confusions(
            AnswerMatrix(answers), subtypes=1, shrinkage=self.shrinkage, max_iter=self.max_iter, tol=self.tol
        )
        return uphold_unanimity(answers, estimate)
