"""How often the crowd gave a model's likeliest label, for each feature."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Count

from annotation.changes import CHANGES, NO_CHANGE
from crowd.answers import answer_arrays
from crowd.campaigns import predictions
from crowd.models import Campaign, Question, Task

_MOST_COMPARED = 50_000


@dataclass(frozen=True)
class Agreement:
    """How often the crowd and the model agree on one feature.

    Most tasks are "no change" on both sides, so those where the crowd saw a change are counted apart.
    """

    feature: str
    name: str
    predictions: int
    compared: int
    agreed: int
    changes: int
    changes_agreed: int


def by_feature(campaign: Campaign) -> list[Agreement]:
    """Compare with each task's commonest answer, which no prediction has touched. Ties are left out."""
    if not campaign.predictions.exists():
        return []
    tasks = campaign.tasks.filter(prediction__isnull=False).exclude(status=Task.Status.VOID)
    first = tasks.filter(answered__gt=0).order_by("pk").values_list("pk", "question")[:_MOST_COMPARED]
    ids, questions = answer_arrays.as_array(list(first), 2).T
    answers, guesses = answer_arrays.read_answers(ids), predictions.read(ids)
    votes = np.zeros((len(ids), len(CHANGES)), int)
    np.add.at(votes, (np.searchsorted(ids, answers.tasks), answers.labels), 1)
    decided = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
    chosen = votes.argmax(axis=1)
    agreed = chosen == np.array([guesses[pk] for pk in ids.tolist()]).reshape(votes.shape).argmax(axis=1)
    counts = dict(tasks.order_by().values_list("question").annotate(Count("pk")))
    found = []
    for question in Question.objects.filter(pk__in=counts).order_by("pk"):
        compared = decided & (questions == question.pk)
        changes = compared & (chosen < NO_CHANGE)
        figures = (int(among.sum()) for among in (compared, compared & agreed, changes, changes & agreed))
        found.append(Agreement(question.key, question.local["name"], counts[question.pk], *figures))
    return found
