"""Running one job. Every write is conditioned on the attempt, so a run that was given up changes nothing."""

import logging
import threading
from typing import Any

from django.db import DatabaseError, connection
from django.utils import timezone, translation
from django.utils.module_loading import import_string

from kataribe.core.errors import InputError
from kataribe.core.jobs import uploads
from kataribe.core.models import Job
from kataribe.core.progress import Progress

logger = logging.getLogger(__name__)
_HEARTBEAT_SECONDS = 1


class TakenOver(Exception):
    """The job was thought dead and given to another run."""


class Attempt(Progress):
    def __init__(self, job: Job) -> None:
        self.row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt + 1)
        self.latest: dict[str, Any] = {}
        self.ended = threading.Event()
        self.taken_over = False

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        if self.taken_over:
            raise TakenOver
        self.latest = {"step": step[:200], "done": done, "total": total}

    def confirm(self) -> None:
        if not self.save():
            raise TakenOver

    def save(self, **fields: Any) -> bool:
        return bool(self.row.update(heartbeat=timezone.now(), **self.latest, **fields))

    def beat(self) -> None:
        while not self.ended.wait(_HEARTBEAT_SECONDS):
            try:
                self.taken_over = not self.save()
            except DatabaseError:
                logger.exception("Missed a heartbeat")
                connection.close()
        connection.close()


def run(job_id: int) -> None:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    job = waiting.first()
    if job is None or not waiting.filter(attempt=job.attempt).update(
        state=Job.State.RUNNING, attempt=job.attempt + 1, heartbeat=timezone.now()
    ):
        return
    attempt = Attempt(job)
    threading.Thread(target=attempt.beat, name="heartbeat", daemon=True).start()
    try:
        with translation.override(job.language):
            result = _perform(job, attempt)
    except TakenOver:
        return
    finally:
        attempt.ended.set()
    if job.routine and result["state"] == Job.State.DONE:
        attempt.row.delete()
    elif attempt.save(**result):
        uploads.discard(job.arguments)
    if job.routine and job.key:
        Job.objects.filter(state=Job.State.FAILED, key=job.key, pk__lt=job.pk).delete()


def _perform(job: Job, attempt: Attempt) -> dict[str, Any]:
    try:
        outcome = import_string(job.function)(progress=attempt, **uploads.opened(job.arguments))
    except TakenOver:
        raise
    except InputError as error:
        return {"state": Job.State.FAILED, "error": error.render(translation.gettext)}
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        message = translation.gettext("The job failed unexpectedly ({reason}). The server's log has more.")
        return {"state": Job.State.FAILED, "error": message.format(reason=repr(error))}
    return {
        "state": Job.State.DONE,
        "summary": outcome.summary,
        "link": outcome.link,
        "result": outcome.result,
    }
