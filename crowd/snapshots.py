"""Keeping a campaign's costly figures fresh for a fixed share of a job worker's time."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from crowd.models import Campaign, Snapshot

_PATIENCE = 30  # A pass is not repeated within this many times its own duration.


def latest(campaign: Campaign, name: str) -> dict[str, Any]:
    return campaign.snapshots.filter(name=name).values_list("data", flat=True).first() or {}


def refresh(campaign: Campaign, name: str, take: Callable[[Campaign], dict[str, Any]], urgent: bool) -> None:
    earlier = campaign.snapshots.filter(name=name).values_list("seen", "due").first()
    if earlier and (earlier[0] >= campaign.changes or (earlier[1] > timezone.now() and not urgent)):
        return
    started = time.process_time()
    data = take(campaign)
    due = timezone.now() + timedelta(seconds=_PATIENCE * (time.process_time() - started))
    fields = {"seen": campaign.changes, "due": due, "data": data}
    Snapshot.objects.update_or_create(campaign=campaign, name=name, defaults=fields)
