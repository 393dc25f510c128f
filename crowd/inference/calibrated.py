"""The most accurate model here, and the one whose probabilities come closest to how often it is right."""

from dataclasses import dataclass, replace

import numpy as np

from crowd.inference.base import AnswerModel, Estimate, softmax
from crowd.inference.confusion import CROWD_PRIOR, AnswerMatrix, fit_confusions, uphold_unanimity
from crowd.inference.encoding import EncodedAnswers, Floats

PRIOR_EVIDENCE = 2.0  # Keeps one or two answers from counting as a settled mean.


@dataclass(eq=False, kw_only=True)
class Calibrated(AnswerModel):
    """The weighted mean of two opinions whose faults differ.

    The first, with the weight `blend`, is Dawid-Skene with `subtypes` kinds of task in each class, which
    catches workers who err together but is too sure of itself. The second rests on the whole crowd's
    confusions and on the mean evidence of a task's answers, not the sum, because people share their
    mistakes: twenty answers split 14 to 6 leave nearly the doubt of ten split 7 to 3. `sharpness` scales it.
    """

    subtypes: int = 4
    shrinkage: float = 5.0
    blend: float = 0.35
    sharpness: float = 6.0
    max_iter: int = 500
    tol: float = 1e-4

    def _estimate(self, answers: EncodedAnswers) -> Estimate:
        if not 0 <= self.blend <= 1 or self.sharpness <= 0:
            raise ValueError(
                f"blend ({self.blend}) must be from 0 to 1, sharpness ({self.sharpness}) above 0."
            )
        matrix = AnswerMatrix(answers)
        first = fit_confusions(
            matrix, subtypes=self.subtypes, shrinkage=self.shrinkage, max_iter=self.max_iter, tol=self.tol
        )
        second = softmax(self.sharpness * _mean_evidence(matrix, first.probabilities.T)).T
        mean = self.blend * first.probabilities + (1 - self.blend) * second
        return uphold_unanimity(answers, replace(first, probabilities=mean))


def _crowd_confusions(counts: Floats) -> Floats:
    """Give each worker the crowd's confusions, with the odds of a right answer scaled to their record."""
    identity = np.eye(counts.shape[1])
    crowd = counts.sum(axis=0) + 1 + len(identity) * identity
    crowd /= crowd.sum(axis=0)
    seen = counts.sum(axis=1)
    given = seen.sum(axis=1)
    expected = seen @ crowd.diagonal() / given
    hits = np.einsum("wkk->w", counts)
    odds = (hits + CROWD_PRIOR * expected) / (given - hits + CROWD_PRIOR * (1 - expected))
    odds *= (1 - expected) / expected
    confusions: Floats = crowd * (1 + identity * (odds[:, None, None] - 1))
    confusions /= confusions.sum(axis=1, keepdims=True)
    return confusions


def _mean_evidence(matrix: AnswerMatrix, posterior: Floats) -> Floats:
    """Return each class's log likelihood, divided by the amount of evidence that the task has."""
    answers = matrix.answers
    confusions = _crowd_confusions(matrix.tally(posterior).astype(float))
    logs = np.log(confusions)
    # The log likelihood ratio that a worker's answer is expected to give the true class over another.
    gains = np.einsum("wlk,wlk->wk", confusions, logs - logs.mean(axis=2, keepdims=True))
    strength = gains @ posterior.mean(axis=1) * (answers.n_classes / (answers.n_classes - 1))
    amount = PRIOR_EVIDENCE + np.bincount(answers.task, (1 + strength).take(answers.worker))
    return matrix.add_up(logs) / amount
