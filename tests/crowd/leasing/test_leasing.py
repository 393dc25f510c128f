import random

import pytest
from django.db import IntegrityError
from django.db.models import Count, Q

from crowd.models import Assignment, Task
from tests.support.app import FRAMES, text_of


@pytest.fixture
def invite(app):
    """Four tasks, three answers each."""
    app.sentences()
    return app.publish()


def counts():
    """Counted answers by task, having checked the counters against the rows."""
    tasks = Task.objects.annotate(
        holders=Count("assignments", filter=Q(assignments__state=Assignment.State.HELD)),
        counted=Count("assignments", filter=Q(assignments__state=Assignment.State.COUNTED)),
    ).order_by("pk")
    assert all((task.held, task.answered) == (task.holders, task.counted) for task in tasks)
    return [task.answered for task in tasks]


def labels(app):
    return [row["label"] for row in app.table("export_answers", "c")]


def test_a_question_names_its_argument_in_the_sentences_language(app, invite):
    questions = app.worker(invite).lease()["questions"]
    question = next(question for question in questions if question["word"] == "生徒")
    assert (question["before"], question["after"]) == ("先生が", "を褒める")
    assert "「生徒」が感じる喜び" in question["question"]
    assert [choice["value"] for choice in question["choices"]] == [
        "increase",
        "decrease",
        "no_change",
        "not_applicable",
    ]


def test_leasing_again_returns_the_same_questions(app, invite):
    worker = app.worker(invite)
    assert worker.lease() == worker.lease()
    assert worker.lease()["remaining"] == 4


def test_a_task_gets_exactly_its_quota(app, invite):
    assert [app.worker(invite).work() for _ in range(5)] == ["done"] * 5
    assert counts() == [3] * 4


def test_a_worker_waits_while_others_hold_the_slots_and_gets_those_they_abandon(app, invite):
    for _ in range(3):
        app.worker(invite).lease()
    late = app.worker(invite)
    assert late.lease()["state"] == "wait"
    app.expire_leases()
    assert late.work() == "done"
    assert counts() == [1] * 4


def test_a_worker_gets_their_own_expired_questions_back(app, invite):
    worker = app.worker(invite)
    first = worker.lease()["questions"]
    app.expire_leases()
    app.settle()
    assert worker.lease()["questions"] == first


def test_a_late_answer_counts_while_a_slot_is_free(app, invite):
    worker = app.worker(invite)
    questions = worker.lease()["questions"]
    app.expire_leases()
    app.settle()
    assert worker.answer(questions) == ["saved"] * 4
    assert counts() == [1] * 4


def test_a_late_answer_to_a_full_task_is_kept_and_counts_once_the_quota_rises(app, admin, invite):
    slow = app.worker(invite)
    questions = slow.lease()["questions"]
    app.expire_leases()
    for _ in range(3):
        app.worker(invite).work()
    assert slow.answer(questions) == ["surplus"] * 4
    assert counts() == [3] * 4
    assert [row["counted"] for row in app.table("export_answers", "c")].count("no") == 4
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 4})
    app.settle()
    assert counts() == [4] * 4
    assert app.campaign().completed


def test_repeating_changes_nothing_and_another_label_corrects(app, invite):
    worker = app.worker(invite)
    question = worker.lease()["questions"][:1]
    assert worker.answer(question * 2) == ["saved", "unchanged"]
    assert worker.answer(question, "decrease") == ["replaced"]
    assert labels(app) == ["decrease"]
    assert worker.lease()["answered"] == 1


def test_a_slow_request_does_not_undo_its_own_correction(app, invite):
    worker = app.worker(invite)
    question = worker.lease()["questions"][:1]
    worker.answer(question, "decrease", revision=2)
    assert worker.answer(question, "increase", revision=1) == ["unchanged"]
    assert labels(app) == ["decrease"]


def test_a_label_outside_the_choices_stores_nothing(app, invite):
    worker = app.worker(invite)
    good, bad = (question["id"] for question in worker.lease()["questions"][:2])
    response = worker.post(
        "answers", {"answers": [{"id": good, "label": "increase"}, {"id": bad, "label": "yes"}]}
    )
    assert response.status_code == 400
    assert [answer["status"] for answer in response.json()["answers"]] == ["not_stored", "invalid"]
    assert labels(app) == []


@pytest.mark.parametrize(
    "body", [[1], {"answers": "x"}, {"answers": [None]}, {"answers": [{"id": 10**30, "label": "increase"}]}]
)
def test_a_malformed_request_is_refused(app, invite, body):
    assert app.worker(invite).post("answers", body).status_code == 400


def test_a_worker_cannot_answer_for_another(app, invite):
    theirs = app.worker(invite).lease()["questions"][0]["id"]
    response = app.worker(invite).post("answers", {"answers": [{"id": theirs, "label": "increase"}]})
    assert (response.status_code, response.json()["answers"][0]["status"]) == (400, "unknown")
    assert labels(app) == []


def test_a_secret_opens_only_its_own_enrolment(app, invite):
    first, second = app.worker(invite), app.worker(invite)
    second.token = f"{first.token.partition('.')[0]}.{second.token.partition('.')[2]}"
    assert second.post("lease").status_code == 401


def test_a_wrong_link_is_refused(app, client):
    assert client.post("/api/v1/join/wrong/").status_code == client.get("/join/wrong/").status_code == 404


def test_a_returning_worker_is_the_same_person(app, invite):
    worker = app.worker(invite)
    worker.work()
    assert app.worker(invite, token=worker.token).lease()["state"] == "done"


def test_a_pause_stops_leases_but_not_answers(app, admin, invite):
    worker = app.worker(invite)
    questions = worker.lease()["questions"]
    pause = f"/campaigns/{app.campaign().pk}/pause/"
    admin.post(pause, {"paused": "yes"})
    assert app.worker(invite).lease()["state"] == "wait"
    assert worker.answer(questions) == ["saved"] * 4
    admin.post(pause, {"paused": "no"})
    assert app.worker(invite).lease()["state"] == "work"


def test_a_higher_quota_reaches_a_worker_who_was_done(app, admin, invite):
    for _ in range(3):
        app.worker(invite).work()
    late = app.worker(invite)
    assert late.lease()["state"] == "done"
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 4})
    assert late.lease()["state"] == "wait"
    app.settle()
    assert late.work() == "done"
    assert counts() == [4] * 4


def test_a_lower_quota_is_not_exceeded_by_leases_under_way(app, admin, invite):
    workers = [app.worker(invite) for _ in range(3)]
    held = [worker.lease()["questions"] for worker in workers]
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 2})
    app.settle()
    assert [worker.answer(questions)[0] for worker, questions in zip(workers, held, strict=True)] == [
        "saved",
        "saved",
        "surplus",
    ]
    assert counts() == [2] * 4


def test_a_worker_gets_only_the_language_they_chose(app, client):
    app.sentences(FRAMES + "scold,ga,coach,3\nscold,wo,player,3\n")
    invite = app.publish()
    assert "Which language" in client.get(f"/join/{invite}/").text
    assert 'lang="ja"' in client.get(f"/join/{invite}/?language=ja").text
    worker = app.worker(invite, language="en")
    assert {text_of(question) for question in worker.lease()["questions"]} == {"The coach scolds the player."}
    assert len(app.worker(invite, language="ja", token=worker.token).lease()["questions"]) == 4
    assert len(app.worker(invite).lease()["questions"]) == 6


def test_the_database_refuses_a_lease_beyond_the_quota(invite):
    with pytest.raises(IntegrityError):
        Task.objects.update(held=4)


@pytest.mark.parametrize("seed", range(3))
def test_every_task_fills_whatever_happens_in_between(app, admin, seed):
    chance = random.Random(seed)
    app.sentences()
    invite = app.publish(features="emotion", answers=5)
    workers = [app.worker(invite) for _ in range(5)]
    held = {worker: [] for worker in workers}
    for _ in range(120):
        worker, event = chance.choice(workers), chance.random()
        if event < 0.4:
            held[worker] = worker.lease()["questions"]
        elif event < 0.8:
            worker.answer(chance.sample(held[worker], len(held[worker]) // 3))
        elif event < 0.92:
            app.expire_leases()
        else:
            admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": chance.randint(1, 5)})
            app.settle()
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 5})
    app.settle()
    assert [worker.work() for worker in workers] == ["done"] * 5
    assert counts() == [5] * 32
