"""What a load balancer or an uptime monitor asks."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kataribe.core.models import Job

logger = logging.getLogger(__name__)


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """503 only without the database: answering needs nothing else, so nothing else may turn workers away."""
    try:
        parts = {"database": "ok", "jobs": "stalled" if _jobs_are_stalled() else "ok"}
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        return JsonResponse({"status": "down", "database": "down"}, status=503)
    if settings.REDIS_URL:
        parts["redis"] = "ok" if _redis_answers() else "down"
    return JsonResponse({"status": "ok" if set(parts.values()) == {"ok"} else "degraded", **parts})


def _jobs_are_stalled() -> bool:
    """Whether a job has long been due in a lane where nothing is at work."""
    limit = timezone.now() - timedelta(seconds=2 * settings.KATARIBE_JOB_STALE_SECONDS)
    working = Job.objects.filter(state=Job.State.RUNNING, heartbeat__gte=limit).values("lane")
    due = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], created__lt=limit)
    return due.exclude(lane__in=working).exists()


def _redis_answers() -> bool:
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as server:
            return bool(server.ping())
    except redis.RedisError:
        return False
