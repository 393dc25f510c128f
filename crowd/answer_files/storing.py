"""Writing a chunk of imported answers: rows of task, enrolment, label, state, time and source.

A check is a negative task. A time is in seconds since 1970, and 0 stands for no time or no source.
"""

import time
from datetime import UTC, datetime

import numpy as np
from django.db.models import IntegerField
from django.db.models.functions import Cast

from crowd.answers.answer_arrays import Ints
from crowd.campaigns import reuse
from crowd.leasing import slots
from crowd.models import ANSWERED, Assignment, Campaign, Enrollment, Task
from crowd.quality import exclusion
from kataribe.core.db.bulk import add_to, by_amount
from kataribe.core.db.columns import insert_columns, read_numbers

_TASK, _ENROLLMENT, _LABEL, _STATE, _TIME, _SOURCE = range(6)


def add(campaign: Campaign, rows: Ints) -> int:
    """Store the rows under the campaign's lock, and return how many were new. An earlier answer stands."""
    rows[rows[:, _TIME] == 0, _TIME] = time.time()
    checks, rows = rows[rows[:, _TASK] < 0], rows[rows[:, _TASK] > 0]
    added = _insert(campaign, {"known": -checks[:, _TASK]}, checks, skip_known=True)

    tasks = Task.objects.filter(pk__in=np.unique(rows[:, _TASK]).tolist())
    excluded = list(campaign.enrollments.filter(excluded=True).values_list("pk", flat=True))
    rows[np.isin(rows[:, _ENROLLMENT], excluded), _STATE] += exclusion.SHIFT
    stored = Assignment.objects.filter(task__in=tasks).annotate(copy=Cast("borrowed", IntegerField()))
    earlier = read_numbers(stored, "task", "enrollment", "state", "copy")
    pairs = _pairs(earlier["task"], earlier["enrollment"]), _pairs(rows[:, _TASK], rows[:, _ENROLLMENT])
    _, met, given = np.intersect1d(*pairs, assume_unique=True, return_indices=True)
    if (copies := earlier["copy"][met] == 1).any():  # The worker's own answer takes their place.
        reuse.give_back(campaign, earlier["pk"][met[copies]].tolist())
        met, given = met[~copies], given[~copies]
    answered = np.isin(earlier["state"][met], ANSWERED)
    for pk, row in zip(earlier["pk"][met[~answered]].tolist(), rows[given[~answered]].tolist(), strict=True):
        _answer_lease(pk, row)
    fresh, rows = np.delete(rows, given, axis=0), np.delete(rows, given[answered], axis=0)
    _insert(campaign, {"task": fresh[:, _TASK]}, fresh)

    if len(rows) or added:
        slots.note_change(campaign)
        slots.count_answers(campaign, _counts(rows[rows[:, _STATE] == Assignment.State.COUNTED, _TASK]))
        add_to(Enrollment, "answered", _counts(rows[:, _ENROLLMENT]))
        slots.reopen(campaign, tasks)
    return added + len(rows)


def mark(campaign_id: int, rows: Ints) -> int:
    """Give stored answers their source. One given in the browser is the crowd's, whatever a file says."""
    wanted = {(row[_TASK], row[_ENROLLMENT]): row[_SOURCE] for row in rows.tolist()}
    imported = Assignment.objects.filter(task__in={task for task, _ in wanted}, visit=None)
    with slots.locked(campaign_id, bulk=True) as campaign:
        stored = imported.values_list("pk", "task", "enrollment")
        sources = {pk: wanted[task, by] for pk, task, by in stored if (task, by) in wanted}
        for source, ids in by_amount(sources):
            Assignment.objects.filter(pk__in=ids).update(source=source)
        if sources:
            slots.note_change(campaign)
    return len(sources)


def _pairs(tasks: Ints, enrollments: Ints) -> Ints:
    return tasks * 2**31 + enrollments


def _counts(ids: Ints) -> dict[int, int]:
    distinct, counts = np.unique(ids, return_counts=True)
    return dict(zip(distinct.tolist(), counts.tolist(), strict=True))


def _answer_lease(pk: int, row: list[int]) -> None:
    """The worker was given this question in the browser too."""
    lease, moment = Assignment.objects.filter(pk=pk), datetime.fromtimestamp(row[_TIME], UTC)
    slots.lapse(lease.filter(state=Assignment.State.HELD))
    lease.update(label=row[_LABEL], state=row[_STATE], answered_at=moment, source=row[_SOURCE] or None)


def _insert(campaign: Campaign, asked: dict[str, Ints], rows: Ints, skip_known: bool = False) -> int:
    seconds, places = np.unique(rows[:, _TIME], return_inverse=True)
    # Both databases take a time in this form as UTC.
    stamps = [text.replace("T", " ") for text in np.datetime_as_string(seconds.astype("M8[s]")).tolist()]
    columns = {
        **asked,
        "enrollment": rows[:, _ENROLLMENT],
        "label": rows[:, _LABEL],
        "state": rows[:, _STATE],
        "answered_at": np.array(stamps, object)[places],
        "source": np.where(rows[:, _SOURCE], rows[:, _SOURCE], np.nan),
    }
    return insert_columns(Assignment, columns, skip_known=skip_known, campaign=campaign.pk)
