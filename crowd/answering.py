"""Storing the answers that a worker sends."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F
from django.utils import timezone

from crowd import slots
from crowd.models import Assignment, Campaign, Enrollment, Task

STATUSES = ("saved", "surplus", "replaced", "unchanged", "unknown", "invalid", "not_stored")


class Answer(NamedTuple):
    id: int
    label: str
    revision: int | None = None


class Refused(Exception):
    """Some answer is not this worker's or not among the choices, so none was stored."""

    def __init__(self, statuses: list[str]) -> None:
        self.statuses = statuses


def submit(enrollment: Enrollment, answers: Sequence[Answer]) -> list[str]:
    with slots.locked(enrollment.campaign_id) as campaign:
        mine = Assignment.objects.filter(enrollment=enrollment, pk__in=[answer.id for answer in answers])
        values = mine.values("id", "task", "state", "label", "revision", choices=F("task__question__choices"))
        rows: dict[int, dict[str, Any]] = {row["id"]: dict(row) for row in values}
        faults = [_fault(answer, rows.get(answer.id)) for answer in answers]
        if any(faults):
            raise Refused([fault or "not_stored" for fault in faults])

        statuses = [_store(campaign, rows[answer.id], answer) for answer in answers]
        if new := statuses.count("saved") + statuses.count("surplus"):
            Enrollment.objects.filter(pk=enrollment.pk).update(answered=F("answered") + new)
        if new or "replaced" in statuses:
            slots.note_change(campaign)
        return statuses


def _fault(answer: Answer, row: dict[str, Any] | None) -> str:
    if row is None:
        return "unknown"
    return "" if answer.label in row["choices"] else "invalid"


def _store(campaign: Campaign, row: dict[str, Any], answer: Answer) -> str:
    task = Task.objects.filter(pk=row["task"])
    label = row["choices"].index(answer.label)
    revision = row["revision"] if answer.revision is None else answer.revision
    update: dict[str, Any] = {"label": label, "revision": revision}
    if row["state"] == Assignment.State.HELD:
        task.update(held=F("held") - 1, answered=F("answered") + 1, changed=campaign.changes + 1)
        status = "saved"
    elif row["state"] == Assignment.State.LAPSED:
        status = "saved" if slots.take_slot_for_answer(campaign, row["task"]) else "surplus"
    elif revision < row["revision"] or (label, revision) == (row["label"], row["revision"]):
        return "unchanged"  # A repeat, or a slow request that its own correction overtook.
    elif label == row["label"]:
        status = "unchanged"
    else:
        task.update(changed=campaign.changes + 1)
        status = "replaced"
    if status in ("saved", "surplus"):
        update["state"] = Assignment.State.COUNTED if status == "saved" else Assignment.State.SURPLUS
        update["answered_at"] = timezone.now()
    Assignment.objects.filter(pk=row["id"]).update(**update)
    row.update(update)
    return status
