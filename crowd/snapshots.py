"""Keeping a campaign's costly figures fresh for a fixed share of a job worker's time."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from crowd.models import Campaign, Snapshot

_PATIENCE = 30  # A pass is not repeated within this many times its own duration.
_CHANGES_A_SECOND = 5000  # Nor before this many changes for each second that it takes beyond two.


def latest(campaign: Campaign, name: str) -> dict[str, Any]:
    return campaign.snapshots.filter(name=name).values_list("data", flat=True).first() or {}


def refresh(campaign: Campaign, name: str, take: Callable[[Campaign], dict[str, Any]], urgent: bool) -> None:
    now = timezone.now()
    earlier = campaign.snapshots.filter(name=name).first()
    if earlier and (earlier.seen >= campaign.changes or (earlier.due > now and not urgent)):
        return
    seconds = earlier.data.get("seconds", 0) if earlier else 0
    if earlier and not urgent and campaign.changes - earlier.seen < (seconds - 2) * _CHANGES_A_SECOND:
        campaign.snapshots.filter(name=name).update(due=now + timedelta(minutes=1))
        return
    # A database server does most of the work, and not on this process's clock.
    clock = time.process_time if connection.vendor == "sqlite" else time.monotonic
    started = clock()
    data = take(campaign)
    seconds = clock() - started
    due = timezone.now() + timedelta(seconds=_PATIENCE * seconds)
    fields = {"seen": campaign.changes, "due": due, "data": {**data, "seconds": seconds}}
    Snapshot.objects.update_or_create(campaign=campaign, name=name, defaults=fields)
