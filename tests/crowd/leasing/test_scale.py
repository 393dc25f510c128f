"""A worker's calls read no more in a large campaign than in a small one. Work is counted, not timed."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.campaigns import membership
from crowd.models import Assignment, Check, Enrollment, Worker
from tests.support.app import careful


def work_of(action):
    """Rows that PostgreSQL read, or hundreds of SQLite's steps."""
    if connection.vendor == "sqlite":
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        action()
        connection.connection.set_progress_handler(None, 0)
        return len(steps)
    with connection.cursor() as cursor:
        rows = "SELECT SUM(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables"
        before = cursor.execute(rows).fetchone()[0]
        action()
        return cursor.execute(rows).fetchone()[0] - before


def test_a_campaign_that_the_statistics_do_not_know_costs_no_more(app, monkeypatch):
    monkeypatch.setattr(membership, "refresh_statistics", lambda model: None)  # As in mid-publication.

    def publish(name, sentences):
        rows = "".join(
            f"押す,ga,{name}人{n},1,{name}{n}\n押す,wo,箱{n},1,{name}{n}\n" for n in range(sentences)
        )
        app.sentences("verb,case,word,count,frame\n" + rows)
        return app.publish(name=name, features="emotion", trusted=False)

    def visit(invite):
        worker = app.worker(invite)
        for _ in range(4):
            assert worker.answer(worker.lease()["questions"], careful)

    pilot = publish("小", 10)
    connection.cursor().execute("ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
    small = work_of(lambda: visit(pilot))
    if connection.vendor == "postgresql":  # A server's transactions end, and take their settings with them.
        connection.cursor().execute("RESET ALL")
    publish("中", 500)
    latest = publish("大", 500)

    assert app.campaign("大").tasks.count() > 10_000
    assert work_of(lambda: visit(latest)) < 5 * small


@pytest.mark.parametrize("url", ["/", "/campaigns/", "/api/v1/campaigns/"])
def test_lists_of_campaigns_make_as_many_queries_for_four_as_for_one(app, admin, url):
    def queries():
        app.settle()
        with CaptureQueriesContext(connection) as made:
            assert admin.get(url).status_code == 200
        return len(made)

    app.sentences()
    app.worker(app.publish()).work()
    for_one = queries()
    for name in "xyz":
        app.worker(app.publish(name=name)).work()

    assert queries() == for_one


def test_a_lease_and_an_import_cost_the_same_however_many_others_are_at_work(app):
    rows = "".join(f"押す,ga,人{n},1,f{n}\n押す,wo,箱{n},1,f{n}\n" for n in range(50))
    app.sentences("verb,case,word,count,frame\n" + rows)
    invite = app.publish(features="emotion", answers=1000, trusted=False)
    worker, campaign = app.worker(invite), app.campaign()

    def turn():
        assert worker.answer(worker.lease()["questions"], careful)

    def bring(name):
        if connection.vendor == "postgresql":
            connection.cursor().execute("RESET ALL")
        app.import_answers([(task.pk, name, "increase") for task in campaign.tasks.order_by("pk")[100:300]])

    def crowd(size, **state):
        people = Worker.objects.bulk_create(Worker() for _ in range(size))
        enrolled = Enrollment.objects.bulk_create(Enrollment(campaign=campaign, worker=w) for w in people)
        asked = [{"task": task} for task in campaign.tasks.order_by("-pk")[:20]]
        asked += [{"known": check} for check in Check.objects.all()[: 20 * ("expires" in state)]]
        Assignment.objects.bulk_create(
            Assignment(campaign=campaign, enrollment=one, **about, **state)
            for one in enrolled
            for about in asked
        )

    crowd(200, state=Assignment.State.COUNTED, label=0)
    # Statistics from a quiet hour: they know of no lease and no gold answer.
    connection.cursor().execute("ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
    turn()
    turn()
    alone, importing_alone = work_of(turn), work_of(lambda: bring("a"))
    crowd(200, state=Assignment.State.HELD, expires=timezone.now() + timedelta(hours=1))

    assert work_of(turn) < 10 * alone  # Turns differ by their gold questions.
    assert work_of(lambda: bring("b")) < 3 * importing_alone
