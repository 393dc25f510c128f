"""What a visit is owed when it does not go to plan."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F

from crowd.leasing import slots
from crowd.models import Enrollment, Link, Task, Visit
from crowd.quality import exclusion
from tests.support.app import careful, downloaded, known_answer

P1 = {"participant": "P1", "submission": "S1"}


def listed(app, admin):
    rows = downloaded(admin.get(f"/campaigns/{app.campaign().pk}/payments/list.csv"))
    return [(row["decision"], row["amount"]) for row in rows]


def spent(app, admin):
    return admin.get(app.campaign().get_absolute_url()).context["owed"]


def act(admin, action):
    visit = Visit.objects.order_by("pk").first()
    form = {"action": action, "visit": visit.code, "sure": "on"}
    assert admin.post(visit.enrollment.get_absolute_url(), form, follow=True).status_code == 200


def save_terms(app, admin, **changes):
    terms = {name: value for name, value in vars(app.campaign().terms).items() if value is not None}
    return admin.post(f"/campaigns/{app.campaign().pk}/recruiting/", terms | changes)


def age(**ago):
    Visit.objects.update(active=F("active") - timedelta(**ago), overdue=F("overdue") - timedelta(**ago))


def wrongly(question):
    return next(
        choice["value"] for choice in question["choices"] if choice["value"] != known_answer(question)
    )


@pytest.mark.parametrize("length", [10, 100], ids=["every question", "all the work there was"])
@pytest.mark.parametrize("way", ["prolific", "yahoo"])
def test_a_lost_closing_lease_costs_nothing_on_a_second_visit(app, admin, paid, way, length):
    app.terms(platform=way, visit_length=length)
    arrivals = [{"invite": paid, "participant": "P1", "submission": name} for name in ("S1", "S2")]
    if way == "yahoo":
        arrivals = [{"invite": Link.objects.create(campaign=app.campaign()).invite} for _ in range(2)]
    worker = app.worker(**arrivals[0])
    for _ in range(min(length, 60) // 10):
        worker.answer(worker.lease()["questions"])
    app.settle()
    assert app.worker(**arrivals[1], token=worker.token).token
    assert listed(app, admin) == [("approve" if way == "prolific" else "unclaimed", "100.00")]


@pytest.fixture
def screeners(app):
    """Workers who have screened every sentence, and have waited for half a minute while no update ran."""
    app.sentences()
    invite = app.publish(screening=True, trusted=False)
    app.terms(practice=False, gold_rate=0, pay=60)
    workers = []
    while (worker := app.worker(invite)).lease()["state"] == "work":
        assert worker.work(careful) == "wait"
        workers.append(worker)
    age(seconds=31)
    return workers


def test_a_late_update_is_not_taken_for_a_lack_of_work(app, admin, screeners):
    assert {worker.lease()["state"] for worker in screeners} == {"wait"}
    assert spent(app, admin) == 0
    app.settle()
    assert screeners[0].lease()["state"] == "work"


def test_somebody_who_waits_for_work_is_not_moved_on_by_a_second_link(app, screeners):
    invite = Link.objects.create(campaign=app.campaign()).invite
    assert "Finish the visit" in app.worker(invite, token=screeners[0].token).reply.json()["detail"]


def test_a_clock_set_back_does_not_prolong_the_wait(app, admin, screeners):
    admin.post(f"/campaigns/{app.campaign().pk}/pause/", {"paused": "yes"})
    age(hours=-1)
    assert screeners[0].lease()["state"] == "wait"
    age(seconds=31)
    assert screeners[0].lease()["ending"]["outcome"] == "finished"


def test_when_updates_stop_a_worker_leaves_with_their_share_and_may_come_back(app, admin, screeners):
    worker = screeners[0]
    worker.lease()
    age(minutes=6)
    ending = worker.lease()["ending"]
    assert (ending["outcome"], ending["earned"], listed(app, admin)) == (
        "interrupted",
        "part",
        [("unclaimed", "2.00")],
    )
    assert worker.lease()["ending"] == ending
    app.settle()
    assert worker.lease()["state"] == "work"
    assert spent(app, admin) == 2


@pytest.mark.parametrize(("answers", "owed"), [(0, 0), (1, 10)])
def test_walking_away_until_the_work_is_gone_does_not_earn_the_whole_pay(app, admin, paid, answers, owed):
    worker = app.worker(paid)
    worker.answer(worker.lease()["questions"][:answers])
    age(hours=2)
    app.expire_leases()
    app.import_answers(
        [(task, name, "increase") for task in Task.objects.values_list("pk", flat=True) for name in "abc"]
    )
    assert worker.lease()["state"] == "done"
    assert spent(app, admin) == owed


def test_excluding_in_the_practice_earns_nothing_and_reinstating_goes_on(app, admin, paid):
    app.terms(platform="prolific", practice=True)
    worker = app.worker(paid, **P1)
    worker.answer(worker.lease()["questions"][:1], careful)
    act(admin, "exclude")
    assert (listed(app, admin), worker.lease()["ending"]["earned"]) == ([("return", "0.00")], "nothing")
    act(admin, "reinstate")
    assert (spent(app, admin), len(worker.lease()["questions"])) == (0, 4)
    worker.work(careful)
    assert listed(app, admin) == [("approve", "100.00")]


def test_a_stopped_visit_earns_its_share_until_an_admin_decides(app, admin, paid):
    app.terms(platform="prolific", fee=10)
    worker = app.worker(paid, **P1)
    worker.answer(worker.lease()["questions"][:3])
    for action, line, with_fee in [
        ("exclude", ("partial", "30.00"), 33),
        ("approve", ("approve", "100.00"), 110),
        ("refuse", ("refuse", "0.00"), 0),
        ("undo", ("partial", "30.00"), 33),
        ("reinstate", ("partial", "30.00"), 33),
    ]:
        act(admin, action)
        assert (listed(app, admin), spent(app, admin)) == ([line], with_fee)
    assert (worker.lease()["remaining"], listed(app, admin)) == (7, [("partial", "30.00")])


@pytest.mark.parametrize("pay", [0, 100])
def test_a_spammer_who_is_stopped_is_not_approved(app, admin, paid, pay):
    app.terms(platform="prolific", visit_length=50, gold_rate=15, pay=pay)
    worker = app.worker(paid, **P1)
    worker.work("decrease")
    assert worker.lease()["ending"]["earned"] == "part"
    assert listed(app, admin) == [("partial", f"{pay * Visit.objects.get().answered / 50:.2f}")]


@pytest.mark.parametrize("way", ["prolific", "yahoo", "link"])
def test_reinstating_gives_a_failed_practice_new_tries_under_the_same_rules(app, admin, paid, way):
    app.terms(platform=way, practice=True)
    invite = Link.objects.create(campaign=app.campaign()).invite if way == "yahoo" else paid
    worker = app.worker(invite, **P1)
    worker.work(wrongly)
    act(admin, "reinstate")
    worker = app.worker(invite, token=worker.token, **P1)
    assert worker.lease()["practice_try"] == 1
    worker.work(careful)
    assert (spent(app, admin), Enrollment.objects.get().cleared) == (100, False)


def test_new_terms_do_not_relabel_past_pay(app, admin, paid):
    app.terms(fee=10)
    app.worker(paid).work()
    assert save_terms(app, admin, currency="JPY", fee=30).status_code == 302
    assert "promised in JPY" in save_terms(app, admin, currency="USD").text
    assert "fee" in save_terms(app, admin, fee=101).context["form"].errors
    assert (app.campaign().terms.currency, spent(app, admin)) == ("JPY", 110)


def test_a_visit_that_timed_out_at_the_cap_goes_on_once_the_budget_is_raised(app, admin, paid):
    app.terms(platform="prolific", budget=100)
    worker = app.worker(paid, **P1)
    worker.answer(worker.lease()["questions"][:4])
    age(hours=2)
    app.worker(paid, participant="P2", submission="S2").work()
    assert worker.lease()["ending"] == {"outcome": "closed"}
    save_terms(app, admin, budget=200)
    assert app.worker(paid, **P1).lease()["remaining"] == 6


def test_a_newcomer_hears_of_the_cap_before_consenting(app, client, paid):
    app.terms(platform="prolific", budget=100)

    assert not client.get(f"/join/{paid}/?PROLIFIC_PID=P1&SESSION_ID=S1").context["no_work"]
    app.worker(paid, **P1).lease()
    pages = [client.get(f"/join/{paid}/?PROLIFIC_PID=P{n}&SESSION_ID=S{n}") for n in (1, 2)]
    assert ['id="no-work"' in page.text for page in pages] == [False, True]


def test_erasing_keeps_the_pay_and_the_submission_cannot_begin_again(app, admin, paid):
    app.terms(platform="prolific")
    app.worker(paid, **P1).work()
    act(admin, "erase")
    assert "used already" in app.worker(paid, **P1).reply.json()["detail"]
    assert listed(app, admin) == [("approve", "100.00")]
    assert app.worker(paid, participant="P1", submission="S2").lease()["state"] == "work"


@pytest.mark.parametrize("actions", [["exclude"], ["exclude", "reinstate"]])
def test_an_update_finishes_an_exclusion_that_was_only_begun(app, paid, monkeypatch, actions):
    monkeypatch.setattr(exclusion, "_ANSWERS_AT_ONCE", 7)
    app.import_answers([(task, "a", "increase") for task in Task.objects.values_list("pk", flat=True)])
    enrollment = Enrollment.objects.get()
    for action in actions:
        with slots.locked(enrollment.campaign_id) as campaign:
            if action == "exclude":
                exclusion.exclude(campaign, enrollment, "admin")
            else:
                exclusion.reinstate(campaign, enrollment)
        assert Task.objects.filter(answered=action == "reinstate").count() == 7
        app.settle()
        assert Task.objects.filter(answered=action == "reinstate").count() == 60
    assert not Enrollment.objects.get().recounting


def test_an_admins_request_leaves_a_long_recount_to_the_update(app, admin, paid, monkeypatch):
    monkeypatch.setattr(exclusion, "_ANSWERS_AT_ONCE", 7)
    app.import_answers([(task, "a", "increase") for task in Task.objects.values_list("pk", flat=True)])
    for action, counted in ("exclude", 0), ("reinstate", 1):
        with monkeypatch.context() as patch:
            patch.setattr(exclusion, "BRIEFLY", 0)
            admin.post(
                f"/campaigns/{app.campaign().pk}/workers/{Enrollment.objects.get().pk}/", {"action": action}
            )
        assert Task.objects.filter(answered=counted).count() == 14
        app.settle()
        assert Task.objects.filter(answered=counted).count() == 60


def test_upgrading_keeps_the_pay_of_a_visit_that_was_stopped_before(app, admin, paid):
    app.worker(paid).lease()
    Visit.objects.update(state="stopped", ended=F("active"))
    app.terms(fee=10)
    import_module("crowd.migrations.0005_earlier_pay").keep_earlier_pay(apps, None)
    assert (listed(app, admin), spent(app, admin)) == ([("unclaimed", "100.00")], 110)
