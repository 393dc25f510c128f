"""The address that links start with."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings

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
