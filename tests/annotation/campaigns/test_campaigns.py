import random

import pytest
from django.core.management import CommandError

from annotation.campaigns import updates
from annotation.models import Release, Sentence
from crowd.campaigns import tallies
from tests.support.app import SENTENCES, text_of

SENSIBLE, SENSELESS = SENTENCES
FORM = {
    "name": "c",
    "features": ["joy", "pain"],
    "cases": ["ga", "wo"],
    "quota": 3,
    "screening": "on",
    "trusted": "on",
}


@pytest.fixture(autouse=True)
def sentences(app):
    app.sentences()


def judge(question):
    if len(question["choices"]) == 4:
        return "increase"
    return "yes" if text_of(question) == SENSIBLE else "no"


def asked(app, name="c"):
    return {row["sentence"] for row in app.table("export_tasks", name) if row["case"]}


def page(app, admin):
    return admin.get(app.campaign().get_absolute_url()).text


def override(app, admin, text, verdict):
    admin.post(
        f"/campaigns/{app.campaign().pk}/sentences/{Sentence.objects.get(text=text).pk}/",
        {"verdict": verdict},
    )
    app.settle()


@pytest.mark.parametrize(
    ("choice", "tasks"),
    [({}, 10), ({"cases": "wo"}, 6), ({"limit": 1}, 5), ({"search": "弟", "screening": ""}, 4)],
)
def test_the_count_shown_is_the_count_published(app, admin, choice, tasks):
    form = {**FORM, **choice}
    estimate = admin.get("/campaigns/estimate/", form).context["estimate"]
    assert (estimate.tasks, estimate.most_answers) == (tasks, 3 * tasks)
    admin.post("/campaigns/new/", {**form, "confirmed": "yes"})
    app.settle()
    for _ in range(3):
        app.worker(app.campaign().invite).work(lambda question: question["choices"][0]["value"])
    app.settle()
    assert len(app.table("export_tasks", "c")) == tasks


@pytest.mark.parametrize("quota", [1, 2, 3, 10])
def test_only_a_sensible_sentence_goes_on_and_completion_makes_one_release(app, quota):
    invite = app.publish(screening=True, answers=quota)
    workers = [app.worker(invite) for _ in range(quota)]
    for worker in workers:
        assert asked(app) == set()
        assert worker.work(judge) == "wait"
        app.settle()
    assert asked(app) == {SENSIBLE}
    assert [worker.work(judge) for worker in workers] == ["done"] * quota
    app.settle()
    assert [(release.entry_count, release.answer_count) for release in Release.objects.all()] == [
        (2, 2 * quota)
    ]


def test_a_split_vote_does_not_pass(app):
    invite = app.publish(screening=True, answers=4)
    for label in ("yes", "no", "yes", "no"):
        app.worker(invite).work(label)
    app.settle()
    assert asked(app) == set()
    assert app.campaign().completed


def test_a_corrected_screening_answer_changes_the_verdict(app):
    worker = app.worker(app.publish(screening=True, answers=1))
    questions = worker.lease()["questions"]
    worker.answer(questions, "yes")
    app.settle()
    worker.answer(questions, judge)
    app.settle()
    assert asked(app) == {SENSIBLE}


def test_an_admins_verdict_outlasts_the_crowds(app, admin):
    invite = app.publish(screening=True)
    for _ in range(3):
        app.worker(invite).work(judge)
    override(app, admin, SENSIBLE, "failed")
    override(app, admin, SENSELESS, "passed")
    assert asked(app) == {SENSELESS}
    assert set(map(text_of, app.worker(invite).lease()["questions"])) == {SENSELESS}


def test_a_settled_screening_task_needs_no_answers(app, admin):
    app.publish(screening=True)
    for row in app.table("export_tasks", "c"):
        decision = {"task": row["task"], "action": int(row["sentence"] == SENSELESS)}
        admin.post(f"/campaigns/{app.campaign().pk}/review/", decision)
    app.settle()
    assert asked(app) == {SENSIBLE}


def test_excluding_workers_takes_their_verdicts_back(app, admin):
    invite = app.publish(screening=True)
    for _ in range(3):
        app.worker(invite).work("no")
    app.settle()
    for enrollment in app.campaign().enrollments.all()[:2]:
        admin.post(enrollment.get_absolute_url(), {"action": "exclude"})
    app.settle()
    assert not app.campaign().completed
    assert [row["wanted"] for row in app.table("export_tasks", "c")] == ["2", "2"]
    assert {member.verdict for member in app.campaign().survey.members.all()} == {"pending"}


def test_settling_takes_back_a_sentence_with_answers_and_a_higher_quota_does_not_screen_again(app, admin):
    worker = app.worker(app.publish(screening=True, answers=1))
    for _ in range(2):
        worker.work(judge)
        app.settle()
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 2})
    app.settle()
    tasks = app.table("export_tasks", "c")
    assert {(row["feature"], row["wanted"]) for row in tasks} == {("makes_sense", "0"), ("joy", "1")}
    task = next(row["task"] for row in tasks if row["sentence"] == SENSIBLE and not row["case"])
    admin.post(f"/campaigns/{app.campaign().pk}/review/", {"task": task, "action": 1})
    app.settle()
    assert asked(app) == set()


def test_nobody_waits_for_the_screening_of_another_language(app):
    app.sentences("verb,case,word,count\nbark,ga,dog,1\n")
    worker = app.worker(app.publish(screening=True, answers=1), language="ja")
    for _ in range(2):
        worker.work(judge)
        app.settle()
    assert worker.lease()["state"] == "done"


@pytest.mark.parametrize("screening", [True, False])
def test_a_screened_campaigns_answers_import_into_another(app, screening):
    app.publish("--independent", name="copy", screening=screening, answers=1)
    worker = app.worker(app.publish(screening=True, answers=1))
    for _ in range(2):
        worker.work(judge)
        app.settle()
    app.run("export_answers", "c", "-o", file := app.file(""))
    summary = app.run("import_answers", "copy", file)
    assert ("4 were new" if screening else "2 were new. 2 were left out") in summary


def test_a_sentence_is_not_screened_twice(app):
    app.worker(app.publish(screening=True, answers=1)).work(judge)
    app.settle()
    app.publish(name="second", features="pain", screening=True)
    assert {(row["sentence"], row["feature"]) for row in app.table("export_tasks", "second")} == {
        (SENSIBLE, "pain")
    }


def test_added_sentences_reopen_a_complete_campaign(app, admin):
    worker = app.worker(app.publish(answers=1))
    worker.work()
    app.settle()
    app.sentences("verb,case,word,count\n走る,ga,犬,1\n")
    add = f"/campaigns/{app.campaign().pk}/add/"
    assert admin.get(add).context["estimate"].tasks == 1
    admin.post(add, {"search": "", "confirmed": "yes"})
    assert app.campaign().state == "running"
    app.settle()
    assert list(map(text_of, worker.lease()["questions"])) == ["犬が走る"]


def test_the_page_says_how_many_people_are_missing(app, admin):
    invite = app.publish()
    app.worker(invite).work()
    assert "waiting for at least 2 more people" in page(app, admin)
    app.worker(invite), app.worker(invite)
    assert "waiting for" not in page(app, admin)


def test_the_page_names_the_language_that_nobody_has_chosen(app, admin):
    app.sentences("verb,case,word,count\nbark,ga,dog,1\n")
    app.worker(app.publish(answers=1), language="ja").work()
    text = " ".join(page(app, admin).split())
    assert "People are needed for: English </p>" in text
    assert "lower the quota" not in text


def test_a_large_campaign_shows_the_same_figures_from_its_snapshot(app, admin, monkeypatch):
    app.worker(app.publish(features="emotion")).work()
    url = app.campaign().get_absolute_url()
    live = admin.get(url).context["tally"]
    monkeypatch.setattr(tallies, "_COUNTED_LIVE", 5)
    app.settle()
    assert admin.get(url).context["tally"] == live
    assert (live.tasks, live.answers, live.outstanding, live.people_missing) == (32, 32, 64, 2)


def test_a_large_campaign_is_assessed_apart_and_is_complete_only_then(app, monkeypatch):
    app.worker(app.publish(answers=1)).work()
    monkeypatch.setattr(tallies, "_COUNTED_LIVE", 1)
    updates.update_campaign(app.campaign().pk)
    assert not app.campaign().completed
    assert updates.assess_campaign.is_pending(campaign_id=app.campaign().pk)
    app.settle()
    assert app.campaign().completed


def test_the_page_says_when_nobody_else_can_open_the_link(app, admin, settings):
    invite = app.publish()
    assert "loopback" in page(app, admin)
    settings.KATARIBE_URL = "https://lab.example"
    assert "loopback" not in page(app, admin)
    assert f"https://lab.example/join/{invite}/" in page(app, admin)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--answers", 0], "from 1 to 1000"),
        (["--language", "en"], "No sentence fits"),
        (["--cases", "de"], "cases are"),
    ],
)
def test_a_faulty_campaign_is_not_stored(app, options, message):
    with pytest.raises(CommandError, match=message):
        app.publish(*options)
    assert app.publish()


def test_a_name_is_used_once(app):
    app.publish()
    with pytest.raises(CommandError, match="already a campaign"):
        app.publish()


def test_an_adaptive_campaign_spends_on_doubtful_tasks(app, admin):
    chance = random.Random(0)
    invite = app.publish("--adaptive", features="all", answers=8)
    workers = [app.worker(invite) for _ in range(8)]

    def answer(question):
        if "喜び" in question["question"]:
            return chance.choice(question["choices"])["value"]
        return "no_change" if question["word"] in ("先生", "兄") else "not_applicable"

    while not app.campaign().completed:
        for worker in workers:
            worker.work(answer)
        app.settle()
    assert {worker.lease()["state"] for worker in workers} == {"done"}
    tasks = app.table("export_tasks", "c")
    clear = [int(task["answers"]) for task in tasks if task["feature"] != "joy"]
    doubtful = [int(task["answers"]) for task in tasks if task["feature"] == "joy"]
    assert Release.objects.get().method == "calibrated"
    app.run("aggregate")
    assert Release.objects.first().method == "calibrated"
    assert max(clear) <= 3 < max(doubtful) <= 8
    tally = admin.get(app.campaign().get_absolute_url()).context["tally"]
    assert tally.saved == 8 * len(tasks) - sum(clear + doubtful)


def test_in_an_adaptive_campaign_a_worker_waits_for_the_rule(app):
    invite = app.publish("--min-answers", 1)
    assert app.worker(invite).work() == "done"
    second = app.worker(invite)
    assert second.lease()["state"] == "wait"
    app.settle()
    assert second.lease()["state"] == "work"


@pytest.mark.parametrize("path", ["/campaigns/{}/", "/api/v1/campaigns/{}/", "/campaigns/{}/workers/"])
def test_an_id_too_large_for_the_database_is_not_found(admin, path):
    assert admin.get(path.format(2**70)).status_code == 404
