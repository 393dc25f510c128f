"""Handing a worker their next questions."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Exists, F, Max, OuterRef, QuerySet
from django.utils import timezone

from crowd import slots
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Task

BATCH = 10
_LOOK_AHEAD = 100
_QUOTES = {"ja": "「{}」", "en": "“{}”"}


@dataclass
class Lease:
    state: str
    answered: int
    questions: list[dict[str, Any]] = field(default_factory=list)
    remaining: int | None = 0
    paused: bool = False


def lease(enrollment: Enrollment) -> Lease:
    """The worker's held questions, renewed and topped up. Asking again costs nothing."""
    with slots.locked(enrollment.campaign_id) as campaign:
        enrollment = Enrollment.objects.get(pk=enrollment.pk)
        if campaign.paused:
            return Lease("done" if campaign.completed else "wait", enrollment.answered, paused=True)
        expires = timezone.now() + timedelta(seconds=settings.KATARIBE_LEASE_SECONDS)
        mine = Assignment.objects.filter(enrollment=enrollment, state=Assignment.State.HELD)
        holding = mine.update(expires=expires)
        if slots.expire(campaign):
            enrollment.refresh_from_db(fields=["cursor"])

        ahead = _readable(enrollment).filter(HAS_FREE_SLOT, pk__gt=enrollment.cursor)
        offered = list(_new_to(enrollment, ahead).order_by("pk").values_list("pk", flat=True)[:_LOOK_AHEAD])
        taken = offered[: BATCH - holding]
        if taken:
            Task.objects.filter(pk__in=taken).update(held=F("held") + 1)
            held = {"campaign": campaign, "enrollment": enrollment, "state": Assignment.State.HELD}
            Assignment.objects.bulk_create(
                [Assignment(task_id=task_id, expires=expires, **held) for task_id in taken],
                update_conflicts=True,
                unique_fields=["task", "enrollment"],
                update_fields=["state", "expires"],
            )
        _advance(enrollment, offered[len(taken) :])

        if not holding and not taken:
            return Lease("wait" if _more_may_come(campaign, enrollment) else "done", enrollment.answered)
        remaining = holding + len(offered) if len(offered) < _LOOK_AHEAD else None
        return Lease("work", enrollment.answered, _questions(mine), remaining)


def _readable(enrollment: Enrollment) -> QuerySet[Task]:
    tasks = Task.objects.filter(campaign=enrollment.campaign_id)
    return tasks.filter(language=enrollment.language) if enrollment.language else tasks


def _new_to(enrollment: Enrollment, tasks: QuerySet[Task]) -> QuerySet[Task]:
    mine = Assignment.objects.filter(task=OuterRef("pk"), enrollment=enrollment)
    return tasks.filter(~Exists(mine.exclude(state=Assignment.State.LAPSED)))


def _advance(enrollment: Enrollment, still_offered: list[int]) -> None:
    if still_offered:
        cursor = still_offered[0] - 1
    else:
        cursor = Task.objects.filter(campaign=enrollment.campaign_id).aggregate(last=Max("pk"))["last"] or 0
    if cursor != enrollment.cursor:
        Enrollment.objects.filter(pk=enrollment.pk).update(cursor=cursor)


def _more_may_come(campaign: Campaign, enrollment: Enrollment) -> bool:
    if campaign.expecting:
        return True
    if campaign.minimum and not campaign.completed:  # The stopping rule may reopen any task.
        return _new_to(enrollment, _readable(enrollment).filter(status=Task.Status.OPEN)).exists()
    leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
    if enrollment.language:
        leases = leases.filter(task__language=enrollment.language)
    return _new_to(enrollment, Task.objects.filter(pk__in=leases.values("task"))).exists()


def _questions(leases: QuerySet[Assignment]) -> list[dict[str, Any]]:
    fields = ("item__text", "item__start", "item__end", "language", "question__choices", "question__wording")
    rows = leases.values_list("task", "pk", *(f"task__{name}" for name in fields))
    questions = []
    for _, pk, text, start, end, language, values, wordings in sorted(rows):
        wording, word = wordings[language], text[start:end]
        questions.append(
            {
                "id": pk,
                "language": language,
                # In three pieces, because JavaScript counts offsets differently from Python.
                "before": text[:start],
                "word": word,
                "after": text[end:],
                "question": wording["question"].replace("{word}", _QUOTES[language].format(word)),
                "explanation": wording["explanation"],
                "choices": [
                    {"value": value, "label": label}
                    for value, label in zip(values, wording["choices"], strict=True)
                ],
            }
        )
    return questions
