import random
from collections import Counter
from itertools import groupby

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crowd.models import Check, Enrollment, Task, Worker
from kataribe.core.models import AuditEvent, Job
from tests.support.app import careful, downloaded, known_answer, text_of
from tests.support.simulation import first_visits, simulate


def standing(worker):
    return Enrollment.objects.get(pk=worker.token.partition(".")[0])


def counted(app):
    return Counter(row["counted"] for row in app.table("export_answers", "c"))


def wrongly(question):
    return "decrease" if known_answer(question) == "increase" else "increase"


def everything_asked(worker):
    questions = []
    while (lease := worker.lease())["state"] == "work":
        questions += lease["questions"]
        assert set(worker.answer(lease["questions"], careful)) == {"saved"}
    return questions


def test_every_feature_has_gold_and_practice_in_both_languages(db):
    stock = Counter(Check.objects.exclude(kind="attention").values_list("question__key", "language", "kind"))
    assert len(stock) == 48 * 2 * 2
    assert min(count for (_, _, kind), count in stock.items() if kind == "gold") >= 8


def test_gold_comes_at_its_rate_and_nothing_tells_it_apart(app, paid):
    app.terms(visit_length=40, gold_rate=15)
    questions = everything_asked(app.worker(paid))
    gold = [place for place, question in enumerate(questions) if known_answer(question)]
    assert (len(questions), len(gold), len(app.table("export_answers", "c"))) == (40, 6, 34)
    assert len({tuple(question) for question in questions}) == 1
    assert [question["id"] - questions[0]["id"] for question in questions] == list(range(40))
    # One feature for a stretch, gold included.
    assert len(list(groupby(question["explanation"] for question in questions))) == 2


def test_a_half_spent_budget_gives_finished_entries(app, paid):
    for _ in range(9):
        app.worker(paid).work()
    assert Counter(row["answers"] for row in app.table("export_tasks", "c")) == {"3": 30, "0": 30}


def test_wrong_gold_stops_a_worker_and_an_admin_can_take_it_back(app, admin, paid):
    app.terms(visit_length=60, gold_rate=30)
    worker = app.worker(paid)
    worker.work(wrongly)
    assert (standing(worker).stopped, worker.lease()["ending"]["outcome"]) == ("gold", "stopped")
    assert set(counted(app)) == {"excluded"}
    assert {row["wanted"] for row in app.table("export_tasks", "c")} == {"3"}
    (payment,) = downloaded(admin.get(f"/campaigns/{app.campaign().pk}/payments/list.csv"))
    assert payment["amount"] == f"{100 * int(payment['answers']) / 60:.2f}"
    admin.post(standing(worker).get_absolute_url(), {"action": "reinstate"})
    app.worker(paid, token=worker.token, again=True).work()
    app.settle()
    assert set(counted(app)) == {"yes"}
    assert list(AuditEvent.objects.exclude(person="").values_list("actor", "action")) == [
        ("admin", "Reinstated a worker"),
        ("rule: gold", "Excluded a worker"),
    ]


def test_excluding_reopens_slots_and_stays_so_in_another_campaign(app, admin, paid):
    app.terms(visit_length=60)
    workers = [app.worker(paid) for _ in range(4)]
    for worker in workers:
        worker.work()
    admin.post(standing(workers[0]).get_absolute_url(), {"action": "exclude"})
    app.run("aggregate")
    assert {row["answers"] for row in app.table("export_dictionary")} == {"2"}
    workers[3].work()
    assert counted(app) == {"yes": 180, "excluded": 60}
    app.run("export_answers", "c", "-o", file := app.file(""))
    app.publish(name="copy", features="joy,pain")
    app.run("import_answers", "copy", file)
    assert Counter(row["counted"] for row in app.table("export_answers", "copy")) == counted(app)


@pytest.mark.parametrize(("others_say", "stopped"), [("not_applicable", ""), ("increase", "sameness")])
def test_sameness_counts_only_where_others_disagree(app, admin, paid, others_say, stopped):
    app.terms(visit_length=60)
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 5})
    app.settle()
    workers = [app.worker(paid) for _ in range(5)]
    for worker, label in zip(workers, ["not_applicable", *[others_say] * 4], strict=True):
        worker.work(label)
    app.settle()
    assert [standing(worker).stopped for worker in workers] == [stopped, "", "", "", ""]
    assert bool(app.campaign().completed) == (not stopped)


@pytest.mark.parametrize(("action", "stopped"), [("flag", ""), ("stop", "speed")])
def test_answering_too_fast(app, paid, action, stopped):
    app.terms(visit_length=30, on_speed=action, least_seconds=100)
    worker = app.worker(paid)
    worker.work()
    assert (standing(worker).flags, standing(worker).stopped) == (["speed"], stopped)


@pytest.mark.parametrize(("misses", "code"), [(1, "code_finished"), (2, "code_attention")])
def test_it_takes_two_failed_attention_checks(app, paid, misses, code):
    app.terms(platform="prolific", attention_checks=2)
    worker, left = app.worker(paid, participant="P", submission="S"), [True] * misses

    def answer(question):
        if known_answer(question) and left and left.pop():
            return "star" if known_answer(question) == "circle" else "circle"
        return careful(question)

    worker.work(answer)
    assert worker.lease()["ending"]["code"] == getattr(app.campaign().terms, code)


def test_a_reported_task_is_settled_marked_in_exports_and_can_be_unsettled(app, admin, paid):
    worker = app.worker(paid)
    question = worker.lease()["questions"][0]
    assert worker.post("reports", {"id": question["id"], "note": "<b>odd"}).status_code == 200
    assert app.worker(paid).post("reports", {"id": question["id"]}).status_code == 404
    worker.work()
    queue = f"/campaigns/{app.campaign().pk}/review/"
    (case,) = admin.get(queue).context["reported"]
    assert (case.asked.item.text, case.notes) == (text_of(question), ["<b>odd"])
    assert "<b>" not in admin.get(queue).text
    admin.post(queue, {"task": case.asked.pk, "action": 1})
    app.settle()
    app.run("aggregate")
    assert [row["decrease"] for row in app.table("export_dictionary") if row["source"] == "settled"] == [
        "1.0"
    ]
    assert (admin.get(queue).context["reported"], Task.objects.get(pk=case.asked.pk).quota) == ([], 0)
    admin.post(queue, {"task": case.asked.pk, "action": "unsettle"})
    assert Task.objects.filter(pk=case.asked.pk, quota=3, gold=None).exists()


def test_disputed_tasks_and_agreement_reach_the_admin(app, admin, paid):
    for label in ("increase", "decrease", "no_change"):
        worker = app.worker(paid)
        split, *rest = worker.lease()["questions"]
        worker.answer([split], label)
        worker.answer(rest, lambda question: "increase" if "兄" in question["word"] else "decrease")
    app.settle()
    (case,) = admin.get(f"/campaigns/{app.campaign().pk}/review/").context["disputed"]
    assert case.asked.item.word == split["word"]
    assert 0.7 < dict(admin.get(app.campaign().get_absolute_url()).context["alpha"])["joy"] < 0.9


def test_admins_write_import_export_and_retire_questions(app, admin):
    joy = Check.objects.filter(question__key="joy").first().question_id
    form = {"question": joy, "marked": "The 【cook】 wins the cup.", "answer": "increase", "kind": "gold"}
    assert (
        "【】 around the one word" in admin.post("/features/known/new/", {**form, "marked": "No mark."}).text
    )
    admin.post("/features/known/new/", form)
    for table in (
        "joy,【犬】が褒美をもらう,増える\n",
        "joy,【猫】が寝る,no change\njoy,猫が寝る,no_change\n",
    ):
        admin.post(
            "/features/known/",
            {"upload": SimpleUploadedFile("a.csv", f"feature,sentence,label\n{table}".encode())},
        )
    app.settle()
    assert Job.objects.first().error.startswith("a.csv, row 3:")
    rows = downloaded(admin.get("/features/known/export.csv?origin=admin"))
    assert [(row["sentence"], row["language"]) for row in rows] == [
        (form["marked"], "en"),
        ("【犬】が褒美をもらう", "ja"),
    ]
    admin.post(f"/features/known/{Check.objects.last().pk}/", {"active": "no"})
    everything = b"".join(admin.get("/features/known/export.csv").streaming_content)
    assert everything.decode().endswith("褒美をもらう,increase,,admin,retired\r\n")
    admin.post("/features/known/", {"upload": SimpleUploadedFile("a.csv", everything)})
    app.settle()
    assert "0 were new." in Job.objects.first().summary


def test_a_questions_score_leaves_out_excluded_workers(app, admin, paid):
    gold, campaign = Check.objects.filter(kind="gold", filler=False).first(), app.campaign()
    for wrong, stopped in (0, ""), (1, ""), (0, "admin"):
        who = campaign.enrollments.create(
            worker=Worker.objects.create(), stopped=stopped, excluded=bool(stopped)
        )
        gold.assignments.create(campaign=campaign, enrollment=who, state=2, label=gold.label ^ wrong)
    rows = dict(admin.get("/features/known/", {"question": gold.question_id}).context["rows"])
    assert rows.pop(gold) == (1, 2) and set(rows.values()) == {(0, 0)}


def test_unanimous_tasks_become_gold(app, admin, paid):
    sure, split, guessed = (row["task"] for row in app.table("export_tasks", "c")[:3])
    guesses = "".join(f"{guessed},{name},increase,model-labelled\n" for name in "vwxyz")
    app.run("import_answers", "c", app.file(f"task,worker,label,source\n{guesses}"))
    app.import_answers(
        [
            (task, name, "increase" if (task, name) == (split, "e") else "decrease")
            for task in (sure, split)
            for name in "abcde"
        ]
    )
    for _ in range(2):
        admin.post(f"/campaigns/{app.campaign().pk}/quality/promote/")
        app.settle()
    assert list(Check.objects.filter(origin="crowd").values_list("item", "label")) == [
        (Task.objects.get(pk=sure).item_id, 1)
    ]


def test_mixed_in_gold_reaches_the_model_but_not_the_dictionary(app, admin, paid):
    app.terms(visit_length=40, gold_rate=20)
    for _ in range(3):
        app.worker(paid).work(careful)
    app.run("aggregate")
    assert all("叩く" in row["sentence"] for row in app.table("export_dictionary"))
    (_, score), *_ = admin.get("/dictionary/1/").context["release"].compared
    assert score["accuracy"] == 1


def test_default_rules_against_a_simulated_crowd(app):
    # Large enough for 2% of the honest workers to be several people.
    result = simulate(app, random.Random(1), sentences=120)
    assert result["spammers stopped"] >= 0.9 * result["spammers"] > 10
    assert result["honest stopped"] <= 0.02 * result["honest"]
    assert result["answers a task"] == {10}


@pytest.mark.parametrize(
    ("sentences", "campaign"),
    [(30, {"answers": 3}), (60, {"answers": 1, "screening": True}), (4, {"answers": 2})],
    ids=["features", "screening", "pilot"],
)
def test_one_key_is_stopped_in_the_first_visit(app, sentences, campaign):
    assert first_visits(app, random.Random(1), 8, sentences, **campaign) == {"spammers": 8, "honest": 0}


def test_a_feature_without_gold_shelters_no_spammer(app):
    Check.objects.filter(question__key="joy").update(active=False)
    assert first_visits(app, random.Random(1), 4, 30) == {"spammers": 4, "honest": 0}


def test_a_failed_practice_keeps_its_answers_and_reports(app, admin, paid):
    Check.objects.filter(question__key="makes_sense").update(active=False)
    app.terms(practice=True)
    worker = app.worker(paid)
    first = worker.lease()["questions"]
    worker.post("reports", {"id": first[0]["id"], "note": "Two answers fit."})
    worker.work(wrongly)
    assert standing(worker).stopped == "practice"
    (case,) = admin.get(f"/campaigns/{app.campaign().pk}/review/").context["reported"]
    assert (case.asked.item.text, case.notes) == (text_of(first[0]), ["Two answers fit."])
    rows = admin.get(f"/features/known/?kind=practice&question={case.asked.question_id}").context["rows"]
    assert dict(rows)[case.asked] == (0, 1)


def test_the_practice_follows_a_change_of_language(app):
    app.sentences("verb,case,word,count\n叩く,ga,兄,1\n叩く,wo,弟,1\n")
    app.sentences("verb,case,word,count\nhit,subject,boy,1\nhit,object,ball,1\n")
    invite = app.publish(trusted=False)
    worker = app.worker(invite, language="ja")
    worker.answer(worker.lease()["questions"][:2], careful)
    for language, left in [("en", 5), ("ja", 3)]:
        lease = app.worker(invite, token=worker.token, language=language).lease()
        assert [question["language"] for question in lease["questions"]] == [language] * left
        assert lease["practice_try"] == 1
