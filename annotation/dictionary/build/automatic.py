"""When a release is made by itself: as a campaign first completes, and once later changes have stopped."""

from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.dictionary.build import aggregation
from annotation.models import PendingRelease
from crowd.models import Campaign
from kataribe.core.db.clock import still_ahead
from kataribe.core.jobs.registry import periodic

QUIET = timedelta(minutes=1)


def note_complete(locked: Campaign) -> None:
    now = timezone.now()
    PendingRelease.objects.get_or_create(campaign=locked, defaults={"changes": locked.changes, "due": now})
    changed = PendingRelease.objects.filter(campaign=locked).exclude(changes=locked.changes)
    changed.update(changes=locked.changes, due=now + QUIET)


def awaited() -> QuerySet[PendingRelease]:
    """Return the campaigns that are complete, and have not been released since their last change."""
    return PendingRelease.objects.filter(
        due__isnull=False, campaign__completed__isnull=False, changes=F("campaign__changes")
    )


@periodic
def queue_due() -> None:
    due = awaited().exclude(still_ahead("due", 2 * QUIET))
    if due.exists() and not aggregation.release_completed.is_pending():
        aggregation.release_completed.start()
