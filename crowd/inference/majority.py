"""The plain vote."""

import numpy as np

from .base import AnswerModel, Estimate
from .encoding import Answers


class MajorityVote(AnswerModel):
    """Each class's probability is its share of the task's answers."""

    def _estimate(self, answers: Answers) -> Estimate:
        cell = answers.task.astype(np.intp) * answers.n_classes + answers.label
        votes = np.bincount(cell, minlength=answers.n_tasks * answers.n_classes)
        return Estimate(votes.reshape(answers.n_tasks, -1) / answers.counts[:, None])
