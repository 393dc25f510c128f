"""Every lock that a transaction takes, in one fixed order and with one timeout.

PostgreSQL gets advisory locks, which end with their transaction. SQLite allows one writer at a time, so there
a transaction already holds them all.
"""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from typing import TypeVar

from django.conf import settings
from django.db import OperationalError, connection
from django.db.models import Model, QuerySet
from django.db.transaction import TransactionManagementError

from kataribe.core.db.sql import execute, fetch

Row = TypeVar("Row", bound=Model)

TIMEOUT_SECONDS = 30
_LOCK_NOT_AVAILABLE = "55P03"
_PERIODIC_KEY = 0x4B415441  # Any number that nothing else locks.


class Lock(IntEnum):
    """What can be locked. A transaction that needs several locks takes them in this order."""

    ACCOUNTS = 1
    IMPORT = 2
    FEATURES = 3
    CAMPAIGN = 4
    RELEASE_NUMBERS = 5
    TALE = 6


class LockTimeout(OperationalError):
    """Another thread of this process has been writing for too long."""


_held: ContextVar[tuple[tuple[Lock, int], ...]] = ContextVar("held_locks", default=())
_sqlite_writers = threading.RLock()


@contextmanager
def hold(lock: Lock, ids: Iterable[int] = (0,), **planner: str) -> Iterator[None]:
    """Take a lock, or one for each id, until the transaction ends. Locks taken in the block must follow it.

    `planner` has PostgreSQL settings for the rest of the transaction. Sent here, they cost no round trip.
    """
    held = _held.get()
    wanted = [(lock, pk) for pk in sorted(set(ids)) if (lock, pk) not in held]
    _check_order(wanted)
    if connection.vendor == "postgresql":
        for _, pk in wanted:
            execute(f"SELECT {_local_settings(**planner)}, pg_advisory_xact_lock(%s, %s)", int(lock), pk)
    token = _held.set((*held, *wanted))
    try:
        yield
    finally:
        _held.reset(token)


def row(lock: Lock, rows: QuerySet[Row]) -> Row | None:
    """Lock and return a row that is about to be changed, so that nobody changes or deletes it meanwhile."""
    _check_order([(lock, 0)])
    if connection.vendor == "postgresql":
        execute(f"SELECT {_local_settings()}")
    return rows.select_for_update().first()


def _check_order(wanted: list[tuple[Lock, int]]) -> None:
    if not connection.in_atomic_block:
        raise TransactionManagementError("A lock can be taken only in a transaction.")
    held = _held.get()
    if held and wanted and wanted[0] < held[-1]:
        raise TransactionManagementError(f"The lock {wanted[0]} must be taken before {held[-1]}.")


def _local_settings(**values: str) -> str:
    values = {"lock_timeout": f"{TIMEOUT_SECONDS}s", **values}
    return ", ".join(f"set_config('{name}', '{value}', true)" for name, value in values.items())


@contextmanager
def sqlite_turn() -> Iterator[None]:
    """Queue this process's writers. SQLite itself makes them poll, which starves some."""
    if not _sqlite_writers.acquire(timeout=TIMEOUT_SECONDS):
        raise LockTimeout("The database is busy.")
    try:
        yield
    finally:
        _sqlite_writers.release()


@contextmanager
def periodic_turn() -> Iterator[bool]:
    """Yield True in one dispatcher at a time. The lock goes with its process, however that ends.

    This is no transaction, which would keep the lock of each campaign that the turn touches until its end.
    """
    if connection.vendor == "postgresql":
        [(mine,)] = fetch("SELECT pg_try_advisory_lock(%s)", _PERIODIC_KEY)
        try:
            yield mine
        finally:
            if mine:
                fetch("SELECT pg_advisory_unlock(%s)", _PERIODIC_KEY)
        return
    from filelock import FileLock

    with FileLock(settings.KATARIBE_HOME / ".periodic.lock"):
        yield True


def is_awaited() -> bool:
    """Return whether another PostgreSQL connection is waiting for a lock of this one."""
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    return bool(fetch(f"{waiting} LIMIT 1"))


def is_timeout(error: Exception) -> bool:
    """Return whether a lock was not free in time. A request then gets a 503, and a job runs again."""
    return (
        isinstance(error, LockTimeout)
        or getattr(error.__cause__, "sqlstate", None) == _LOCK_NOT_AVAILABLE
        or getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
    )
