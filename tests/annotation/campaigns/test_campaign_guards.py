"""A campaign spends only what an admin agreed to, and its pages promise only what holds."""

import pytest

from annotation.campaigns import membership, updates
from annotation.frames import editing
from annotation.models import Corpus, Sentence
from crowd.campaigns import lifecycle
from crowd.models import Assignment, Campaign, Task, Visit
from kataribe.core.models import Job
from tests.support.app import SENTENCES, careful, text_of

FORM = {"name": "c", "features": ["joy", "pain"], "cases": ["ga", "wo"], "quota": 3}
DOG = "verb,case,word,count\n走る,ga,犬,1\n"


@pytest.fixture(autouse=True)
def sentences(app):
    app.sentences()


def dashboard(app, admin):
    return admin.get(app.campaign().get_absolute_url())


def reword(text, to):
    old = Sentence.objects.get(text=text, superseded=False)
    editing.write(to, old.verb, "ja", {each.case: each.word for each in old.arguments.all()}, old)


def set_excluded(text, excluded):
    editing.set_excluded(Sentence.objects.get(text=text), excluded)


def assert_asks_nothing(app):
    for _ in range(2):
        assert app.campaign().state == "complete"
        assert app.worker(app.campaign().invite).lease()["state"] == "done"
        app.settle()


@pytest.mark.parametrize("options", [(), ("--adaptive",)])
def test_edits_leave_a_complete_campaign_complete_and_reach_a_running_one(app, options):
    app.worker(app.publish(*options, answers=1)).work()
    running = app.publish(name="running")
    app.settle()
    set_excluded(SENTENCES[1], True)
    reword(SENTENCES[0], "先生が生徒を褒めた")
    assert_asks_nothing(app)
    assert set(map(text_of, app.worker(running).lease()["questions"])) == {"先生が生徒を褒めた"}
    reword("先生が生徒を褒めた", SENTENCES[0])
    set_excluded(SENTENCES[1], False)
    assert_asks_nothing(app)
    app.run("aggregate")
    assert {row["sentence"] for row in app.table("export_dictionary")} == set(SENTENCES)


@pytest.mark.parametrize("screening", [False, True])
def test_a_restored_sentence_is_asked_only_when_an_admin_opens_the_campaign_again(app, admin, screening):
    worker = app.worker(app.publish(answers=1, screening=screening))
    set_excluded(SENTENCES[1], True)
    for _ in range(2):
        worker.work(careful)
        app.settle()
    set_excluded(SENTENCES[1], False)
    assert_asks_nothing(app)
    admin.post(f"/campaigns/{app.campaign().pk}/quota/", {"quota": 2})
    app.settle()
    assert set(map(text_of, worker.lease()["questions"])) == {SENTENCES[1]}


def test_an_exclusion_outlives_its_import(app, admin):
    set_excluded(SENTENCES[1], True)
    admin.post(f"/frames/imports/{Corpus.objects.get().pk}/remove/")
    app.settle()
    app.sentences()
    assert [row["sentence"] for row in app.table("export_sentences")] == [SENTENCES[0]]


def test_a_report_on_an_excluded_sentence_needs_no_decision(app, admin):
    worker = app.worker(app.publish())
    question = worker.lease()["questions"][0]
    worker.post("reports", {"id": question["id"]})
    for excluded, reports in [(True, 0), (False, 1)]:
        set_excluded(text_of(question), excluded)
        listed = admin.get(f"/campaigns/{app.campaign().pk}/review/").context["reported"]
        assert dashboard(app, admin).context["reports"] == len(listed) == reports


def test_publishing_waits_for_a_confirmation_of_the_present_cost(app, admin):
    assert "Answers to collect: 24" in admin.post("/campaigns/new/", FORM).text
    assert admin.post("/campaigns/new/", {**FORM, "change": "yes"}).context["form"]["name"].value() == "c"
    app.sentences(DOG)
    again = admin.post("/campaigns/new/", {**FORM, "confirmed": "yes", "shown": 24})
    assert "have changed" in again.text
    assert not Campaign.objects.exists()
    admin.post("/campaigns/new/", {**FORM, "confirmed": "yes", "shown": 30})
    assert "already a campaign" in admin.post("/campaigns/new/", FORM).text


def test_adding_sentences_waits_for_a_confirmation(app, admin):
    app.publish("--limit", 1)
    assert "Add these sentences?" in admin.post(f"/campaigns/{app.campaign().pk}/add/", {"search": ""}).text
    assert app.campaign().survey.members.count() == 1


def test_a_small_adaptive_campaign_saves_what_its_form_promises(app, admin):
    form = {**FORM, "quota": 10, "adaptive": "on", "minimum": 1, "trusted": "on"}
    estimate = admin.get("/campaigns/estimate/", form).context["estimate"]
    admin.post("/campaigns/new/", {**form, "confirmed": "yes"})
    app.settle()
    while not app.campaign().completed:
        app.worker(app.campaign().invite).work()
        app.settle()
    assert (Assignment.objects.count(), estimate.least_answers, estimate.most_answers) == (24, 24, 80)


@pytest.mark.parametrize(("minimum", "shown"), [("", "adaptive saves nothing"), (3, "must be from 1 to 2")])
def test_the_estimate_for_a_low_quota_promises_no_saving(admin, minimum, shown):
    form = {**FORM, "quota": 2, "adaptive": "on", "minimum": minimum}
    assert shown in admin.get("/campaigns/estimate/", form).text


def test_a_campaign_whose_sentences_all_fail_says_so(app, admin):
    app.worker(app.publish(name="earlier", answers=1)).work()
    invite = app.publish(screening=True)
    for _ in range(3):
        app.worker(invite).work("no")
    app.settle()
    page = dashboard(app, admin).text
    assert "Every sentence failed" in page
    assert "Open the dictionary" not in page


def delete(app, admin):
    return admin.delete(f"/api/v1/campaigns/{app.campaign().pk}/")


@pytest.mark.parametrize("trusted", [True, False])
def test_a_campaign_without_answers_is_deleted_with_its_leases(app, admin, trusted):
    worker = app.worker(app.publish(trusted=trusted))
    app.publish(name="other")
    questions = worker.lease()["questions"]
    worker.post("reports", {"id": questions[0]["id"]})
    if not trusted:
        worker.answer(questions[:1], careful)
    path = f"/campaigns/{app.campaign().pk}/delete/"
    assert path in dashboard(app, admin).text
    assert "Deleted the campaign" in admin.post(path, follow=True).text
    assert (worker.post("lease").status_code, admin.post(path).status_code) == (401, 404)
    assert list(Task.objects.values_list("campaign__name", flat=True)) == ["other"] * 4
    app.publish()
    assert delete(app, admin).status_code == 204


def test_a_release_keeps_its_sentences_after_their_campaign_is_deleted(app, admin):
    app.publish()
    task = Task.objects.filter(item__text=SENTENCES[1]).first()
    app.run("import_answers", "c", app.file(f"task,label\n{task.pk},increase\n"), "--gold")
    app.run("aggregate")
    assert delete(app, admin).status_code == 204
    app.sentences("verb,case,word,count\n叩く,ga,姉,9\n叩く,wo,弟,9\n")
    for corpus in Corpus.objects.all():
        admin.post(f"/frames/imports/{corpus.pk}/remove/")
    app.settle()
    for command in ("export_sentences", "export_dictionary"):
        assert [row["sentence"] for row in app.table(command)] == [SENTENCES[1]]


def test_changing_the_quota_does_not_undo_a_pause_made_meanwhile(app, admin, monkeypatch):
    app.publish()
    path, set_quota = f"/api/v1/campaigns/{app.campaign().pk}/", lifecycle.set_quota

    def pause_first(*arguments):
        admin.post(f"/campaigns/{app.campaign().pk}/pause/", {"paused": "yes"})
        set_quota(*arguments)

    monkeypatch.setattr(lifecycle, "set_quota", pause_first)
    shown = admin.patch(path, {"quota": 5}, "application/json").json()
    assert (shown["quota"], shown["paused"]) == (5, True)


def test_a_campaign_with_an_answer_is_kept_as_it_was(app, admin):
    invite = app.publish()
    worker = app.worker(invite)
    worker.answer(worker.lease()["questions"][:1])
    assert "has answers" in admin.post(f"/campaigns/{app.campaign().pk}/delete/").text
    assert (app.campaign().state, app.campaign().invite) == ("running", invite)


def test_a_campaign_that_owes_or_has_promised_pay_is_kept(app, admin):
    invite = app.publish(trusted=False)
    app.terms(pay=100)
    app.worker(invite).lease()
    assert "in a paid visit" in delete(app, admin).json()["detail"]
    Visit.objects.update(granted=True)
    assert "owed pay" in delete(app, admin).json()["detail"]


def test_a_pass_ends_quietly_when_its_campaign_is_deleted(app, admin, monkeypatch):
    admin.post("/campaigns/new/", {**FORM, "confirmed": "yes"})
    monkeypatch.setattr(membership, "sync_all", lambda *_: delete(app, admin))
    pk = app.campaign().pk
    app.settle()
    assert not (Campaign.objects.exists() or Job.objects.exists())
    assert "deleted" in updates.update_campaign(pk).summary
