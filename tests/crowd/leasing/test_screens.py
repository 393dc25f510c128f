from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from crowd.leasing import screens
from crowd.models import Campaign, Task, Visit
from tests.crowd.conftest import MANY
from tests.support.app import text_of
from tests.support.screens import lean_campaign, screens_of, set_quota


@pytest.fixture(autouse=True)
def sentences(app):
    app.sentences(MANY)


@pytest.fixture
def visitor(app):
    invite = lean_campaign(trusted=False)
    app.terms(visit_length=30, practice=False, gold_rate=0, pay=300)
    return app.worker(invite)


@pytest.mark.parametrize(
    ("groups", "bounds"),
    [
        ("a" * 12, [0, 12]),
        ("a" * 14, [0, 7, 14]),
        ("a" * 5 + "b" * 10, [0, 5, 15]),
        ("a" + "b" * 12, [0, 6, 13]),
    ],
)
def test_rows_are_cut_into_the_fewest_screens_near_the_middle_and_between_groups(groups, bounds):
    assert screens.cuts(tuple(groups)) == bounds


def test_a_lease_is_one_whole_sentence_with_one_participant_a_screen(app):
    invite = lean_campaign()
    worker = app.worker(invite)
    lease = worker.lease()
    shown = screens_of(lease)
    assert sorted(map(len, shown)) == [11] * 2 + [12] * 6
    assert [len({row["word"] for row in screen}) for screen in shown] == [1] * 8
    assert len({(row["word"], row["feature"]) for row in lease["questions"]}) == 94
    (text,) = set(map(text_of, lease["questions"]))
    assert worker.lease() == lease
    assert text not in map(text_of, app.worker(invite).lease()["questions"])


def test_a_screen_ends_at_the_border_of_a_group(app):
    shown = screens_of(app.worker(lean_campaign(["form", "colour"])).lease())
    assert [len(screen) for screen in shown[:2]] == [5, 10]


def test_a_follow_up_shows_only_the_open_rows_and_audit_tasks_come_alone(app):
    worker = app.worker(lean_campaign(["emotion"]))
    set_quota(Task.objects.all(), 0)
    assert worker.lease()["state"] == "wait"
    doubtful = Task.objects.filter(item=Task.objects.earliest("pk").item, question__key__in=["joy", "fear"])
    set_quota(doubtful, 1)
    for task in list(doubtful.order_by("pk")):
        task.pk, task.audit = None, True
        task.save()
    shown = screens_of(worker.lease())
    assert [[row["feature"] for row in screen] for screen in shown] == [["joy", "fear"], ["joy"], ["fear"]]
    assert worker.work() == "wait"
    Campaign.objects.update(completed=timezone.now())
    assert worker.lease()["state"] == "done"


def test_screens_that_lapsed_come_back_whole(app):
    invite = lean_campaign()
    first, second = app.worker(invite), app.worker(invite)
    held = screens_of(first.lease())
    first.answer(held[0])
    set_quota(Task.objects.filter(held=0, answered=0), 0)
    app.expire_leases()
    taken = screens_of(second.lease())
    assert sum(map(len, taken)) == 94 - len(held[0])
    assert len(taken) == 7


def test_an_ordinary_campaign_has_one_question_a_screen(app):
    lease = app.worker(app.publish(features="joy")).lease()
    assert [[row["feature"] for row in screen] for screen in screens_of(lease)] == [["joy"]] * 10


def test_only_a_first_answers_time_is_stored_and_exported(app):
    worker = app.worker(app.publish())
    timed, untimed, *_ = screens_of(worker.lease())
    worker.answer(timed, milliseconds=2700)
    worker.answer(timed, "decrease", milliseconds=90)
    worker.answer(untimed)
    exported = [(row["label"], row["seconds"]) for row in app.table("export_answers", "c")]
    assert exported == [("decrease", "2.7"), ("increase", "")]


def test_a_visit_lasts_as_long_as_its_single_questions_would(visitor):
    assert visitor.work() == "done"
    visit = Visit.objects.get()
    assert visit.owed == 300
    assert visit.answered > 120
    assert 3000 <= visit.worked < 3000 + screens.worth(screens.MOST_ROWS)


def test_a_visit_whose_work_runs_out_is_not_kept_waiting_and_earns_its_share(app, visitor):
    set_quota(Task.objects.exclude(pk__in=Task.objects.order_by("pk")[:12]), 0)
    assert visitor.work() == "wait"
    Visit.objects.update(active=timezone.now() - timedelta(seconds=31))
    Campaign.objects.update(changes_seen=app.campaign().changes)
    ending = visitor.lease()["ending"]
    assert (ending["earned"], ending["code"]) == ("part", Visit.objects.get().code)
    assert Visit.objects.get().owed == Decimal(screens.worth(12)) / 10
