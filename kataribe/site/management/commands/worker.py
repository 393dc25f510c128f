import logging
import os
import signal
import sys
import threading
from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from kataribe.core.commands import KataribeCommand
from kataribe.core.jobs import runner
from kataribe.core.models import Job
from kataribe.site.processes import supervisor


class Command(KataribeCommand):
    help = "Run job workers without the web app: one for each lane, or one for --lane."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--lane", choices=Job.Lane.values, help="quick: campaigns and releases; bulk: the rest"
        )
        parser.add_argument("--job", type=int, help=SUPPRESS)
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *, lane: str | None, job: int | None, parent: int | None, **options: Any) -> None:
        runner.logger.setLevel(min(logging.INFO, runner.logger.getEffectiveLevel()))  # A line for each job.
        if parent:
            threading.Thread(target=supervisor.exit_with, args=[parent], daemon=True).start()
        if job:
            runner.run(job)
            return
        if lane is None:
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
            for thread in supervisor.start():
                thread.join()
            return
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        from kataribe.site.processes.job_worker import work

        work(lane)
