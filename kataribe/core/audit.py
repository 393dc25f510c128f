"""The record of who did what."""

from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext_noop

from kataribe.core.models import AuditEvent

_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)
EXPORTED = gettext_noop("Exported")


def record(action: str, subject: str, person: str = "", by: str | None = None) -> None:
    """`person` is kept apart from the subject so that it can be erased."""
    if by is None:
        request = _request.get()
        by = request.user.get_username() if request else "command line"
    AuditEvent.objects.create(actor=by, action=action, subject=subject, person=person)


def rename(person: str, name: str) -> None:
    AuditEvent.objects.filter(person=person).update(person=name)


def middleware(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Tells `record` who is acting, and records every download."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        token = _request.set(request)
        try:
            response = get_response(request)
            if (
                response.get("Content-Disposition", "").startswith("attachment")
                and request.user.is_authenticated
            ):
                record(EXPORTED, request.path)
            return response
        finally:
            _request.reset(token)

    return respond
