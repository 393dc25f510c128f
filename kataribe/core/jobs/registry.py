"""The kinds of job. Each is registered once, under the name that the database stores.

A module declares a job with `@job(...)`, and its app's `jobs.py` imports that module. Only a job worker loads
every `jobs.py`, so a command imports no more than it uses. Changing a name takes a migration.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any, Generic, ParamSpec, Protocol

from django.db.models import Q, QuerySet
from django.utils.module_loading import autodiscover_modules

from kataribe.core.db import clock
from kataribe.core.jobs.progress import Outcome
from kataribe.core.models import Job, Role

Arguments = ParamSpec("Arguments")
Hook = Callable[[], None]

_REST_AFTER_FAILURE = timedelta(minutes=1)
_KINDS: dict[str, "JobKind[...]"] = {}
_HOOKS: list[Hook] = []


@dataclass(frozen=True)
class JobKind(Generic[Arguments]):
    """A function that a job worker can run. Calling it runs it here and now, and `start` queues it."""

    work: Callable[Arguments, Outcome]
    name: str
    title: str
    lane: str = Job.Lane.BULK
    role: str = Role.ADMIN  # Who may see it, besides admins.
    routine: bool = False  # It is listed only when it fails.
    waits_once: bool = False  # Starting it while an equal job waits returns that job.
    own_process: bool = False  # It runs in a process of its own, so that its lane goes on meanwhile.

    def __post_init__(self) -> None:
        if _KINDS.setdefault(self.name, self) is not self:
            raise ValueError(f"Two jobs are named {self.name}.")

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Outcome:
        return self.work(*args, **kwargs)

    def start(self, **arguments: Any) -> Job:
        """Have a job worker call `work(progress=..., **arguments)`. It may run again after a crash."""
        fields = {
            "kind": self.name,
            "title": self.title,
            "lane": self.lane,
            "role": self.role,
            "routine": self.routine,
            "arguments": arguments,
        }
        if not self.waits_once:
            return Job.objects.create(**fields)
        job, _ = Job.objects.get_or_create(key=self.key(**arguments), state=Job.State.QUEUED, defaults=fields)
        return job

    def key(self, **arguments: Any) -> str:
        """Return the key that jobs of this kind with equal arguments share."""
        given = [f"{name}={value}" for name, value in sorted(arguments.items()) if value]
        return " ".join([self.name, *given])

    def jobs(self) -> QuerySet[Job]:
        return Job.objects.filter(kind=self.name)

    def is_pending(self, **arguments: Any) -> bool:
        """Return whether such a job is under way, or failed too recently to be tried again."""
        just_failed = Q(clock.within("heartbeat", _REST_AFTER_FAILURE), state=Job.State.FAILED)
        return Job.objects.filter(Q(state__in=Job.ACTIVE) | just_failed, key=self.key(**arguments)).exists()


class _Decorator(Protocol):
    def __call__(self, work: Callable[Arguments, Outcome], /) -> JobKind[Arguments]: ...


def job(name: str, title: str, **options: Any) -> _Decorator:
    """Register the decorated function. The options are the other fields of `JobKind`."""

    def register(work: Callable[Arguments, Outcome], /) -> JobKind[Arguments]:
        return JobKind(work, name, title, **options)

    return register


def periodic(hook: Hook) -> Hook:
    """Have the dispatcher call the decorated function on every round, to start the jobs that are due."""
    _HOOKS.append(hook)
    return hook


@cache
def _load_all() -> None:
    autodiscover_modules("jobs")


def named(name: str) -> "JobKind[...]":
    if name not in _KINDS:
        _load_all()
    return _KINDS[name]


def hooks() -> list[Hook]:
    _load_all()
    return _HOOKS
