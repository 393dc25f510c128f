"""The record of who did what."""

from collections.abc import Collection, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext_lazy, gettext_noop

from kataribe.core.models import AuditEvent, Job, User
from kataribe.core.sources import NamedPath

Response = TypeVar("Response", bound=HttpResponseBase)

_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)
_MOST_FILE_NAMES = 5
EXPORTED = gettext_noop("Exported")
# What to call those who act without an account. Apps add theirs when ready.
ACTORS: dict[str, Any] = {"command line": gettext_lazy("Command line")}


def record(
    action: str, subject: str, person: str = "", by: str | None = None, term: str = "", job: Job | None = None
) -> None:
    """Add a line to the audit log.

    `action` and `term` are translated when they are shown, so `subject` holds only names and numbers.
    `person` is kept apart from the subject so that it can be erased.
    """
    if by is None:
        request = _request.get()
        # Somebody who follows a password link is not signed in yet.
        by = request.user.get_username() or person if request else "command line"
    AuditEvent.objects.create(actor=by, action=action, subject=subject, person=person, term=term, job=job)


def rename(person: str, name: str, actions: Collection[str]) -> None:
    """Give a person another name in the lines of these actions."""
    AuditEvent.objects.filter(person=person, action__in=actions).update(person=name)


def record_command(command: str, options: Mapping[str, Any]) -> None:
    """Record a command that has succeeded, if it imported or exported."""
    subject = f"{command} {options.get('name', '')}".strip()
    if options.get("output"):
        record(EXPORTED, subject)
    elif command.startswith("import_"):
        given = [options.get("file"), *options.get("paths", ())]
        names = [file.name for file in given if isinstance(file, NamedPath)]
        record(gettext_noop("Imported data"), f"{subject} {_listed(names)}".strip())


@receiver(post_save, sender=Job)
def _record_job(instance: Job, created: bool, **_: Any) -> None:
    """Record each job that somebody starts from a page or the API, which covers every import."""
    request = _request.get()
    if created and not instance.routine and request and request.user.is_authenticated:
        names = [name for _stored, name in instance.arguments.get("uploads", ())]
        record(instance.title, _listed(names), job=instance)


@receiver(post_save, sender=User)
def _record_password(instance: User, created: bool, **_: Any) -> None:
    """Record a new password, which Django holds in `_password` until it is saved."""
    if not created and getattr(instance, "_password", None) is not None:
        record(gettext_noop("Set a password"), "", instance.username)


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_FILE_NAMES
    listed = ", ".join(names[:_MOST_FILE_NAMES]) + (f" +{more}" if more > 0 else "")
    return listed.encode(errors="replace").decode()  # A file's name need not be valid Unicode.


def unrecorded(response: Response) -> Response:
    """Mark a download that holds no data, so that it is not recorded as an export."""
    response.holds_data = False  # type: ignore[attr-defined]
    return response


class AuditMiddleware(MiddlewareMixin):
    """This tells `record` who is acting, and records every download."""

    def __call__(self, request: HttpRequest) -> Any:
        token = _request.set(request)
        try:
            response: Any = self.get_response(request)
            is_download = response.get("Content-Disposition", "").startswith("attachment")
            if is_download and getattr(response, "holds_data", True) and request.user.is_authenticated:
                record(EXPORTED, request.get_full_path())
            return response
        finally:
            _request.reset(token)
