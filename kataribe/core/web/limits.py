"""How large and how frequent requests may be. docs/running.md states the limits."""

import logging
from collections import Counter
from collections.abc import Mapping
from functools import cache
from time import monotonic
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from kataribe.core.accounts import users
from kataribe.core.db import locks
from kataribe.core.files.atomic_writes import is_disk_full
from kataribe.core.models import Role, fold_name
from kataribe.core.web import addresses

logger = logging.getLogger(__name__)

VISITOR_BYTES = 2**20
SIGN_INS_A_MINUTE = 60


class Rate:
    """Counts a minute's requests by network, in this process alone, so that it costs no query.

    Private addresses are exempt: they are a lab's own network, or a proxy that speaks for everyone.
    """

    def __init__(self) -> None:
        self.minute = 0
        self.counts: Counter[str] = Counter()

    def wait(self, environ: Mapping[str, Any], most: int) -> int:
        """Count a request. Return the seconds until its sender may ask again, or 0 if it may now."""
        network, public = addresses.network_of(addresses.of_client(environ))
        if not public:
            return 0
        minute, second = divmod(int(monotonic()), 60)
        if minute != self.minute:
            self.minute, self.counts = minute, Counter()
        self.counts[network] += 1
        if self.counts[network] == most + 1:
            logger.warning("%s passed the limit of %s requests a minute", network, most)
        return 60 - second if self.counts[network] > most else 0


requests, sign_ins = Rate(), Rate()
_disk_full_until = 0.0


def refused(request: HttpRequest) -> HttpResponse | None:
    """Refuse a request beyond a limit. Its body is not read, and a small one costs no query."""
    if addresses.is_unknown(request.META) and request.path != "/health/":
        _log_once("Forwarded requests are refused until KATARIBE_PROXIES is set. See docs/deployment.md.")
        message = gettext(
            "The server cannot tell who is behind its proxy. Its admin must set KATARIBE_PROXIES to the"
            " number of proxies, and have each send X-Forwarded-For."
        )
        return refusal(request, 503, message)
    wait = requests.wait(request.META, settings.KATARIBE_REQUESTS_A_MINUTE)
    if not wait and request.path == "/login/" and request.method == "POST":
        wait = sign_ins.wait(request.META, SIGN_INS_A_MINUTE)
    if wait:
        message = gettext("Your network has sent too many requests. Try again in a minute.")
        return refusal(request, 429, message, wait)
    length = str(request.META.get("CONTENT_LENGTH") or "")
    size = int(length[:20]) if length.isdecimal() else 0
    if size > VISITOR_BYTES:
        most, message = largest_body(request)
        if size > most:
            return refusal(request, 413, message)
    return None


@cache
def _log_once(message: str) -> None:
    logger.error(message)


def outage(error: Exception) -> str:
    """Return the message for a full disk or a busy or lost database, and nothing for another error."""
    global _disk_full_until
    if is_disk_full(error):
        _disk_full_until = monotonic() + 30
        message = gettext("The server's disk is full, so this was not stored. Try again later.")
    elif locks.is_timeout(error):
        message = gettext("The server is busy, so this was not stored. Try again in a moment.")
    elif isinstance(error, OperationalError | InterfaceError):
        message = gettext("The database does not answer. Try again in a moment.")
    else:
        return ""
    logger.error("A request could not be served: %r", error)
    return message


def disk_was_just_full() -> bool:
    """Return whether a write has lately failed, the only sign of a database server's full disk."""
    return monotonic() < _disk_full_until


class LimitMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        return refused(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        message = outage(error)
        return refusal(request, 503, message) if message else None


def largest_body(request: HttpRequest) -> tuple[int, str]:
    """Return how many bytes this request may hold, and what to say if it holds more."""
    if not _may_upload(request):
        most = VISITOR_BYTES
        message = gettext("Without signing in as an admin or a folklorist, a request holds at most 1 MB.")
    elif request.content_type == "multipart/form-data":
        most = settings.KATARIBE_MAX_UPLOAD_BYTES
        message = gettext("An upload holds at most {most:,} MB. Compress it, split it, or use the command.")
    else:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        message = gettext("A request holds at most {most:,} MB of text. Send it as a file.")
    return most, message.format(most=most // 2**20)


def _may_upload(request: HttpRequest) -> bool:
    token = request.headers.get("Authorization", "").partition(" ")[2].strip()
    user = (token and users.user_with_token(token)) or getattr(request, "user", None)
    return getattr(user, "effective_role", "") in (Role.ADMIN, Role.FOLKLORIST)


def refusal(request: HttpRequest, status: int, message: str, wait: int = 0) -> HttpResponse:
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"detail": message}, status=status)
    else:  # Without the request, since a page's context may need the database.
        response = render(None, "core/refused.html", {"message": message}, status=status)
    if wait:
        response["Retry-After"] = wait
    return response


def signing_in_from(request: HttpRequest) -> str | None:
    return addresses.network_of(addresses.of_client(request.META))[0] or None


def signing_in_as(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    return fold_name(str((credentials or request.POST).get("username", ""))[:150].strip())[:150]


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    wait = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = gettext("Too many wrong passwords. Try again in {minutes} minutes.")
    return refusal(request, 429, message.format(minutes=wait // 60), wait)
