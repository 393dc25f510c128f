"""Storing the answers that a worker sends. Every paid answer passes here, so it is plain SQL."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from django.utils import timezone

from crowd.leasing.lease_queries import FOLLOW_INDEXES, TOUCH_TASK, load, take_free_slot
from crowd.models import QUESTION_WORTH, Assignment, Check, Question
from crowd.quality.exclusion import SHIFT
from crowd.recruiting.visits import IDLE
from kataribe.core.db import locks
from kataribe.core.db.bulk import writing
from kataribe.core.db.sql import Statement, execute_together, fetch, stamp

STATUSES = ("saved", "surplus", "replaced", "unchanged", "closed", "unknown", "invalid", "not_stored")
_HELD, _LAPSED, _COUNTED, _SURPLUS = map(int, list(Assignment.State)[:4])


class Answer(NamedTuple):
    id: int
    label: str
    revision: int | None = None
    milliseconds: int | None = None


class Refused(Exception):
    """Some answer is not this worker's or not among the choices, so none was stored."""

    def __init__(self, results: list[dict[str, Any]]) -> None:
        self.results = results


@dataclass(slots=True)
class _Lease:
    id: int
    task: int | None
    check: int | None
    question: int
    kind: str | None
    state: int
    label: int | None
    revision: int
    visit: int | None
    visit_ended: bool
    excluded: bool
    worth: int | None


_LEASES = """
    SELECT a.id, a.task_id, a.known_id,
           COALESCE(t.question_id, k.question_id), k.kind, a.state, a.label, a.revision, a.visit_id,
           v.ended IS NOT NULL, e.excluded, a.worth
    FROM crowd_assignment a
    LEFT JOIN crowd_enrollment e ON e.id = a.enrollment_id
    LEFT JOIN crowd_task t ON t.id = a.task_id
    LEFT JOIN crowd_check k ON k.id = a.known_id
    LEFT JOIN crowd_visit v ON v.id = a.visit_id
    WHERE a.id = %s AND a.enrollment_id + 0 = %s
"""
# A visit that was left stays so until its next lease has checked the budget.
_COUNT_IN_VISIT = """
    UPDATE crowd_visit SET answered = answered + %s, worked = worked + %s,
        active = CASE WHEN active > %s THEN %s ELSE active END
    WHERE id = %s
"""
_COUNT_FOR_WORKER = "UPDATE crowd_enrollment SET answered = answered + %s WHERE id = %s"
_NOTE_CHANGE = "UPDATE crowd_campaign SET changes = changes + %s WHERE id = %s"
_LABEL = "UPDATE crowd_assignment SET label = %s, revision = %s"
_FILL_SLOT = f"{TOUCH_TASK}, answered = answered + 1, held = held - 1 WHERE id = %s"


def submit(enrollment_id: int, campaign_id: int, answers: Sequence[Answer]) -> list[dict[str, Any]]:
    """Store all of the answers or none, and return the status of each."""
    with writing(), locks.hold(locks.Lock.CAMPAIGN, [campaign_id], **FOLLOW_INDEXES):
        rows = (row for pk in {answer.id for answer in answers} for row in fetch(_LEASES, pk, enrollment_id))
        leases = {row[0]: _Lease(*row) for row in rows}
        faults = [_fault(answer, leases.get(answer.id)) for answer in answers]
        if any(faults):
            raise Refused(
                [
                    {"id": a.id, "status": fault or "not_stored"}
                    for a, fault in zip(answers, faults, strict=True)
                ]
            )
        results, batch = [], _Batch(enrollment_id, campaign_id)
        for answer in answers:
            lease = leases[answer.id]
            results.append({"id": answer.id, "status": batch.store(lease, answer), **_feedback(lease)})
        batch.finish()
        return results


@cache
def _choices(question_id: int) -> list[str]:
    return list(Question.objects.get(pk=question_id).choices)


def _fault(answer: Answer, lease: _Lease | None) -> str:
    if lease is None:
        return "unknown"
    return "" if answer.label in _choices(lease.question) else "invalid"


class _Batch:
    """The answers of one request. The counters that they share are raised once, at the end."""

    def __init__(self, enrollment_id: int, campaign_id: int) -> None:
        self.enrollment, self.campaign, self.now = enrollment_id, campaign_id, timezone.now()
        self.answered = self.changed = 0
        self.worth_by_visit: dict[int, list[int]] = defaultdict(list)
        # The latest answer's statements wait for the counters', so that a lone answer takes one round trip.
        self.waiting: list[Statement] = []

    def store(self, lease: _Lease, answer: Answer) -> str:
        label = _choices(lease.question).index(answer.label)
        revision = lease.revision if answer.revision is None else answer.revision
        if lease.label is None:
            changes = self._count(lease)
            status = "saved" if lease.state == _COUNTED else "surplus"
            statement = f"{_LABEL}, state = %s, answered_at = %s, milliseconds = %s WHERE id = %s"
            changes.append(
                (statement, label, revision, lease.state, stamp(self.now), answer.milliseconds, lease.id)
            )
        elif revision < lease.revision or (label, revision) == (lease.label, lease.revision):
            return "unchanged"  # A repeat, or a slow request that its own correction overtook.
        elif lease.visit_ended or lease.kind == Check.Kind.PRACTICE:
            return "unchanged" if label == lease.label else "closed"
        else:
            status = "unchanged" if label == lease.label else "replaced"
            changes = [(f"{TOUCH_TASK} WHERE id = %s", lease.task)]
            changes.append((f"{_LABEL} WHERE id = %s", label, revision, lease.id))
        execute_together(self.waiting)
        self.waiting = changes
        self.changed += 1
        lease.label, lease.revision = label, revision
        return status

    def finish(self) -> None:
        if not self.waiting:
            return
        counts: list[Statement] = (
            [(_COUNT_FOR_WORKER, self.answered, self.enrollment)] if self.answered else []
        )
        for visit, worths in self.worth_by_visit.items():
            counts.append(
                (_COUNT_IN_VISIT, len(worths), sum(worths), stamp(self.now - IDLE), stamp(self.now), visit)
            )
        execute_together([*self.waiting, *counts, (_NOTE_CHANGE, self.changed, self.campaign)])

    def _count(self, lease: _Lease) -> list[Statement]:
        """Set the state that a first answer will have. Return the statement that fills its slot, if any."""
        counts: list[Statement] = []
        held, lease.state = lease.state == _HELD, _COUNTED
        if lease.task is None:
            pass
        elif lease.excluded:
            lease.state = _SURPLUS + SHIFT
        elif held:
            counts.append((_FILL_SLOT, lease.task))
        elif not take_free_slot(lease.task):
            lease.state = _SURPLUS
        if lease.kind != Check.Kind.PRACTICE:
            self.answered += 1
            if lease.visit and not lease.visit_ended:
                self.worth_by_visit[lease.visit].append(lease.worth or QUESTION_WORTH)
        return counts


def _feedback(lease: _Lease) -> dict[str, Any]:
    if lease.kind != Check.Kind.PRACTICE or lease.check is None:
        return {}
    check = load(Check, lease.check)
    if check.filler:
        return {}
    check.question = load(Question, check.question_id)
    return {"feedback": {"right": lease.label == check.label, "answer": check.answer, "why": check.feedback}}
