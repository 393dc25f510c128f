from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from crowd.models import Enrollment, Visit, Worker
from crowd.recruiting import networks
from kataribe.core.models import User
from tests.support.app import careful, downloaded, known_answer

CLASSROOM = "8.8.8.8"  # Only ever the claimed sender of a test request.


def ending(worker):
    return worker.lease()["ending"]


def age_visits(**ago):
    Visit.objects.update(active=timezone.now() - timedelta(**ago))


def links(app, admin, **action):
    base = f"/campaigns/{app.campaign().pk}/recruiting/links"
    admin.post(f"{base}/", action)
    return [(row["url"].split("/")[-2], row["code"]) for row in downloaded(admin.get(f"{base}.csv"))]


def test_a_visit_has_its_length_and_a_code_of_its_own(app, paid):
    worker = app.worker(paid)
    assert worker.work() == "done"
    first = ending(worker)
    assert ending(app.worker(paid, token=worker.token)) == first
    again = app.worker(paid, token=worker.token, again=True)
    again.work()
    assert first["outcome"] == "finished"
    assert ending(again)["code"] != first["code"]
    answers = app.table("export_answers", "c")
    assert (len({row["task"] for row in answers}), len({row["worker"] for row in answers})) == (20, 1)


def test_no_answer_is_corrected_after_the_code_is_given(app, paid):
    worker = app.worker(paid)
    questions = worker.lease()["questions"]
    worker.answer(questions)
    assert ending(worker)["code"]
    assert worker.answer(questions[:1], "decrease") == ["closed"]


def test_work_that_runs_out_mid_visit_still_earns_the_code_but_no_work_does_not(app, paid):
    app.terms(visit_length=100)
    workers = [app.worker(paid) for _ in range(4)]
    for worker in workers:
        worker.work()
    assert ["code" in ending(worker) for worker in workers] == [True, True, True, False]
    assert "code" not in ending(app.worker(paid, token=workers[0].token, again=True))


def test_a_worker_who_has_begun_is_not_kept_waiting(app):
    app.sentences()
    invite = app.publish(screening=True, trusted=False)
    worker = app.worker(invite)
    assert worker.work(careful) == "wait"
    age_visits(seconds=31)
    app.settle()
    assert ending(worker)["outcome"] == "finished"


def test_the_budget_counts_visits_under_way_and_fees(app, admin, paid):
    app.terms(budget=250, fee=20)
    first, second, third = (app.worker(paid) for _ in range(3))
    first.work()
    assert second.lease()["state"] == "work"
    assert ending(third) == {"outcome": "closed"}
    assert "budget allows no further visit" in admin.get(app.campaign().get_absolute_url()).text
    age_visits(hours=2)
    assert third.lease()["state"] == "work"
    assert ending(second) == {"outcome": "closed"}


def test_a_visit_that_was_left_cannot_overrun_the_budget(app, admin, paid):
    app.terms(budget=100)
    left = app.worker(paid)
    on_screen = left.lease()["questions"][:1]
    age_visits(minutes=61)
    app.worker(paid).work()
    left.answer(on_screen)
    assert ending(left) == {"outcome": "closed"}


def test_excluding_somebody_who_left_earns_them_nothing(app, admin, paid):
    app.worker(paid).lease()
    age_visits(minutes=61)
    admin.post(Enrollment.objects.get().get_absolute_url(), {"action": "exclude"})
    assert admin.get(app.campaign().get_absolute_url()).context["owed"] == 0


def test_answering_everything_earns_the_pay_without_a_last_call(app, admin, paid):
    app.terms(budget=100)
    worker = app.worker(paid)
    worker.answer(worker.lease()["questions"])
    age_visits(hours=30)
    assert ending(app.worker(paid)) == {"outcome": "closed"}
    assert downloaded(admin.get(f"/campaigns/{app.campaign().pk}/payments/list.csv"))[0]["amount"] == "100.00"
    assert ending(worker)["outcome"] == "finished"


def test_no_more_people_begin_than_there_is_work_for(app):
    app.sentences()
    invite = app.publish(answers=2, trusted=False)
    assert [app.worker(invite).lease()["state"] for _ in range(4)] == ["work", "work", "wait", "wait"]
    app.expire_leases()
    assert app.worker(invite).lease()["state"] == "work"


def test_one_address_cannot_finish_an_adaptive_task(app):
    app.sentences()
    invite = app.publish("--adaptive", answers=10, trusted=False)
    for _ in range(3):
        app.worker(invite, CLASSROOM).work(careful)
    assert {row["answers"] for row in app.table("export_tasks", "c")} == {"1"}


def test_visits_a_worker_can_be_limited(app, paid):
    app.terms(most_visits=1)
    worker = app.worker(paid)
    worker.work()
    assert not ending(worker)["again"]
    assert app.worker(paid, token=worker.token, again=True).lease()["state"] == "done"


def test_practice_gives_feedback_a_second_try_and_comes_once(app, paid):
    app.terms(practice=True)
    worker = app.worker(paid)
    lease = worker.lease()
    assert (lease["practice_try"], len(lease["questions"])) == (1, 5)
    question = next(question for question in lease["questions"] if known_answer(question) != "decrease")
    feedback = worker.post("answers", {"answers": [{"id": question["id"], "label": "decrease"}]}).json()[
        "answers"
    ][0]["feedback"]
    assert not feedback["right"] and feedback["why"]
    assert worker.answer([question], known_answer) == ["closed"]
    worker.answer(worker.lease()["questions"], lambda question: question["choices"][1]["value"])
    assert worker.lease()["practice_try"] == 2
    worker.work(careful)
    assert ending(worker)["outcome"] == "finished"
    assert app.worker(paid, token=worker.token, again=True).lease()["practice_try"] == 0
    assert len(app.table("export_answers", "c")) == 10


@pytest.mark.parametrize("place", range(4))
def test_one_answer_for_all_fails_the_practice_for_good(app, paid, place):
    app.terms(practice=True)
    worker = app.worker(paid)
    worker.work(lambda question: question["choices"][place % len(question["choices"])]["value"])
    assert ending(worker) == {"outcome": "unqualified"}
    assert ending(app.worker(paid, token=worker.token, again=True)) == {"outcome": "unqualified"}
    assert app.table("export_answers", "c") == []


def test_a_single_use_link_gives_its_exported_code_once(app, admin, paid):
    (invite, code), (unused, _) = links(app, admin, action="make", count=2)
    app.worker(invite)  # A join whose reply was lost does not use the link up.
    worker = app.worker(invite)
    worker.work()
    assert ending(worker) == {"outcome": "finished", "code": code, "again": False}
    assert "used already" in app.worker(invite).reply.json()["detail"]
    assert ending(app.worker(invite, token=worker.token, again=True))["code"] == code
    assert links(app, admin, action="revoke") == []
    assert app.worker(unused).reply.status_code == 404


def test_a_second_link_does_not_cost_a_worker_the_visit_that_they_are_in(app, admin, paid):
    (first, first_code), (second, second_code) = links(app, admin, action="make", count=2)
    worker = app.worker(first, token=app.worker(second).token)
    worker.lease()
    assert "Finish the visit" in app.worker(second, token=worker.token).reply.json()["detail"]
    for invite, code in ((first, first_code), (second, second_code)):
        worker = app.worker(invite, token=worker.token)
        worker.work()
        assert ending(worker)["code"] == code


def test_a_revoked_shared_link_never_works_again(app, admin, paid):
    links(app, admin, action="close")
    assert app.worker(app.campaign().invite).reply.status_code == 404
    links(app, admin, action="open")
    assert (app.worker(paid).reply.status_code, app.worker(app.campaign().invite).reply.status_code) == (
        404,
        200,
    )


def test_a_named_annotator_is_invited_answers_without_visits_and_can_be_removed(app, admin, paid):
    welcome = admin.post(
        "/account/people/", {"username": "annotator", "role": "annotator"}, follow=True
    ).context["link"]
    links(app, admin, action="admit", user="annotator")
    theirs = Client()
    form = theirs.get("/" + welcome.split("/", 3)[3]).url
    page = theirs.post(
        form, {"new_password1": "a long phrase", "new_password2": "a long phrase"}, follow=True
    )
    invite = page.context["links"][0].invite
    assert app.worker(invite).reply.status_code == 400
    worker = app.worker(invite, client=theirs)
    for _ in range(2):
        worker.answer(worker.lease()["questions"])
    assert app.worker(invite, client=theirs).lease()["answered"] == 20
    worker = app.worker(invite, client=theirs)
    links(app, admin, action="remove", user="annotator")
    assert worker.lease()["state"] == "done"
    assert [row["counted"] for row in app.table("export_answers", "c")] == ["yes"] * 20
    links(app, admin, action="admit", user="annotator")
    admin.post(f"/account/people/{User.objects.get(username='annotator').pk}/", {"role": ""})
    assert theirs.get("/assigned/").status_code == 302
    assert worker.post("lease").status_code == 401


def test_one_address_cannot_fill_a_task_but_a_whole_class_gets_work(app, admin, paid):
    assert all(app.worker(paid, CLASSROOM).work() == "done" for _ in range(6))
    assert {row["answers"] for row in app.table("export_tasks", "c")} == {"1"}
    assert "6 workers share one network address" in admin.get(app.campaign().get_absolute_url()).text
    late = app.worker(paid, CLASSROOM)
    assert late.lease()["state"] == "done"
    assert app.worker(paid, "8.8.4.4").lease()["state"] == "work"
    page = f"/campaigns/{app.campaign().pk}/recruiting/"
    form = {
        name: value for name, value in admin.get(page).context["form"].initial.items() if value is not None
    }
    admin.post(page, {**form, "address_share": 100})
    assert late.lease()["state"] == "work"
    assert CLASSROOM not in str(list(Enrollment.objects.values()))


def test_new_names_from_one_address_are_limited(app, paid, monkeypatch):
    monkeypatch.setattr(networks, "NAMES_AN_HOUR", 2)
    workers = [app.worker(paid, CLASSROOM) for _ in range(3)]
    assert [worker.reply.status_code for worker in workers] == [200, 200, 400]
    assert app.worker(paid, CLASSROOM, token=workers[0].token).reply.status_code == 200
    assert Worker.objects.count() == 2
