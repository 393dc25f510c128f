"""Reading tasks and answers in bulk, as arrays for a fit. The answers come by hand-written SQL."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Max, QuerySet
from django.utils.translation import gettext
from numpy.typing import NDArray

from crowd.models import ANSWERED, Assignment, Check, Enrollment, Task
from kataribe.core.db.columns import read_numbers
from kataribe.core.db.sql import joining, marks
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Progress

Ints = NDArray[np.int64]
_TASKS_A_READ = 1000
_COUNTED = (Assignment.State.COUNTED,)
_ROWS_A_READ = 20_000
_SOURCES, _LABELS = 1_000_000, 100
# One column is quicker to read than three.
_REST = f"(enrollment_id * {_SOURCES} + COALESCE(source_id, 0)) * {_LABELS} + label"
_NARROW = (np.int32, np.int32, np.int8, np.int32)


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
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return AnswerArrays(*(np.concatenate([own, more], dtype=own.dtype) for own, more in pairs))

    def share_with(self, longer: "AnswerArrays") -> None:
        """Free this memory, and look at the start of arrays that begin with the same answers."""
        self.tasks, self.workers, self.labels = (each[: len(self)] for each in vars(longer).values())


def as_array(rows: Sequence[tuple[Any, ...]], width: int) -> Ints:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width)


def _joined(fields: Sequence[str], condition: str, values: list[int], states: Sequence[int]) -> list[str]:
    """Return each field of some answers as one text. Reading rows would take twice as long."""
    statement = f"""
        SELECT {", ".join(f"{joining()}(CAST({field} AS TEXT), ',')" for field in fields)}
        FROM crowd_assignment WHERE {condition} AND state IN ({marks(states)})"""
    with connection.cursor() as cursor:
        cursor.execute(statement, [*values, *map(int, states)])
        return [text or "" for text in cursor.fetchone()]


def _of_tasks(task_ids: list[int]) -> tuple[str, list[int]]:
    return f"task_id IN ({marks(task_ids)})", task_ids


def _numbers(texts: Sequence[str]) -> Ints:
    return np.array([np.fromstring(text, np.int64, sep=",") for text in texts])


def read_answers(
    task_ids: Ints, progress: Progress = SILENT, *, states: Sequence[int] = _COUNTED
) -> AnswerArrays:
    """Return the answers to these tasks, earlier tasks first."""
    return read_with_sources(task_ids, progress, states=states)[0]


def read_with_sources(
    task_ids: Ints, progress: Progress = SILENT, *, states: Sequence[int] = _COUNTED
) -> tuple[AnswerArrays, Ints]:
    """Return the answers to these tasks, earlier tasks first, and the id of each one's source or 0."""
    answers, source_ids = read_narrow(task_ids := np.sort(task_ids), progress, states)
    answers = answers.where(order := answers.tasks.argsort(kind="stable"))
    workers, labels = answers.workers.astype(np.int64), answers.labels.astype(np.int64)
    return AnswerArrays(task_ids[answers.tasks], workers, labels), source_ids[order]


def read_narrow(
    task_ids: Ints, progress: Progress = SILENT, states: Sequence[int] = _COUNTED
) -> tuple[AnswerArrays, Ints]:
    """Return the answers to these ascending tasks in any order and in narrow types, and their sources' ids.

    An answer's task is its place in `task_ids`.
    """
    # A buffer grows in place, where joining parts would take twice the memory.
    reads, buffers = _reads(task_ids), [bytearray() for _ in _NARROW]
    for number, (condition, values) in enumerate(reads):
        progress(gettext("Reading answers"), number, len(reads))
        tasks, rest = _numbers(_joined(("task_id", _REST), condition, values, states))
        places = task_ids.searchsorted(tasks)
        wanted = task_ids.take(places, mode="clip") == tasks
        rest, labels = np.divmod(rest[wanted], _LABELS)
        columns = places[wanted], rest // _SOURCES, labels, rest % _SOURCES
        for buffer, column, kind in zip(buffers, columns, _NARROW, strict=True):
            buffer += column.astype(kind).tobytes()
    places, enrollments, labels, source_ids = map(np.frombuffer, buffers, _NARROW)
    return AnswerArrays(places, _workers_of(enrollments), labels), source_ids


def _reads(task_ids: Ints) -> list[tuple[str, list[int]]]:
    """For most of all tasks, going through the table in order is twice as quick as using its index."""
    if len(task_ids) > _ROWS_A_READ and 2 * len(task_ids) > _last_id(Task):
        starts = range(0, _last_id(Assignment) + 1, _ROWS_A_READ)
        return [("id >= %s AND id < %s AND task_id > 0", [start, start + _ROWS_A_READ]) for start in starts]
    return [_of_tasks(ids) for ids in batched(task_ids.tolist(), _TASKS_A_READ)]


def _last_id(model: type[Task | Assignment]) -> int:
    return int(model.objects.aggregate(last=Max("pk", default=0))["last"])


def _workers_of(enrollments: Ints) -> Ints:
    if not len(enrollments):
        return enrollments
    first, last = int(enrollments.min()), int(enrollments.max())
    known = read_numbers(Enrollment.objects.filter(pk__range=(first, last)), "worker")
    workers = np.zeros(last + 1, enrollments.dtype)
    workers[known["pk"]] = known["worker"]
    return workers[enrollments]


def read_in_full(task_ids: list[int]) -> tuple[Ints, NDArray[np.object_]]:
    """Return rows of task, enrolment, label, state, source and milliseconds (or -1), and their ISO times."""
    time = "COALESCE(SUBSTR(CAST(answered_at AS TEXT), 1, 19) || 'Z', '')"
    optional = ("COALESCE(source_id, 0)", "COALESCE(milliseconds, -1)")
    fields = ("id", "task_id", "enrollment_id", "label", "state", *optional, time)
    *texts, times = _joined(fields, *_of_tasks(task_ids), ANSWERED)
    numbers = _numbers(texts)
    order = np.lexsort(numbers[:2])
    return numbers[1:].T[order], np.array(times.replace(" ", "T").split(","), object)[order]


def read_check_answers(
    campaign_ids: Sequence[int], checks: QuerySet[Check] | None = None, *, counted_only: bool = True
) -> AnswerArrays:
    """Return the campaigns' answers to checks. `counted_only` leaves out those of excluded workers."""
    condition = f"campaign_id IN ({marks(campaign_ids)}) AND known_id IS NOT NULL"
    fields = ("known_id", "enrollment_id", "label")
    known, enrollments, labels = _numbers(_joined(fields, condition, list(campaign_ids), ANSWERED))
    kept = np.ones(len(known), bool)
    if counted_only:
        excluded = Enrollment.objects.filter(campaign__in=campaign_ids, excluded=True)
        kept &= ~np.isin(enrollments, list(excluded.values_list("pk", flat=True)))
    if checks is not None:
        kept &= np.isin(known, list(checks.values_list("pk", flat=True)))
    return AnswerArrays(-known, _workers_of(enrollments), labels).where(kept)


def read_gold(
    campaign_ids: Sequence[int], question_ids: Sequence[int], *, counted_only: bool = True
) -> tuple[AnswerArrays, dict[int, int]]:
    """Return the answers to the gold questions that were mixed in, and the right label of each."""
    gold = Check.objects.filter(kind=Check.Kind.GOLD, active=True, question__in=question_ids)
    answers = read_check_answers(campaign_ids, gold, counted_only=counted_only)
    asked = set(answers.tasks.tolist())
    return answers, {-pk: label for pk, label in gold.values_list("pk", "label") if -pk in asked}
