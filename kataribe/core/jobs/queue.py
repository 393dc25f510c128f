"""Putting jobs into the database and handing them out."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.module_loading import import_string

from kataribe.core.jobs import uploads
from kataribe.core.models import Job, Role
from kataribe.core.progress import Outcome

MAX_ATTEMPTS = 3

# Dotted paths of functions that the dispatcher calls on every round. Apps add theirs when ready.
PERIODIC: list[str] = []


def enqueue(
    function: Callable[..., Outcome],
    title: str,
    /,
    *,
    key: str = "",
    routine: bool = False,
    lane: str = Job.Lane.BULK,
    role: str = Role.ADMIN,
    **arguments: Any,
) -> Job:
    """Have a worker call `function(progress=..., **arguments)`. It may be run again after a crash."""
    fields = {
        "function": f"{function.__module__}.{function.__name__}",
        "arguments": arguments,
        "title": title,
        "routine": routine,
        "lane": lane,
        "role": role,
        "language": translation.get_language(),
    }
    if key:
        return Job.objects.get_or_create(key=key, state=Job.State.QUEUED, defaults=fields)[0]
    return Job.objects.create(**fields)


def is_pending(key: str) -> bool:
    """Whether such a job is under way, or failed too recently to be tried again."""
    recently = timezone.now() - timedelta(minutes=1)
    return Job.objects.filter(
        Q(state__in=[Job.State.QUEUED, Job.State.RUNNING])
        | Q(state=Job.State.FAILED, heartbeat__gt=recently),
        key=key,
    ).exists()


def take_due(lane: str) -> list[int]:
    """The jobs to send to a worker now. One that still waits is sent again later: messages get lost."""
    for function in PERIODIC if lane == Job.Lane.QUICK else ():
        import_string(function)()
    now = timezone.now()
    stale = now - timedelta(seconds=settings.KATARIBE_JOB_STALE_SECONDS)
    for job in list(Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=stale)):
        _recover(job)
    due = Job.objects.filter(Q(dispatched=None) | Q(dispatched__lt=stale), state=Job.State.QUEUED, lane=lane)
    waiting = list(due.order_by("pk").values_list("pk", flat=True))
    return [pk for pk in waiting if due.filter(pk=pk).update(dispatched=now)]


def _recover(job: Job) -> None:
    unchanged = Job.objects.filter(pk=job.pk, state=job.state, attempt=job.attempt, heartbeat=job.heartbeat)
    if job.attempt < MAX_ATTEMPTS:
        unchanged.update(state=Job.State.QUEUED, dispatched=None, key="")
        return
    with translation.override(job.language):
        error = translation.gettext("The job worker stopped three times during this job. Is memory short?")
    if unchanged.update(state=Job.State.FAILED, error=error, heartbeat=timezone.now()):
        uploads.discard(job.arguments)
