from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from annotation.campaigns import updates
from crowd.models import Campaign
from kataribe.core.models import Heartbeat, Job

LONG_AGO = timezone.now() - timedelta(minutes=5)


@pytest.fixture
def state(app, client):
    """Of a campaign that awaits its pass, while a job worker is alive."""
    app.sentences()
    app.publish()
    Campaign.objects.update(changes=F("changes") + 1, next_update=None)
    Heartbeat.objects.bulk_create(Heartbeat(lane, timezone.now()) for lane in Job.Lane.values)
    updates.queue_updates()
    assert client.get("/health/").json()["status"] == "ok"
    return lambda: [client.get("/health/").json()[part] for part in ("status", "campaigns")]


def test_updates_are_stalled_when_no_job_worker_looks_for_them(state):
    Job.objects.all().delete()
    Heartbeat.objects.update(time=LONG_AGO)
    assert state() == ["degraded", "stalled"]


@pytest.mark.parametrize("change", [{"state": "failed"}, {"state": "running", "created": LONG_AGO}])
def test_updates_are_stalled_when_one_fails_or_hangs(state, change):
    Job.objects.update(heartbeat=timezone.now(), **change)
    assert state() == ["degraded", "stalled"]
