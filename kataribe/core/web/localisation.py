"""Each reader's language and time zone."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.views import i18n

_known_zones = cache(available_timezones)


class TimeZoneMiddleware(MiddlewareMixin):
    """Pages show times in the zone that admin.js finds in the browser. The API keeps to UTC."""

    def __call__(self, request: HttpRequest) -> Any:
        zone = request.COOKIES.get("time_zone")
        usable = zone and not request.path.startswith("/api/") and zone in _known_zones()
        with timezone.override(zone if usable else None):
            return self.get_response(request)


def fields_to_send_again(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the fields of the form that led to this page, unless it held a password or a file."""
    if request.method != "POST" or request.FILES or any("password" in name for name in request.POST):
        return []
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    return [(name, value) for name, value in fields if name != "csrfmiddlewaretoken"]


@login_not_required
def set_language(request: HttpRequest) -> HttpResponse:
    """With `language` in the address, the body is a form that the browser then sends on to `next`.

    A form that changes something ends in a redirect, so this repeats only one that was refused or only asked.
    """
    if "language" not in request.GET:
        return i18n.set_language(request)
    request.POST = request.GET
    response = i18n.set_language(request)
    if response.status_code == 302:
        response.status_code = 307
    return response
