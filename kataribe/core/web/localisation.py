"""Each reader's language and time zone."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.views import i18n

_known_zones = cache(available_timezones)


def time_zone_middleware(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Pages show times in the zone that admin.js finds in the browser. The API keeps to UTC."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        zone = request.COOKIES.get("time_zone")
        if not zone or request.path.startswith("/api/") or zone not in _known_zones():
            return get_response(request)
        with timezone.override(zone):
            return get_response(request)

    return respond


def fields_to_send_again(request: HttpRequest) -> list[tuple[str, str]]:
    """The form that led to this page, if one did. A page must not hold a password, and cannot hold a file."""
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
