"""Answers from a file: all checked first, then stored in short transactions."""

from array import array
from collections import Counter

import numpy as np
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext

from crowd import records, slots
from crowd.models import ANSWERED, Assignment, Campaign, Enrollment, Reason, Task, Worker
from crowd.quality import exclusion
from kataribe.core.database import CHUNK_ROWS, by_amount, insert
from kataribe.core.errors import InputError
from kataribe.core.exports import batched
from kataribe.core.progress import SILENT, Progress
from kataribe.core.statements import stamp
from kataribe.core.tables import Row

_MAX_NAME = 200
_COUNTED, _SURPLUS = int(Assignment.State.COUNTED), int(Assignment.State.SURPLUS)


class AnswerBatch:
    """With a platform, names are its ids, and each gets a pseudonym. A check is a negative task."""

    def __init__(self, campaign: Campaign, platform: str = "") -> None:
        self.campaign = campaign
        self.field, self.prefix = ("platform_id", f"{platform}:") if platform else ("name", "")
        self.workers: dict[str, int] = {}
        self.simulated: set[str] = set()
        self.excluded: set[str] = set()
        self._sources: dict[str, int] = {}
        self._numbers = array("q")

    def __len__(self) -> int:
        return len(self._numbers) // 6

    def add(self, row: Row, task: int, name: str, label: int, surplus: bool = False) -> None:
        if len(name) > _MAX_NAME:
            raise row.error("A worker's name has at most {most} characters.", most=_MAX_NAME)
        worker = self.workers.setdefault(name, len(self.workers))
        source = self._sources.setdefault(row.table.name, len(self._sources))
        self._numbers.extend((task, worker, label, _SURPLUS if surplus else _COUNTED, source, row.number))

    def new_rows(self) -> records.Ints:
        """Without repeats and stored answers. A contradiction is refused: either label may be meant."""
        if not len(self):
            raise InputError("The table has no rows under its header.")
        rows = np.frombuffer(self._numbers, np.int64).reshape(-1, 6)
        place = {pk: self.workers[name] for name, pk in self._known(list(self.workers)).items()}
        stored = records.read_answers(np.unique(rows[:, 0]), states=ANSWERED)
        checks = records.read_check_answers([self.campaign.pk], counted_only=False)
        stored = stored.joined(checks)
        places = np.array([place.get(pk, -1) for pk in stored.workers.tolist()], np.int64)
        known = places >= 0
        tasks = np.concatenate([stored.tasks[known], rows[:, 0]])
        labels = np.concatenate([stored.labels[known], rows[:, 2]])
        pairs = tasks * len(self.workers) + np.concatenate([places[known], rows[:, 1]])
        _, firsts, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        offset = int(known.sum())
        # A platform may put one check to a worker again and again; the first answer stands.
        for clash in np.flatnonzero((labels != labels[firsts][inverse]) & (tasks > 0))[:1]:
            earlier = firsts[inverse[clash]] - offset
            self._refuse(rows[clash - offset], rows[earlier] if earlier >= 0 else None)
        new = rows[np.sort(firsts[firsts >= offset]) - offset, :4]
        return new[np.lexsort((new[:, 3], new[:, 0]))]

    def _refuse(self, row: records.Ints, earlier: records.Ints | None) -> None:
        sources, worker = list(self._sources), list(self.workers)[row[1]]
        source, number = sources[row[4]], int(row[5])
        if earlier is None:
            raise InputError(
                "“{worker}” already has another answer to this task stored.",
                source=source,
                row=number,
                worker=worker,
            )
        raise InputError(
            "“{worker}” answers this task differently in row {other} of {file}. Keep one.",
            source=source,
            row=number,
            worker=worker,
            other=earlier[5],
            file=sources[earlier[4]],
        )

    def _known(self, names: list[str]) -> dict[str, int]:
        found = {}
        for batch in batched(names, CHUNK_ROWS):
            stored = {f"{self.field}__in": [self.prefix + name for name in batch], f"{self.field}__gt": ""}
            for name, pk in Worker.objects.filter(**stored).values_list(self.field, "pk"):
                found[name.removeprefix(self.prefix)] = pk
        return found

    def _enrol(self) -> records.Ints:
        """The enrolment of each worker. A name is one person in every campaign."""
        enrollments = []
        for batch in batched(self.workers, CHUNK_ROWS):
            with slots.locked(self.campaign.pk):
                new = [
                    Worker(**{self.field: self.prefix + name}, simulated=name in self.simulated)
                    for name in batch
                ]
                Worker.objects.bulk_create(new, ignore_conflicts=True)
                ids = self._known(batch)
                joining = [Enrollment(campaign=self.campaign, worker_id=ids[name]) for name in batch]
                Enrollment.objects.bulk_create(joining, ignore_conflicts=True)
                enrolled = dict(
                    self.campaign.enrollments.filter(worker__in=ids.values()).values_list("worker", "pk")
                )
            enrollments += [enrolled[ids[name]] for name in batch]
        return np.array(enrollments, np.int64)

    def store(self, progress: Progress = SILENT) -> int:
        rows = self.new_rows()
        enrollments = self._enrol()
        rows[:, 1] = enrollments[rows[:, 1]]
        # Only a worker new to this campaign is excluded by the file: an admin may have reinstated another.
        marked = [enrollments[self.workers[name]] for name in self.excluded]
        for enrollment in Enrollment.objects.filter(pk__in=marked, answered=0):
            with slots.locked(self.campaign.pk) as campaign:
                exclusion.exclude(campaign, enrollment, Reason.ADMIN)
        return _store(self.campaign, rows, progress)


def _store(campaign: Campaign, rows: records.Ints, progress: Progress) -> int:
    """Store rows of (task, enrolment, label, state), sorted by task. A worker's earlier answer stands."""
    added = 0
    for start in range(0, len(rows), CHUNK_ROWS):
        progress(gettext("Storing answers"), start, len(rows))
        chunk = rows[start : start + CHUNK_ROWS].tolist()
        with slots.locked(campaign.pk, bulk=len(rows) > CHUNK_ROWS) as locked:
            added += _store_chunk(locked, chunk)
    return added


def _store_chunk(campaign: Campaign, rows: list[list[int]]) -> int:
    now = timezone.now()
    when = stamp(now)
    fields = ("enrollment", "label", "state", "campaign", "answered_at")
    checks = [(-row[0], *row[1:], campaign.pk, when) for row in rows if row[0] < 0]
    added = insert(Assignment, ("known", *fields), checks, skip_known=True) if checks else 0

    tasks = Task.objects.filter(pk__in={row[0] for row in rows})
    earlier = Assignment.objects.filter(task__in=tasks).values_list("task", "enrollment", "pk", "state")
    known = {(task, enrollment): (pk, state) for task, enrollment, pk, state in earlier}
    rows = [row for row in rows if row[0] > 0 and known.get((row[0], row[1]), (0, 0))[1] not in ANSWERED]
    excluded = set(campaign.enrollments.filter(excluded=True).values_list("pk", flat=True))
    for row in rows:
        task, enrollment, label, _ = row
        if enrollment in excluded:
            row[3] += exclusion.SHIFT
        if (task, enrollment) in known:  # The worker was given this question in the browser too.
            lease = Assignment.objects.filter(pk=known[task, enrollment][0])
            slots.lapse(lease.filter(state=Assignment.State.HELD))
            lease.update(label=label, state=row[3], answered_at=now)
    insert(
        Assignment,
        ("task", *fields),
        [(*row, campaign.pk, when) for row in rows if (row[0], row[1]) not in known],
    )

    if rows or added:
        slots.note_change(campaign)
        slots.count_answers(campaign, Counter(row[0] for row in rows if row[3] == _COUNTED))
        for amount, enrollment_ids in by_amount(Counter(row[1] for row in rows)):
            Enrollment.objects.filter(pk__in=enrollment_ids).update(answered=F("answered") + amount)
        slots.reopen(campaign, tasks)
    return added + len(rows)
