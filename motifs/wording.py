"""Pieces of the summaries that jobs and commands report."""

from collections.abc import Iterable
from typing import cast

from django.urls import reverse_lazy

_SHOWN = 30


def link(name: str) -> str:
    """Return a lazy URL, so that a command, which shows no link, never loads the pages and the API."""
    return cast(str, reverse_lazy(name))


def some(items: Iterable[str]) -> str:
    """Join the first few items, so that a long list stays readable."""
    found = [item if len(item) <= 60 else f"…{item[-60:]}" for item in dict.fromkeys(items)]
    return ", ".join(found[:_SHOWN]) + (f" … (+{len(found) - _SHOWN})" if len(found) > _SHOWN else "")
