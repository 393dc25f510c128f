"""Keeping a job worker running for each lane, for as long as this process lives."""

import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

import kataribe
from kataribe.core.models import Job

logger = logging.getLogger(__name__)


def start() -> list[threading.Thread]:
    threads = [threading.Thread(target=_supervise, args=[lane], daemon=True) for lane in Job.Lane.values]
    for thread in threads:
        thread.start()
    return threads


def exit_with(parent_id: int) -> None:
    """End this process when its parent has ended, however that happens.

    It polls, because on Windows a thread that waits on a pipe hangs the import of SciPy.
    """
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    os._exit(0)


def run_worker(*arguments: str) -> int:
    """Run the worker command in a process that ends with this one, and return its exit code."""
    package_root = str(Path(kataribe.__file__).parent.parent)
    search_path = os.pathsep.join(filter(None, [package_root, os.environ.get("PYTHONPATH")]))
    return subprocess.call(
        [sys.executable, "-P", "-m", "kataribe", "worker", *arguments, "--parent", str(os.getpid())],
        stdin=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": search_path},
        start_new_session=True,  # Ctrl-C is for the parent; the child follows it.
    )


def _supervise(lane: str) -> None:
    while True:
        logger.warning("The job worker ended with code %s; starting another", run_worker("--lane", lane))
        time.sleep(1)
