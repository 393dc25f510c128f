"""Answers in bulk, as arrays: read for a fit, or stored from a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from numpy.typing import NDArray

from crowd import slots
from crowd.models import ANSWERED, Assignment, Campaign, Enrollment, Task, Worker
from kataribe.core.database import CHUNK_ROWS, by_amount, chunks, insert
from kataribe.core.exports import batched
from kataribe.core.progress import SILENT, Progress

Ints = NDArray[np.int64]
_TASKS_A_READ = 1000


@dataclass
class Answers:
    tasks: Ints
    workers: Ints
    labels: Ints

    def __len__(self) -> int:
        return len(self.tasks)


def as_array(rows: Sequence[tuple[Any, ...]], width: int) -> Ints:
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width)


def read_tasks(tasks: QuerySet[Task], *fields: str) -> Ints:
    """A column for the id and each field, in the order of ids."""
    width = len(fields) + 1
    return np.concatenate(
        [as_array([], width), *(as_array(chunk, width) for chunk in chunks(tasks, *fields))]
    )


def read_answers(task_ids: Ints, progress: Progress = SILENT, *, with_surplus: bool = False) -> Answers:
    """The answers to these tasks, earlier tasks first."""
    states = ANSWERED if with_surplus else [Assignment.State.COUNTED]
    answers = Assignment.objects.filter(state__in=states).order_by("task")
    parts = [as_array([], 3)]
    for start in range(0, len(task_ids), _TASKS_A_READ):
        progress(gettext("Reading answers"), start, len(task_ids))
        chunk = answers.filter(task__in=task_ids[start : start + _TASKS_A_READ].tolist())
        parts.append(as_array(list(chunk.values_list("task", "enrollment__worker", "label")), 3))
    return Answers(*(np.concatenate([part[:, column] for part in parts]) for column in range(3)))


def worker_ids(names: list[str]) -> dict[str, int]:
    """Of the workers that exist."""
    batches = (Worker.objects.filter(name__in=batch) for batch in batched(names, CHUNK_ROWS))
    return {name: pk for workers in batches for name, pk in workers.values_list("name", "pk")}


def enrol(campaign: Campaign, names: list[str], simulated: set[str]) -> Ints:
    """The enrolment of each named worker. A name is one person in every campaign."""
    enrollments: dict[str, int] = {}
    for batch in batched(names, CHUNK_ROWS):
        with slots.locked(campaign.pk):
            workers = [Worker(name=name, simulated=name in simulated) for name in batch]
            Worker.objects.bulk_create(workers, ignore_conflicts=True)
            new = [Enrollment(campaign=campaign, worker_id=pk) for pk in worker_ids(batch).values()]
            Enrollment.objects.bulk_create(new, ignore_conflicts=True)
            enrollments.update(
                campaign.enrollments.filter(worker__name__in=batch).values_list("worker__name", "pk")
            )
    return np.array([enrollments[name] for name in names], np.int64)


def store(campaign: Campaign, rows: Ints, progress: Progress = SILENT) -> int:
    """Store rows of (task, enrolment, label, state), sorted by task. A worker's earlier answer stands."""
    added = 0
    for start in range(0, len(rows), CHUNK_ROWS):
        progress(gettext("Storing answers"), start, len(rows))
        chunk = rows[start : start + CHUNK_ROWS].tolist()
        with slots.locked(campaign.pk) as locked:
            added += _store_chunk(locked, chunk)
    return added


def _store_chunk(campaign: Campaign, rows: list[list[int]]) -> int:
    tasks = Task.objects.filter(pk__in={row[0] for row in rows})
    earlier = Assignment.objects.filter(task__in=tasks).values_list("task", "enrollment", "pk", "state")
    known = {(task, enrollment): (pk, state) for task, enrollment, pk, state in earlier}
    rows = [row for row in rows if known.get((row[0], row[1]), (0, 0))[1] not in ANSWERED]
    if not rows:
        return 0
    now = timezone.now()
    for task, enrollment, label, state in rows:
        if (task, enrollment) in known:  # The worker was given this question in the browser too.
            lease = Assignment.objects.filter(pk=known[task, enrollment][0])
            slots.lapse(lease.filter(state=Assignment.State.HELD))
            lease.update(label=label, state=state, answered_at=now)
    stamp = connection.ops.adapt_datetimefield_value(now)
    fields = ("task", "enrollment", "label", "state", "campaign", "answered_at")
    insert(Assignment, fields, [(*row, campaign.pk, stamp) for row in rows if (row[0], row[1]) not in known])

    slots.note_change(campaign)
    counted = Counter(row[0] for row in rows if row[3] == Assignment.State.COUNTED)
    for amount, task_ids in by_amount(counted):
        group = Task.objects.filter(pk__in=task_ids)
        slots.make_room(group, F("quota") - amount)
        group.update(answered=F("answered") + amount, changed=campaign.changes)
    for amount, enrollment_ids in by_amount(Counter(row[1] for row in rows)):
        Enrollment.objects.filter(pk__in=enrollment_ids).update(answered=F("answered") + amount)
    slots.reopen(campaign, tasks)
    return len(rows)
