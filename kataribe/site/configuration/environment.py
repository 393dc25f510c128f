"""Reading settings from the environment. A bad value is refused with a message that names its variable."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

Number = TypeVar("Number", int, float)

_USUAL_PORTS = {"http": 80, "https": 443}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, kind: type[Number], default: Number, least: float = 1, most: float = 10**9) -> Number:
    try:
        value = kind(text(name) or default)
    except ValueError:
        value = None
    if value is None or not least <= value <= most:
        what = "a whole number" if kind is int else "a number"
        raise ImproperlyConfigured(f"{name} must be {what} from {least:,} to {most:,}, not “{text(name)}”.")
    return value


def choice(name: str, choices: Sequence[str], default: str) -> str:
    value = text(name).upper() or default
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not “{text(name)}”.")
    return value


def url(name: str, schemes: Sequence[str], example: str) -> str:
    """Return a URL, or nothing if it is unset. An error leaves it out, since it may hold a password."""
    try:
        parts = urlsplit(text(name))
        usable = parts.scheme in schemes and parts.port != 0
    except ValueError:
        usable = False
    if text(name) and not usable:
        raise ImproperlyConfigured(
            f"{name} must look like {example}. Signs in a password must be percent-encoded."
            if "PASSWORD" in example
            else f"{name} must look like {example}."
        )
    return text(name)


def origin(name: str) -> str:
    """Return the address as a browser sends it: in lower case and ASCII, and without the usual port."""
    if not url(name, list(_USUAL_PORTS), "https://example.org"):
        return ""
    parts = urlsplit(text(name))
    if parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc:
        raise ImproperlyConfigured(
            f"{name} must look like https://example.org, with no path. Give Kataribe a host name of its own."
        )
    try:
        host = parts.netloc.encode("idna").decode()
    except UnicodeError:
        host = ""
    domain, port = split_domain_port(host)
    if not domain:
        raise ImproperlyConfigured(f"{name} has no valid host name: “{text(name)}”.")
    return f"{parts.scheme}://{domain}" + (
        f":{port}" if port and int(port) != _USUAL_PORTS[parts.scheme] else ""
    )


def database(name: str) -> dict[str, Any]:
    schemes = ["postgres", "postgresql", "psql", "pgsql", "sqlite"]
    if not url(name, schemes, "postgres://USER:PASSWORD@HOST/NAME"):
        return {}
    config: dict[str, Any] = environ.Env.db_url_config(text(name))
    if config["ENGINE"].endswith("postgresql") and not find_spec("psycopg"):
        raise ImproperlyConfigured(
            f"{name} needs the PostgreSQL driver. Install Kataribe's `postgres` extra."
        )
    return config
