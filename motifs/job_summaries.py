"""Pieces of the summaries that jobs and commands report."""

from collections.abc import Iterable

_SHOWN = 30


def some(items: Iterable[str]) -> str:
    """Join the first few items, so that a long list stays readable."""
    found = [item if len(item) <= 60 else f"…{item[-60:]}" for item in dict.fromkeys(items)]
    return ", ".join(found[:_SHOWN]) + (f" … (+{len(found) - _SHOWN})" if len(found) > _SHOWN else "")
