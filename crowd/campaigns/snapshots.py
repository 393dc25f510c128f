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
_PUT_OFF = timedelta(minutes=1)


def latest(campaign: Campaign, name: str) -> dict[str, Any]:
    return campaign.snapshots.filter(name=name).values_list("data", flat=True).first() or {}


def campaigns_due() -> set[int]:
    """Return the ids of the campaigns with an outdated snapshot that may be taken again."""
    outdated = Snapshot.objects.filter(seen__lt=F("campaign__changes"))
    rows = outdated.values_list("campaign", "due", "data__seconds")
    return {campaign for campaign, due, seconds in rows if _is_due(due, seconds or 0)}


def _is_due(due: datetime, seconds_taken: float) -> bool:
    """A longer wait than `refresh` sets means that the clock was set back."""
    longest = max(_PUT_OFF, timedelta(seconds=_PATIENCE * seconds_taken))
    return not timedelta(0) < due - timezone.now() <= longest


def refresh(campaign: Campaign, name: str, take: Callable[[Campaign], dict[str, Any]], urgent: bool) -> None:
    """Take an outdated snapshot again, if it is due or `urgent`."""
    now = timezone.now()
    earlier = campaign.snapshots.filter(name=name).first()
    seconds = earlier.data.get("seconds", 0) if earlier else 0
    if earlier and (earlier.seen >= campaign.changes or not (urgent or _is_due(earlier.due, seconds))):
        return
    if earlier and not urgent and campaign.changes - earlier.seen < (seconds - 2) * _CHANGES_A_SECOND:
        campaign.snapshots.filter(name=name).update(due=now + _PUT_OFF)
        return
    # A database server does most of the work, and not on this process's clock.
    clock = time.process_time if connection.vendor == "sqlite" else time.monotonic
    started = clock()
    data = take(campaign)
    seconds = clock() - started
    due = timezone.now() + timedelta(seconds=_PATIENCE * seconds)
    fields = {"seen": campaign.changes, "due": due, "data": {**data, "seconds": seconds}}
    with slots.locked(campaign.pk):
        Snapshot.objects.update_or_create(campaign=campaign, name=name, defaults=fields)
