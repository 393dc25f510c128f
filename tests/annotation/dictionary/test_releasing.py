"""Which campaigns a release covers, when one is made, and deleting one."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F

from annotation.campaigns import updates
from annotation.dictionary.build import automatic
from annotation.models import Entry, PendingRelease, Release, Sentence
from crowd.campaigns import lifecycle
from crowd.models import Task
from crowd.quality import settling
from kataribe.core.jobs import runner
from kataribe.core.models import AuditEvent, Job
from tests.annotation.dictionary.samples import SHARED

VOTES = {"a": "increase", "b": "increase", "c": "decrease"}


def answer(app, name, votes=VOTES, sentence=""):
    tasks = [row["task"] for row in app.table("export_tasks", name) if sentence in row["sentence"]]
    app.import_answers([(task, *vote) for task in tasks for vote in votes.items()], name)


def wait(seconds):
    """Let time pass, and do what the job worker then would."""
    PendingRelease.objects.update(due=F("due") - timedelta(seconds=seconds))
    automatic.queue_due()
    for pk in Job.objects.filter(state="queued").values_list("pk", flat=True):
        runner.run(pk)
    return sorted(Release.objects.published().values_list("number", flat=True))


def settle(app, label):
    settling.settle(Task.objects.earliest("pk"), label)
    updates.update_campaign(app.campaign().pk)


@pytest.fixture
def complete(app):
    app.sentences()
    app.publish()
    answer(app, "c")
    assert wait(0) == [1]


def test_a_pilot_does_not_change_another_campaigns_model(app, admin, complete):
    before = app.table("export_dictionary")
    app.publish("--method", "majority", name="pilot", features="pain")
    answer(app, "pilot")
    assert wait(0) == [1, 2]
    after = app.table("export_dictionary")
    assert [row for row in after if row["feature"] == "joy"] == before
    assert {row["increase"] for row in after if row["feature"] == "pain"} == {"0.666667"}
    assert admin.get("/api/v1/releases/2/").json()["methods"] == {"c": "glad", "pilot": "majority"}
    for page in ("/dictionary/", "/dictionary/2/"):
        assert "c (glad), pilot (majority)" in admin.get(page).text


def test_an_entry_of_two_campaigns_takes_the_larger_ones_model(app, complete):
    app.publish("--method", "majority", name="pilot", answers=1)
    answer(app, "pilot", {"d": "increase"})
    assert wait(0) == [1, 2]
    rows = app.table("export_dictionary")
    app.run("aggregate", "--method", "glad")
    assert (rows, Release.objects.first().method) == (app.table("export_dictionary"), "glad")


def test_an_unfinished_campaign_is_released_only_on_request_and_then_says_so(app):
    app.sentences()
    app.publish(name="slow", features="pain", answers=10)
    answer(app, "slow")
    app.publish()
    answer(app, "c")
    assert wait(0) == [1]
    assert (list(Release.objects.get().campaigns), Release.objects.get().features) == (["c"], ["joy"])
    assert "Campaigns: slow (unfinished), c." in app.run("aggregate")


def test_a_campaign_that_opens_again_keeps_its_entries_and_adds_no_unfinished_ones(app, admin, complete):
    app.sentences("verb,case,word,count\n走る,ga,犬,9\n")
    admin.post(f"/api/v1/campaigns/{app.campaign().pk}/sentences/", {}, "application/json")
    updates.update_campaign(app.campaign().pk)
    answer(app, "c", {"d": "increase"}, "走る")
    app.publish(name="other", features="pain")
    answer(app, "other")
    assert wait(0) == [1, 2]
    assert sorted(row["word"] for row in app.table("export_dictionary") if row["feature"] == "joy") == sorted(
        ["先生", "生徒", "兄", "弟"]
    )


def test_a_run_of_changes_gives_one_release_once_it_has_stopped(app, admin, complete):
    for label in (1, 2, 3):
        settle(app, label)
        assert wait(40) == [1]
    assert "a release follows" in admin.get("/dictionary/").text
    assert wait(21) == wait(600) == [1, 2]
    assert Release.objects.first().entries.get(settled=True).not_applicable == 1


def test_a_change_that_alters_no_entry_gives_no_release(app, complete):
    settle(app, 1)
    settle(app, None)
    lifecycle.set_quota(app.campaign(), 2, None)
    updates.update_campaign(app.campaign().pk)
    assert wait(61) == [1]
    assert "Release 1 has these answers already" in app.run("aggregate")
    app.run("aggregate", "--method", "majority")
    lifecycle.set_quota(app.campaign(), 1, None)
    updates.update_campaign(app.campaign().pk)
    assert wait(61) == [1, 2]


def test_undoing_a_released_change_is_released_too(app, complete):
    for label in (1, None):
        settle(app, label)
        numbers = wait(61)
    assert numbers == [1, 2, 3]
    assert app.table("export_dictionary") == app.table("export_dictionary", "--release", 1)


def test_a_clock_set_back_does_not_delay_a_release(app, complete):
    settle(app, 1)
    assert wait(-3600) == [1, 2]


def test_a_deleted_release_stays_deleted_and_its_number_is_not_given_again(app, admin, complete):
    assert "Delete the release" in admin.get("/dictionary/1/delete/").text
    for _ in range(2):
        assert admin.post("/dictionary/1/delete/").url == "/dictionary/"
    assert admin.get("/dictionary/1/").status_code == 404
    updates.update_campaign(app.campaign().pk)
    assert (wait(600), Entry.objects.count()) == ([], 0)
    assert AuditEvent.objects.get(action="Deleted a release").subject == "#1"
    assert "Release 2 has 4 entries from 12 answers" in app.run("aggregate")


def test_the_api_and_the_command_delete_a_release_with_the_sentences_that_it_brought(app, admin, complete):
    app.run("import_dictionary", file := app.file(SHARED))
    assert admin.delete("/api/v1/releases/latest/").status_code == 400
    assert [admin.delete("/api/v1/releases/2/").status_code for _ in range(2)] == [204, 404]
    assert "as release 3" in app.run("import_dictionary", file)
    app.run("delete_release", 3)
    assert (wait(0), Sentence.everywhere.count()) == ([1], 2)
    with pytest.raises(CommandError, match="no release 3"):
        app.run("delete_release", 3)
