"""Handing out the jobs that wait in the database, and taking back those that fell silent."""

import logging
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone, translation

from kataribe.core import audit
from kataribe.core.db import clock, locks
from kataribe.core.errors import InputError
from kataribe.core.imports import uploads
from kataribe.core.jobs import registry
from kataribe.core.messages import in_every_language, message
from kataribe.core.models import Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def awaits_own_process(job_id: int) -> bool:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).values_list("kind", flat=True)
    with suppress(KeyError):  # The runner reports an unknown kind.
        return any(registry.named(kind).own_process for kind in waiting)
    return False


def cancel(job: Job) -> None:
    """End a waiting job now, or a running one at its next step."""
    if job.routine:
        raise InputError("This job is routine and would only start again.")
    row = Job.objects.filter(pk=job.pk)
    if row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED):
        uploads.discard(job.arguments)
    elif not row.filter(state=Job.State.RUNNING).update(cancelling=True):
        raise InputError("The job has already ended.")
    audit.record(translation.gettext_noop("Cancelled a job"), "", term=job.title)
    job.refresh_from_db()


def take_due(lane: str, periodic: bool = True) -> list[int]:
    """Return the jobs to send to a job worker now. Messages get lost, so one that waits is sent again."""
    if periodic and lane == Job.Lane.QUICK:
        _run_periodic()
    if not Job.objects.filter(state__in=Job.ACTIVE).exists():
        return []
    now, patience = timezone.now(), timedelta(seconds=settings.KATARIBE_JOB_STALE_SECONDS)
    running = Job.objects.filter(state=Job.State.RUNNING)
    for job in list(running.exclude(clock.within("heartbeat", patience))):
        if job.heartbeat and job.heartbeat > now:  # The clock was set back, so its silence counts from now.
            running.filter(pk=job.pk).update(heartbeat=now)
        else:
            _recover(job)
    due = Job.objects.filter(state=Job.State.QUEUED, lane=lane).exclude(clock.within("dispatched", patience))
    # A job waits for its twin: with several job workers, the older might otherwise finish last.
    due = due.exclude(key__in=running.exclude(key="").values("key"))
    waiting = list(due.order_by("pk").values_list("pk", flat=True))
    return [pk for pk in waiting if due.filter(pk=pk).update(dispatched=now)]


def put_back(job_ids: list[int]) -> None:
    """Make jobs that could not be sent due again at once."""
    Job.objects.filter(pk__in=job_ids, state=Job.State.QUEUED).update(dispatched=None)


def _run_periodic() -> None:
    with locks.periodic_turn() as mine:
        for hook in registry.hooks() if mine else ():
            try:
                hook()
            except DatabaseError:
                raise
            except Exception:  # A fault in one app must not stop every job.
                logger.exception("%s failed", hook.__name__)


def _recover(job: Job) -> None:
    logger.warning("Job %s (%s) fell silent in attempt %s", job.pk, job.title, job.attempt)
    unchanged = Job.objects.filter(pk=job.pk, state=job.state, attempt=job.attempt, heartbeat=job.heartbeat)
    if job.cancelling:
        ended = unchanged.update(state=Job.State.CANCELLED)
    elif job.attempt < MAX_ATTEMPTS:
        unchanged.filter(cancelling=False).update(state=Job.State.QUEUED, dispatched=None, key="")
        return
    else:
        error = message("The job worker stopped three times during this job. Is memory short?")
        ended = unchanged.update(
            state=Job.State.FAILED, message=in_every_language(error), heartbeat=timezone.now()
        )
    if ended:
        uploads.discard(job.arguments)
