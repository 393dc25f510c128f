"""Waiting for another machine or a slow model in a way that lets a job be cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")
_REPORT_SECONDS = 0.2


def wait_for(call: Callable[[], Result], report: Callable[[], None]) -> Result:
    """Return the call's result, and call `report` meanwhile. If `report` raises, the call is abandoned."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    report()
    # An executor would hold up the process's exit until an abandoned call ends.
    threading.Thread(target=run, daemon=True).start()
    while wait([outcome], _REPORT_SECONDS).not_done:
        report()
    return outcome.result()
