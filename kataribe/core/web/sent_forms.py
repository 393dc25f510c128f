"""Making every form safe to send twice.

Django masks the CSRF token anew for each page, so the token, the address and the content identify one
submission. A form that changes something ends in a redirect, and a repeat gets that same redirect.
"""

import hashlib
import json
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.contrib import messages
from django.db import Error, IntegrityError
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from kataribe.core.db.bulk import writing
from kataribe.core.models import SentForm
from kataribe.core.web import limits

View = TypeVar("View")

_KEPT_FOR = timedelta(days=1)
_WAIT_SECONDS = 20
_TOKEN = "csrfmiddlewaretoken"


def repeatable(view: View) -> View:
    """Mark a view that only sets a state, so that its form works again from a stale page."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


class SendOnceMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if sent := getattr(request, "sent_form", None):
            with suppress(Error):  # The work is done, so its reply must get through.
                _finish(sent, response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponseBase | None:
        if request.method != "POST" or hasattr(view, "repeatable") or request.path.startswith("/api/"):
            return None
        if not (request.user.is_authenticated and request.POST.get(_TOKEN)):
            return None
        try:
            return _begin(request)
        except Error as error:  # Django shows other middleware only the errors of a view.
            if message := limits.outage(error):
                return limits.refusal(request, 503, message)
            raise


def _begin(request: HttpRequest) -> HttpResponseBase | None:
    """Return nothing if this request is the one to do the work, and otherwise the reply to a repeat."""
    page, address = _digest(request.user.pk, request.POST[_TOKEN]), _digest(request.user.pk, request.path)
    key = _digest(page, request.get_full_path(), list(request.POST.lists()), _files(request))
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        location = SentForm.objects.filter(key=key).values_list("location", flat=True).first()
        if location:
            note = gettext("That form had been sent already, so it took effect only once.")
            messages.info(request, note)
            return HttpResponseRedirect(location)
        if location is None:
            with suppress(IntegrityError), writing():
                sent = SentForm.objects.create(key=key, page=page, address=address)
                request.sent_form = sent  # type: ignore[attr-defined]
                return None
        time.sleep(0.05)
    message = gettext("That form was sent already and is still being handled. Look for its result shortly.")
    return limits.refusal(request, 409, message)


def _finish(sent: SentForm, response: HttpResponseBase) -> None:
    """Store the redirect for a repeat. A form that got none, or that set a cookie, may be sent again."""
    with writing():
        if response.status_code not in (302, 303) or response.cookies:
            sent.delete()
            return
        # After another form from the same page or to the same address, a repeat may be meant to undo that.
        overtaken = (Q(page=sent.page) | Q(address=sent.address)) & ~Q(location="")
        SentForm.objects.filter(overtaken | Q(created__lt=timezone.now() - _KEPT_FOR)).delete()
        SentForm.objects.filter(key=sent.key).update(location=response["Location"])


def _files(request: HttpRequest) -> list[tuple[str, str, str]]:
    found = []
    for field, files in request.FILES.lists():
        for file in files:
            content = hashlib.sha256()
            for chunk in file.chunks():
                content.update(chunk)
            file.seek(0)
            found.append((field, str(file.name), content.hexdigest()))
    return found


def _digest(*parts: object) -> str:
    """Return a hash of the parts, which is keyed because a form may hold a password."""
    return salted_hmac("core.sent_form", json.dumps(parts), algorithm="sha256").hexdigest()
