"""The Celery worker. A `Job` row is the truth; a message only says that it is worth looking at."""

import logging
import threading
import time
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.db import close_old_connections

from kataribe.core.jobs import queue, runner

logger = logging.getLogger(__name__)
_POLL_SECONDS = 0.25

# The warning is about running as root; messages here are only JSON job numbers.
warnings.filterwarnings("ignore", category=SecurityWarning)

app = Celery("kataribe", broker=settings.REDIS_URL or "memory://localhost")
app.conf.update(
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.05},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
)
run_job = app.task(name="kataribe.run_job")(runner.run)


def _dispatch_forever(lane: str) -> None:
    while True:
        try:
            close_old_connections()
            for job_id in queue.take_due(lane):
                run_job.apply_async([job_id], queue=f"kataribe-{lane}")
        except Exception:
            logger.exception("Could not dispatch jobs; trying again")
            time.sleep(5)
        time.sleep(_POLL_SECONDS)


def work(lane: str) -> None:
    dispatcher = threading.Thread(target=_dispatch_forever, args=[lane], name="dispatcher", daemon=True)
    worker_ready.connect(lambda **_: dispatcher.start(), weak=False)
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool", "solo", "--queues", f"kataribe-{lane}", *alone])
