"""What a load balancer or an uptime monitor asks."""

import logging
import tempfile
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.db.models import F, Q
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.campaigns import updates
from crowd.models import Campaign
from kataribe.core.models import Heartbeat, Job
from kataribe.core.web import limits

logger = logging.getLogger(__name__)
_PROBE_BYTES = 2**18


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Report on each part. The status is 503 only when no answer can be stored."""
    limit = timezone.now() - timedelta(seconds=2 * settings.KATARIBE_JOB_STALE_SECONDS)
    has_room = _data_folder_has_room()
    parts = {"database": "ok", "disk": "ok" if has_room and not limits.disk_was_just_full() else "full"}
    try:
        parts["jobs"] = "stalled" if _jobs_are_stalled(limit) else "ok"
        parts["campaigns"] = "stalled" if _updates_are_stalled(limit) else "ok"
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        parts["database"] = "down"
    if settings.REDIS_URL:
        parts["redis"] = "ok" if _redis_answers() else "down"
    if parts["database"] == "down" or (connection.vendor == "sqlite" and not has_room):
        return JsonResponse({"status": "down", **parts}, status=503)
    return JsonResponse({"status": "ok" if set(parts.values()) == {"ok"} else "degraded", **parts})


def _data_folder_has_room() -> bool:
    """Return whether a write succeeds, which also finds a full quota and a read-only disk."""
    try:
        with tempfile.TemporaryFile(dir=settings.KATARIBE_HOME, prefix=".") as file:
            file.write(bytes(_PROBE_BYTES))
    except OSError:
        return False
    return True


def _jobs_are_stalled(limit: datetime) -> bool:
    """Return whether a job has long been due in a lane where nothing is at work."""
    working = Job.objects.filter(state=Job.State.RUNNING, heartbeat__gte=limit).values("lane")
    due = Job.objects.filter(state__in=Job.ACTIVE, created__lt=limit)
    return due.exclude(lane__in=working).exists()


def _updates_are_stalled(limit: datetime) -> bool:
    """Return whether a campaign's update has no job worker to start it, has failed or is late."""
    behind = list(Campaign.objects.exclude(changes_seen=F("changes")).values_list("pk", flat=True))
    if not behind:
        return False
    looking = Heartbeat.objects.filter(lane=Job.Lane.QUICK, time__gte=limit)
    update_jobs = Job.objects.filter(key__in=[updates.update_campaign.key(campaign_id=pk) for pk in behind])
    stuck = Q(state=Job.State.FAILED) | Q(created__lt=limit)
    return not looking.exists() or update_jobs.filter(stuck).exists()


def _redis_answers() -> bool:
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as server:
            return bool(server.ping())
    except redis.RedisError:
        return False
