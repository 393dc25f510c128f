from crowd.models.answers import ANSWERED, AnswerSource, Assignment, Check, Pseudonym, Report
from crowd.models.people import QUESTION_WORTH, Claim, Enrollment, Erased, Link, Reason, Visit, Worker
from crowd.models.steering import Allocation, Prediction
from crowd.models.tasks import HAS_FREE_SLOT, MAX_QUOTA, Campaign, Item, Overlap, Question, Snapshot, Task
from crowd.models.terms import Terms

__all__ = [
    "ANSWERED",
    "HAS_FREE_SLOT",
    "MAX_QUOTA",
    "QUESTION_WORTH",
    "Allocation",
    "AnswerSource",
    "Assignment",
    "Campaign",
    "Check",
    "Claim",
    "Enrollment",
    "Erased",
    "Item",
    "Link",
    "Overlap",
    "Prediction",
    "Pseudonym",
    "Question",
    "Reason",
    "Report",
    "Snapshot",
    "Task",
    "Terms",
    "Visit",
    "Worker",
]
