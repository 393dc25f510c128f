"""Locks keep their order and give up in time, and Django sees hand-written statements."""

import threading
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection, transaction
from django.db.transaction import TransactionManagementError
from django.test.utils import CaptureQueriesContext

from crowd.models import Assignment
from kataribe.core.db import locks
from kataribe.core.db.bulk import writing
from kataribe.core.db.locks import Lock
from kataribe.core.jobs import runner


@contextmanager
def held_by_another(campaign_id):
    taken, done = threading.Event(), threading.Event()

    def keep():
        with writing(), locks.hold(Lock.CAMPAIGN, [campaign_id]):
            taken.set()
            done.wait(30)
        connection.close()

    thread = threading.Thread(target=keep)
    thread.start()
    try:
        assert taken.wait(30)
        yield
    finally:
        done.set()
        thread.join()


def test_a_lock_needs_a_transaction():
    with pytest.raises(TransactionManagementError, match="only in a transaction"), locks.hold(Lock.FEATURES):
        pass


@pytest.mark.django_db
@pytest.mark.parametrize(("lock", "pk"), [(Lock.CAMPAIGN, 2), (Lock.ACCOUNTS, 0)])
def test_locks_are_taken_in_one_order(lock, pk):
    with transaction.atomic(), locks.hold(Lock.CAMPAIGN, [3, 1]):
        with locks.hold(Lock.CAMPAIGN, [1]), locks.hold(Lock.RELEASE_NUMBERS):
            pass
        with pytest.raises(TransactionManagementError, match="before"), locks.hold(lock, [pk]):
            pass


@pytest.mark.django_db(transaction=True)
def test_a_busy_lock_gives_a_worker_a_503_and_a_job_another_try(app, monkeypatch):
    app.sentences()
    worker, campaign = app.worker(app.publish()), app.campaign()
    monkeypatch.setattr(locks, "TIMEOUT_SECONDS", 0.05)
    with held_by_another(campaign.pk):
        reply = worker.post("lease", {})
        with pytest.raises(OperationalError) as raised, writing(), locks.hold(Lock.CAMPAIGN, [campaign.pk]):
            pass
    assert (reply.status_code, Assignment.objects.count()) == (503, 0)
    assert "busy" in reply.json()["detail"]
    assert runner._will_pass(raised.value)
    assert worker.lease()["state"] == "work"


def test_wrappers_and_query_counts_see_a_workers_statements(app):
    app.sentences()
    worker, seen = app.worker(app.publish()), []

    def note(execute, statement, *arguments):
        seen.append(statement)
        return execute(statement, *arguments)

    with connection.execute_wrapper(note), CaptureQueriesContext(connection) as counted:
        worker.lease()
    assert len(counted) == len(seen)
    assert any("INSERT INTO crowd_assignment" in statement for statement in seen)
