"""Keeping a job worker running for each lane, for as long as this process lives."""

import logging
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import kataribe
from kataribe.core.models import Job

logger = logging.getLogger(__name__)


def start() -> list[threading.Thread]:
    threads = [threading.Thread(target=_supervise, args=[lane], daemon=True) for lane in Job.Lane.values]
    for thread in threads:
        thread.start()
    return threads


def _supervise(lane: str) -> None:
    package_root = str(Path(kataribe.__file__).parent.parent)
    search_path = os.pathsep.join(filter(None, [package_root, os.environ.get("PYTHONPATH")]))
    while True:
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "kataribe", "worker", "--lane", lane, "--child"],
            stdin=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": search_path},
            start_new_session=True,  # Ctrl-C is for the parent; the child follows it.
        ) as worker:
            logger.warning("The job worker ended with code %s; starting another", worker.wait())
        time.sleep(1)
