"""Tasks and answers in bulk, as arrays for a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext
from numpy.typing import NDArray

from crowd.models import Assignment, Check, Task
from kataribe.core.database import chunks
from kataribe.core.progress import SILENT, Progress
from kataribe.core.statements import marks

Ints = NDArray[np.int64]
_TASKS_A_READ = 1000


@dataclass
class Answers:
    """An answer to a check has the check's id, negated, as its task."""

    tasks: Ints
    workers: Ints
    labels: Ints

    def __len__(self) -> int:
        return len(self.tasks)

    def where(self, chosen: NDArray[Any]) -> "Answers":
        return Answers(self.tasks[chosen], self.workers[chosen], self.labels[chosen])

    def joined(self, other: "Answers") -> "Answers":
        if not len(other):
            return self
        return Answers(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def as_array(rows: Sequence[tuple[Any, ...]], width: int) -> Ints:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width)


def _fetch(statement: str, *values: int) -> list[tuple[Any, ...]]:
    """The ORM would spend longer on a thousand ids than the database does on their answers."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def read_tasks(tasks: QuerySet[Task], *fields: str) -> Ints:
    """A column for the id and each field, in the order of ids."""
    width = len(fields) + 1
    return np.concatenate(
        [as_array([], width), *(as_array(chunk, width) for chunk in chunks(tasks, *fields))]
    )


def read_answers(
    task_ids: Ints, progress: Progress = SILENT, *, states: Sequence[int] = (Assignment.State.COUNTED,)
) -> Answers:
    """The answers to these tasks, earlier tasks first."""
    parts = [as_array([], 3)]
    for start in range(0, len(task_ids), _TASKS_A_READ):
        progress(gettext("Reading answers"), start, len(task_ids))
        ids = task_ids[start : start + _TASKS_A_READ].tolist()
        statement = f"""
            SELECT task_id, worker_id, label FROM crowd_assignment
            JOIN crowd_enrollment e ON e.id = enrollment_id
            WHERE task_id IN ({marks(ids)}) AND state IN ({marks(states)}) ORDER BY task_id"""
        parts.append(as_array(_fetch(statement, *ids, *map(int, states)), 3))
    return Answers(*(np.concatenate([part[:, column] for part in parts]) for column in range(3)))


def answers_with_times(task_ids: list[int]) -> list[tuple[int, int, int, int, str]]:
    """Task, enrolment, label, state and the time in ISO 8601, as text since parsing it would take longest."""
    statement = f"""
        SELECT task_id, enrollment_id, label, state,
            REPLACE(SUBSTR(CAST(answered_at AS TEXT), 1, 19), ' ', 'T') || 'Z'
        FROM crowd_assignment
        WHERE task_id IN ({marks(task_ids)}) AND label IS NOT NULL ORDER BY task_id, id"""
    return _fetch(statement, *task_ids)


def read_check_answers(
    campaign_ids: Sequence[int], checks: QuerySet[Check] | None = None, *, counted_only: bool = True
) -> Answers:
    answers = Assignment.objects.filter(campaign__in=campaign_ids, known__isnull=False, label__isnull=False)
    if counted_only:
        answers = answers.filter(enrollment__excluded=False)
    rows = as_array(list(answers.values_list("known", "enrollment__worker", "label")), 3)
    if checks is not None:
        rows = rows[np.isin(rows[:, 0], list(checks.values_list("pk", flat=True)))]
    return Answers(-rows[:, 0], rows[:, 1], rows[:, 2])


def read_gold(
    campaign_ids: Sequence[int], question_ids: Sequence[int], *, counted_only: bool = True
) -> tuple[Answers, dict[int, int]]:
    """The answers to the gold questions that were mixed in, and the right label of each."""
    gold = Check.objects.filter(kind=Check.Kind.GOLD, active=True, question__in=question_ids)
    answers = read_check_answers(campaign_ids, gold, counted_only=counted_only)
    asked = set(answers.tasks.tolist())
    return answers, {-pk: label for pk, label in gold.values_list("pk", "label") if -pk in asked}
