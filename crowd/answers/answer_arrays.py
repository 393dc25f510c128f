"""Reading tasks and answers in bulk, as arrays for a fit. The answers come by hand-written SQL."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext
from numpy.typing import NDArray

from crowd.models import ANSWERED, Assignment, Check, Task
from kataribe.core.db.bulk import scan
from kataribe.core.db.sql import joining, marks
from kataribe.core.jobs.progress import SILENT, Progress

Ints = NDArray[np.int64]
Columns = NDArray[np.void]  # Rows of integers, whose columns are read by name.
_TASKS_A_READ = 1000
_COUNTED = (Assignment.State.COUNTED,)
_LABELS = 1000
_SOURCE_AND_LABEL = f"COALESCE(source_id, 0) * {_LABELS} + label"  # Quicker to read than two columns.


@dataclass
class AnswerArrays:
    """Answers, as a fit takes them. It needs one id for each thing asked, so a check has its id negated."""

    tasks: Ints
    workers: Ints
    labels: Ints

    def __len__(self) -> int:
        return len(self.tasks)

    def where(self, chosen: NDArray[Any]) -> "AnswerArrays":
        return AnswerArrays(self.tasks[chosen], self.workers[chosen], self.labels[chosen])

    def joined(self, other: "AnswerArrays") -> "AnswerArrays":
        if not len(other):
            return self
        return AnswerArrays(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def as_array(rows: Sequence[tuple[Any, ...]], width: int) -> Ints:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width)


def _joined(fields: Sequence[str], tables: str, task_ids: list[int], states: Sequence[int]) -> list[str]:
    """Return each field of these tasks' answers as one text. Reading rows would take twice as long."""
    statement = f"""
        SELECT {", ".join(f"{joining()}(CAST({field} AS TEXT), ',')" for field in fields)} FROM {tables}
        WHERE task_id IN ({marks(task_ids)}) AND state IN ({marks(states)})"""
    with connection.cursor() as cursor:
        cursor.execute(statement, [*task_ids, *map(int, states)])
        return [text or "" for text in cursor.fetchone()]


def _numbers(texts: Sequence[str]) -> Ints:
    return np.array([np.fromstring(text, np.int64, sep=",") for text in texts])


def read_tasks(tasks: QuerySet[Task], *fields: str) -> Columns:
    """Return the tasks in the order of their ids, with the column `pk` and one for each field."""
    return np.fromiter(scan(tasks, *fields), [(name, np.int64) for name in ("pk", *fields)])


def read_answers(
    task_ids: Ints, progress: Progress = SILENT, *, states: Sequence[int] = _COUNTED
) -> AnswerArrays:
    """Return the answers to these tasks, earlier tasks first."""
    return _read(task_ids, "label", progress, states)


def read_with_sources(
    task_ids: Ints, progress: Progress = SILENT, *, states: Sequence[int] = _COUNTED
) -> tuple[AnswerArrays, Ints]:
    """Return the answers to these tasks, and the id of each one's source or 0."""
    answers = _read(task_ids, _SOURCE_AND_LABEL, progress, states)
    sources, answers.labels = np.divmod(answers.labels, _LABELS)
    return answers, sources


def _read(task_ids: Ints, label: str, progress: Progress, states: Sequence[int]) -> AnswerArrays:
    tables = "crowd_assignment JOIN crowd_enrollment e ON e.id = enrollment_id"
    parts = [np.empty((3, 0), np.int64)]
    for start in range(0, len(task_ids), _TASKS_A_READ):
        progress(gettext("Reading answers"), start, len(task_ids))
        ids = task_ids[start : start + _TASKS_A_READ].tolist()
        part = _numbers(_joined(("task_id", "worker_id", label), tables, ids, states))
        parts.append(part[:, part[0].argsort(kind="stable")])
    return AnswerArrays(*(np.concatenate([part[column] for part in parts]) for column in range(3)))


def read_in_full(task_ids: list[int]) -> tuple[Ints, NDArray[np.object_]]:
    """Return rows of task, enrolment, label, state, source and milliseconds (or -1), and their ISO times."""
    time = "COALESCE(SUBSTR(CAST(answered_at AS TEXT), 1, 19) || 'Z', '')"
    optional = ("COALESCE(source_id, 0)", "COALESCE(milliseconds, -1)")
    fields = ("id", "task_id", "enrollment_id", "label", "state", *optional, time)
    *texts, times = _joined(fields, "crowd_assignment", task_ids, ANSWERED)
    numbers = _numbers(texts)
    order = np.lexsort(numbers[:2])
    return numbers[1:].T[order], np.array(times.replace(" ", "T").split(","), object)[order]


def read_check_answers(
    campaign_ids: Sequence[int], checks: QuerySet[Check] | None = None, *, counted_only: bool = True
) -> AnswerArrays:
    answers = Assignment.objects.filter(campaign__in=campaign_ids, known__isnull=False, label__isnull=False)
    if counted_only:
        answers = answers.filter(enrollment__excluded=False)
    rows = as_array(list(answers.values_list("known", "enrollment__worker", "label")), 3)
    if checks is not None:
        rows = rows[np.isin(rows[:, 0], list(checks.values_list("pk", flat=True)))]
    return AnswerArrays(-rows[:, 0], rows[:, 1], rows[:, 2])


def read_gold(
    campaign_ids: Sequence[int], question_ids: Sequence[int], *, counted_only: bool = True
) -> tuple[AnswerArrays, dict[int, int]]:
    """Return the answers to the gold questions that were mixed in, and the right label of each."""
    gold = Check.objects.filter(kind=Check.Kind.GOLD, active=True, question__in=question_ids)
    answers = read_check_answers(campaign_ids, gold, counted_only=counted_only)
    asked = set(answers.tasks.tolist())
    return answers, {-pk: label for pk, label in gold.values_list("pk", "label") if -pk in asked}
