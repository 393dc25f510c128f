"""The address that links start with, and the address that a request comes from."""

import ipaddress
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

_LAST_SERVED = "address"
_PROXY_HEADERS = [
    f"HTTP_{name}" for name in ("X_FORWARDED_FOR", "X_FORWARDED_PROTO", "X_REAL_IP", "FORWARDED")
]
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


def remember(address: str) -> None:
    """Save the server's address, so that a command can print a working link."""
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
    """Return the client's address. Only the entries that trusted proxies appended are believed."""
    if settings.KATARIBE_PROXIES and (forwarded := _forwarded_for(environ)):
        return forwarded[-settings.KATARIBE_PROXIES :][0]
    return str(environ.get("REMOTE_ADDR", ""))


def is_unknown(environ: Mapping[str, Any]) -> bool:
    """Return whether a request was forwarded in a way that the default of KATARIBE_PROXIES does not cover.

    The default for an https address is one proxy on a private address, which names the client.
    """
    if settings.KATARIBE_PROXIES_STATED or not _is_forwarded(environ):
        return False
    forwarded = _forwarded_for(environ)
    if not (settings.KATARIBE_PROXIES and forwarded) or _is_public(environ.get("REMOTE_ADDR", "")):
        return True
    *earlier, last = forwarded
    return not _is_public(last) and any(map(_is_public, earlier))


def _is_forwarded(environ: Mapping[str, Any]) -> bool:
    """Return whether a proxy sent this. One with no header asks for the https host or speaks HTTP/1.0."""
    if any(name in environ for name in _PROXY_HEADERS):
        return True
    return bool(settings.KATARIBE_PROXIES) and (
        environ.get("HTTP_HOST") == urlsplit(settings.KATARIBE_URL).netloc
        or environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    )


def _forwarded_for(environ: Mapping[str, Any]) -> list[str]:
    """Return the addresses in X-Forwarded-For, without the ports that some proxies add."""
    entries = filter(None, map(str.strip, environ.get("HTTP_X_FORWARDED_FOR", "").split(",")))
    return [found[1] or found[2] if (found := _WITH_PORT.fullmatch(entry)) else entry for entry in entries]


def _is_public(address: str) -> bool:
    return network_of(address)[1]


@lru_cache(maxsize=4096)
def network_of(address: str) -> tuple[str, bool]:
    """Return the first address of the subscriber's network, and whether it is on the open internet."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "", False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    first = ipaddress.IPv6Address(int(parsed) >> 64 << 64) if parsed.version == 6 else parsed
    return str(first), parsed.is_global


class AssumeHttpsMiddleware(MiddlewareMixin):
    """An https KATARIBE_URL means a TLS proxy. One that does not say so must not cause a redirect loop."""

    def process_request(self, request: HttpRequest) -> None:
        if settings.SESSION_COOKIE_SECURE:
            request.META["wsgi.url_scheme"] = "https"
