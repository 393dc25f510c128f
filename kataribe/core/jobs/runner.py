"""Running one job. Every write is conditioned on the attempt, so a run that was given up changes nothing."""

import logging
import threading
import time
from typing import Any

from django.db import Error, InterfaceError, OperationalError, connection
from django.shortcuts import resolve_url
from django.utils import timezone, translation

from kataribe.core.db import locks
from kataribe.core.errors import InputError
from kataribe.core.files.atomic_writes import is_disk_full
from kataribe.core.imports import uploads
from kataribe.core.jobs import registry
from kataribe.core.jobs.progress import Progress
from kataribe.core.messages import Text, in_every_language, message, reason
from kataribe.core.models import Job

logger = logging.getLogger(__name__)
_HEARTBEAT_SECONDS = 1


class TakenOver(Exception):
    """The job was thought dead and given to another run."""


class Cancelled(Exception):
    """Somebody asked the job to stop."""


class Attempt(Progress):
    """One run of a job. A thread writes its progress to the job's row, which shows that it is alive."""

    def __init__(self, job: Job) -> None:
        self.row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt + 1)
        self.job_id = job.pk
        self.latest: dict[str, Any] = {}
        self.ended = threading.Event()
        self.taken_over = self.cancelled = False

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        if self.taken_over:
            raise TakenOver
        if self.cancelled:
            raise Cancelled
        self.latest = {"step": step[:200], "done": done, "total": total}

    def confirm(self) -> None:
        if not self.save():
            raise TakenOver
        if self.is_cancelled():
            raise Cancelled

    def is_cancelled(self) -> bool:
        return self.row.filter(cancelling=True).exists()

    def save(self, **fields: Any) -> bool:
        return bool(self.row.update(heartbeat=timezone.now(), **self.latest, **fields))

    def beat(self) -> None:
        while not self.ended.wait(_HEARTBEAT_SECONDS):
            try:
                self.taken_over = not self.save()
                self.cancelled = self.is_cancelled()
            except Error as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
        connection.close()


def run(job_id: int) -> None:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    job = waiting.first()
    if job is None or not waiting.filter(attempt=job.attempt).update(
        state=Job.State.RUNNING, attempt=job.attempt + 1, heartbeat=timezone.now()
    ):
        return
    attempt, started = Attempt(job), time.monotonic()
    level = logging.DEBUG if job.routine else logging.INFO
    logger.log(level, "Job %s (%s) began attempt %s", job.pk, job.title, job.attempt + 1)
    threading.Thread(target=attempt.beat, name="heartbeat", daemon=True).start()
    try:
        with translation.override(None):  # Steps are stored untranslated, for readers of any language.
            result = _perform(job, attempt)
    except TakenOver:
        return
    finally:
        attempt.ended.set()
    logger.log(level, "Job %s is %s after %.1f s", job.pk, result["state"], time.monotonic() - started)
    if job.routine and result["state"] == Job.State.DONE:
        attempt.row.delete()
    elif attempt.save(**result):
        uploads.discard(job.arguments)
    if job.routine and job.key:
        Job.objects.filter(state=Job.State.FAILED, key=job.key, pk__lt=job.pk).delete()


def _will_pass(error: Exception) -> bool:
    """Return whether the error is a lost connection, a deadlock, a busy lock or a restart."""
    state = getattr(error.__cause__, "sqlstate", "")  # Only PostgreSQL has one: None if it never answered.
    passing = state is None or state.startswith(("08", "40", "57P")) or locks.is_timeout(error)
    return passing and isinstance(error, OperationalError | InterfaceError)


def _perform(job: Job, attempt: Attempt) -> dict[str, Any]:
    try:
        outcome = uploads.call(registry.named(job.kind), attempt, job.arguments)
    except TakenOver:
        raise
    except Cancelled:
        return {"state": Job.State.CANCELLED}
    except InputError as error:
        return _failed(reason(error))
    except Exception as error:
        if _will_pass(error):
            logger.warning("Job %s lost the database and will be tried again: %s", job.pk, error)
            connection.close()
            raise TakenOver from error
        logger.exception("Job %s failed", job.pk)
        if is_disk_full(error):
            return _failed(message("The server's disk is full. Make room, then start the job again."))
        return _failed(
            message("The job failed unexpectedly ({reason}). The server's log has more.", reason=repr(error))
        )
    summary = in_every_language(outcome.summary)
    link = resolve_url(outcome.link) if outcome.link else ""
    return {"state": Job.State.DONE, "message": summary, "link": link, "result": outcome.result}


def _failed(error: Text) -> dict[str, Any]:
    return {"state": Job.State.FAILED, "message": in_every_language(error)}
