"""Keeping a campaign's costly figures fresh for a fixed share of a job worker's time."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import F
from django.utils import timezone

from crowd.leasing import slots
from crowd.models import Campaign, Snapshot

_PATIENCE = 30  # A snapshot is not taken again within this many times its own duration.
_CHANGES_A_SECOND = 5000  # Nor before this many changes for each second that it takes beyond two.
_SLOW_SECONDS, _MINUTE = 0.5, timedelta(minutes=1)  # A slow one rests for a minute at least.


def latest(campaign: Campaign, name: str) -> dict[str, Any]:
    return campaign.snapshots.filter(name=name).values_list("data", flat=True).first() or {}


def campaigns_due() -> set[int]:
    """Return the ids of the campaigns with an outdated snapshot that may be taken again."""
    outdated = Snapshot.objects.annotate(behind=F("campaign__changes") - F("seen")).filter(behind__gt=0)
    rows = outdated.values_list("campaign", "behind", "due", "data__seconds")
    return {campaign for campaign, behind, due, seconds in rows if _is_due(behind, due, seconds or 0)}


def _rest(seconds_taken: float) -> timedelta:
    rest = timedelta(seconds=_PATIENCE * seconds_taken)
    return max(rest, _MINUTE) if seconds_taken > _SLOW_SECONDS else rest


def _is_due(changes: int, due: datetime, seconds_taken: float) -> bool:
    """Return whether a snapshot may be taken again. A wait too long to be true means a clock set back."""
    resting = timedelta(0) < due - timezone.now() <= max(_MINUTE, _rest(seconds_taken))
    return not resting and changes >= (seconds_taken - 2) * _CHANGES_A_SECOND


def is_wanted(campaign: Campaign, name: str, urgent: bool) -> bool:
    """Return whether a snapshot is missing, or is outdated and either due or `urgent`."""
    if not (earlier := campaign.snapshots.filter(name=name).first()):
        return True
    behind = campaign.changes - earlier.seen
    return behind > 0 and (urgent or _is_due(behind, earlier.due, earlier.data.get("seconds", 0)))


def take(campaign: Campaign, name: str, figures: Callable[[Campaign], dict[str, Any]]) -> None:
    # A database server does most of the work, and not on this process's clock.
    clock = time.process_time if connection.vendor == "sqlite" else time.monotonic
    started = clock()
    data = figures(campaign)
    seconds = clock() - started
    due = timezone.now() + _rest(seconds)
    fields = {"seen": campaign.changes, "due": due, "data": {**data, "seconds": seconds}}
    with slots.locked(campaign.pk):
        Snapshot.objects.update_or_create(campaign=campaign, name=name, defaults=fields)
