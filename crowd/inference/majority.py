"""The plain vote."""

from crowd.inference.base import AnswerModel, Estimate
from crowd.inference.encoding import EncodedAnswers


class MajorityVote(AnswerModel):
    """Each class's probability is its share of the task's answers."""

    def _estimate(self, answers: EncodedAnswers) -> Estimate:
        return Estimate(answers.vote_shares())
