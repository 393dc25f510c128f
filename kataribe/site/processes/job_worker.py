"""The job worker, on Celery. A `Job` row is the truth; a message only says that it is worth looking at."""

import itertools
import logging
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

from celery import Celery
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.core.management import call_command
from django.db import Error, close_old_connections
from django.utils import timezone
from kombu.exceptions import OperationalError

from kataribe.core.imports import uploads
from kataribe.core.jobs import queue, runner
from kataribe.core.models import Heartbeat
from kataribe.site.processes import supervisor

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.25
_RETRY_SECONDS = 2
_TIDY_SECONDS = 3600
_REDIS = {"socket_connect_timeout": 5, "socket_timeout": 30, "socket_keepalive": True}

# The warning is about running as root; messages here are only JSON job numbers.
warnings.filterwarnings("ignore", category=SecurityWarning)
# A job must outlive a lost broker, and the setting below says so.
warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)

app = Celery("kataribe", broker=settings.REDIS_URL or "memory://localhost")
app.conf.update(
    broker_transport_options=_REDIS if settings.REDIS_URL else {"polling_interval": 0.05},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_acks_late=True,  # Otherwise a busy job worker takes the next job while another is idle.
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
)
_one_at_a_time = ThreadPoolExecutor(1)


def _run(job_id: int) -> None:
    if queue.awaits_own_process(job_id):
        _one_at_a_time.submit(_run_in_own_process, job_id)
    else:
        runner.run(job_id)


def _run_in_own_process(job_id: int) -> None:
    close_old_connections()
    if queue.awaits_own_process(job_id):  # A job that waits long is sent more than once.
        supervisor.run_worker("--job", str(job_id))


run_job = app.task(name="kataribe.run_job")(_run)


def _dispatch(lane: str, periodic: bool) -> None:
    due = queue.take_due(lane, periodic)
    try:
        for job_id in due:
            run_job.apply_async([job_id], queue=f"kataribe-{lane}")
    except Exception:
        queue.put_back(due)
        raise


def _dispatch_forever(lane: str) -> None:
    next_tidying = next_beat = 0.0
    for periodic in itertools.cycle([True, False]):
        pause: float = _RETRY_SECONDS
        try:
            close_old_connections()
            _dispatch(lane, periodic)
            if time.monotonic() > next_beat:
                next_beat = time.monotonic() + settings.KATARIBE_JOB_STALE_SECONDS / 2
                Heartbeat(lane=lane, time=timezone.now()).save()
            if time.monotonic() > next_tidying:
                next_tidying = time.monotonic() + _TIDY_SECONDS
                uploads.sweep()
                call_command("clearsessions")
            pause = _POLL_SECONDS
        except (Error, OperationalError) as error:
            logger.warning("Jobs wait for the database or Redis: %s", error)
        except Exception:
            logger.exception("Could not dispatch jobs; trying again")
        time.sleep(pause)


def work(lane: str) -> None:
    dispatcher = threading.Thread(target=_dispatch_forever, args=[lane], name="dispatcher", daemon=True)
    worker_ready.connect(lambda **_: dispatcher.start(), weak=False)
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool", "solo", "--queues", f"kataribe-{lane}", *alone])
