"""The address that links start with, and the address that a request comes from."""

import ipaddress
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

_LAST_SERVED = "address"


def remember(address: str) -> None:
    """Lets a command print a working link to a server on any port."""
    (settings.KATARIBE_HOME / _LAST_SERVED).write_text(address)


def absolute(path: str) -> str:
    if settings.KATARIBE_URL:
        return settings.KATARIBE_URL + path
    served = settings.KATARIBE_HOME / _LAST_SERVED
    return (served.read_text() if served.exists() else "http://127.0.0.1:8000") + path


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def of_client(environ: Mapping[str, Any]) -> str:
    """Each trusted proxy appends whom it heard from. What stands further left, the client wrote itself."""
    forwarded = environ.get("HTTP_X_FORWARDED_FOR")
    if forwarded and settings.KATARIBE_PROXIES:
        return str(forwarded.split(",")[-settings.KATARIBE_PROXIES :][0].strip())
    return str(environ.get("REMOTE_ADDR", ""))


def assume_https(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """An https KATARIBE_URL means a TLS proxy. One that does not say so must not cause a redirect loop."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return respond
