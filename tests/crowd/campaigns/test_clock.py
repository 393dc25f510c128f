"""Nothing waits for a time that was stored before the clock was set back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.campaigns import updates
from annotation.frames import corpora
from crowd.campaigns import lifecycle
from kataribe.core.jobs import queue
from kataribe.core.models import Job


@pytest.fixture
def move_clock(monkeypatch):
    def move(**span):
        earlier = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: earlier() + timedelta(**span))

    return move


def test_updates_and_snapshots_go_on(app, move_clock):
    app.sentences()
    worker = app.worker(app.publish())
    worker.answer(worker.lease()["questions"][:1])
    move_clock(days=-1)
    assert lifecycle.awaiting_update() == [app.campaign().pk]
    updates.update_campaign(app.campaign().pk)
    assert {snapshot.seen for snapshot in app.campaign().snapshots.all()} == {app.campaign().changes}


def test_an_abandoned_lease_lapses_after_its_usual_time(app, move_clock):
    app.sentences()
    invite = app.publish(answers=1)
    app.worker(invite).lease()
    move_clock(days=-1)
    lifecycle.awaiting_update()
    other = app.worker(invite)
    assert other.lease()["state"] == "wait"
    move_clock(minutes=6)
    assert other.lease()["state"] == "work"


@pytest.mark.django_db
def test_lost_and_failed_jobs_are_tried_again_but_a_running_one_is_given_time(move_clock):
    lost, silent, failed = (corpora.remove.start(corpus_id=pk) for pk in (1, 2, 3))
    queue.take_due("bulk")
    Job.objects.filter(pk=silent.pk).update(state="running", attempt=1, heartbeat=timezone.now())
    Job.objects.filter(pk=failed.pk).update(state="failed", heartbeat=timezone.now())
    move_clock(days=-1)
    assert (queue.take_due("bulk"), corpora.remove.is_pending(corpus_id=3)) == ([lost.pk], False)
    move_clock(minutes=1)
    assert silent.pk in queue.take_due("bulk")
