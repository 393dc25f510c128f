"""The plain vote."""

from .base import AnswerModel, Estimate
from .encoding import Answers


class MajorityVote(AnswerModel):
    """Each class's probability is its share of the task's answers."""

    def _estimate(self, answers: Answers) -> Estimate:
        return Estimate(answers.vote_shares())
