"""Lean campaigns, answered by a small simulated crowd through the worker API."""

import io
import random
import re
import zipfile

import numpy as np
import pytest

from annotation.campaigns import membership, projection, updates
from annotation.changes import CHANGES
from annotation.lean import asking, audit
from annotation.models import Feature, Member
from crowd.campaigns import tallies
from tests.support.app import known_answer, text_of
from tests.support.screens import screens_of

VERBS = ["押す", "叩く", "蹴る", "引く", "運ぶ", "磨く"]
FRAMES = "verb,case,word,count,frame\n" + "".join(
    f"{verb},ga,人{(n + at) % 5},1,{verb}{n}\n{verb},wo,箱{n},1,{verb}{n}\n"
    for at, verb in enumerate(VERBS)
    for n in range(5)
)
FEATURES = "emotion,taste,tiredness,size"


def truth(sentence, word, feature):
    """People tire and have no taste. Boxes have only a size, which two of the verbs change."""
    if word.startswith("箱"):
        shrinks = sentence.endswith(("叩く", "磨く"))
        return "not_applicable" if feature != "size" else "decrease" if shrinks else "no_change"
    if feature == "tiredness":
        return "increase"
    return "not_applicable" if feature.endswith(("tness", "rness", "iness", "ncy")) else "no_change"


def collect(app, invite, overlooks=0.2, rounds=200, people=12):
    chance, workers = random.Random(0), [app.worker(invite) for _ in range(people)]

    def answer(question, alone):
        right = known_answer(question) or truth(text_of(question), question["word"], question["feature"])
        missed = right in CHANGES[:2] and not alone and chance.random() < overlooks
        return "no_change" if missed else right

    for _ in range(rounds):
        for worker in workers:
            if questions := worker.lease()["questions"]:
                audits = app.campaign().tasks.filter(audit=True, held__gt=0).exists()
                worker.answer(questions, lambda question, alone=audits: answer(question, alone))
        app.settle()
        if app.campaign().completed:
            return


def lean_answers(app):
    return sum(app.campaign().tasks.filter(audit=False).values_list("answered", flat=True))


def likeliest(row):
    return max(CHANGES, key=lambda change: float(row[change]))


@pytest.fixture
def publish(app):
    app.sentences(FRAMES)
    return lambda *options: app.publish("--lean", *options, features=FEATURES, answers=10)


def test_a_lean_campaign_finds_the_changes_and_marks_its_estimates(app, admin, publish):
    collect(app, publish("--audit", 0))
    assert app.campaign().completed
    rows = app.table("export_dictionary")
    assert len(rows) == 30 * 2 * 15
    right = [likeliest(row) == truth(row["sentence"], row["word"], row["feature"]) for row in rows]
    assert np.mean(right) > 0.99
    assert sum(int(row["answers"]) for row in rows) < len(rows)
    assert {(row["source"], row["answers"] == "0") for row in rows} == {("crowd", False), ("estimate", True)}
    assert sum(row["unsure"] == "yes" for row in rows) < 0.2 * len(rows)
    events = set(re.findall(r"/dictionary/1/events/\d+/", admin.get("/dictionary/1/events/").text))
    marks = sum(admin.get(event).text.count("Estimate, not asked") for event in events)
    assert marks >= sum(row["source"] == "estimate" for row in rows)

    app.run("export_dictionary", "-o", file := app.file(""))
    app.run("import_dictionary", file)
    again = app.table("export_dictionary", "--release", 2)
    assert sorted((row["source"], row["answers"]) for row in again) == sorted(
        (row["source"], row["answers"]) for row in rows
    )
    app.run("aggregate", "--method", "glad")
    assert {row["source"] for row in app.table("export_dictionary")} == {"crowd"}


def test_an_unfinished_campaign_has_no_sure_estimate_and_goes_on_in_another_process(app, publish):
    invite = publish("--audit", 0)
    collect(app, invite, rounds=1)
    app.run("aggregate")
    assert {row["unsure"] for row in app.table("export_dictionary") if row["source"] == "estimate"} == {"yes"}
    asking.forget(app.campaign())
    collect(app, invite)
    assert app.campaign().completed


def test_the_audit_is_shown_on_the_dashboard_and_the_data_card(app, admin, publish):
    collect(app, publish("--audit", 20))
    assert {task.answered for task in app.campaign().tasks.filter(audit=True)} == {10}
    found = audit.finding(app.campaign().survey)
    assert (found.missed, found.entries, audit.effort(app.campaign().survey)) == (0, 20, 0)
    assert "The lean way missed 0% of the changes" in admin.get(app.campaign().get_absolute_url()).text
    app.run("export_dictionary", "-o", bundle := app.file("", ".zip"))
    with zipfile.ZipFile(io.BytesIO(bundle.read_bytes())) as files:
        card = files.read(next(name for name in files.namelist() if name.endswith("README.md"))).decode()
    assert 'changes missed by c: "0% (95% interval 0% to' in card


def test_a_crowd_that_overlooks_changes_on_screens_is_found_out_and_asked_more(app, publish, monkeypatch):
    invite, at_audit, begin = publish("--audit", 100), [], audit.begin
    monkeypatch.setattr(audit, "begin", lambda *given: at_audit.append(lean_answers(app)) or begin(*given))
    collect(app, invite, overlooks=1)
    assert lean_answers(app) > 1.2 * at_audit[0]
    survey = app.campaign().survey
    assert audit.finding(survey).missed > 0.3
    assert audit.effort(survey) >= 1


def test_the_interval_covers_the_true_share():
    chance, sizes = np.random.default_rng(1), np.array([500, 1000, 9000])
    shares = np.array([[0.02, 0.9, 0.08], [0.05, 0, 0.95], [0.005, 0, 0.995]])
    missed, found, _ = sizes @ shares
    findings = [audit.estimate(chance.multinomial([50, 70, 80], shares), sizes) for _ in range(100)]
    assert sum(each.low <= missed / (missed + found) <= each.high for each in findings) >= 90


def test_wrong_predictions_reach_the_planner_and_decide_no_entry(app, publish):
    invite = publish("--audit", 0)
    collect(app, invite, rounds=1)
    wrong = "".join(f"{row['task']},decrease,0.99\n" for row in app.table("export_tasks", "c"))
    app.run("import_predictions", "c", app.file("task,label,confidence\n" + wrong))
    collect(app, invite, rounds=1)
    assert asking._askers[app.campaign().pk].learner.planner.guesses
    collect(app, invite)
    rows = app.table("export_dictionary")
    assert (
        np.mean([likeliest(row) == truth(row["sentence"], row["word"], row["feature"]) for row in rows])
        > 0.99
    )


def test_the_price_and_the_projection_hold_what_the_campaign_takes_with_its_audit(app, publish):
    def projected():
        return projection.project(app.campaign().survey, tallies.tally(app.campaign())).remaining.answers

    invite = publish("--audit", 60)
    assert projected() > 600 + 900
    collect(app, invite, rounds=4)
    spent, foreseen = tallies.tally(app.campaign()).answers, projected()
    collect(app, invite)
    assert foreseen == pytest.approx(tallies.tally(app.campaign()).answers - spent, rel=0.4)
    assert projected() == 0


def test_a_price_is_higher_where_no_word_recurs(app):
    app.sentences(FRAMES)

    def most(*options):
        said = app.run(
            "create_campaign",
            "c",
            "--features",
            "all",
            "--lean",
            "--audit",
            0,
            "--skip-screening",
            "--price",
            *options,
        )
        tasks, answers = re.search(r"Tasks: ([\d,]+)\nAnswers: .* to ([\d,]+)", said).groups()
        return int(answers.replace(",", "")) / int(tasks.replace(",", ""))

    assert most("--limit", 1) > 1.5 * most()


def test_a_campaign_that_is_refitted_in_turns_goes_on_asking_and_ends_whole(app, publish, monkeypatch):
    invite = publish("--audit", 0)
    collect(app, invite, rounds=1)
    monkeypatch.setattr(asking, "ENTRIES_AN_UPDATE", 2000)
    membership.override(Member.objects.order_by("pk").last(), Member.Verdict.FAILED)
    app.run("import_predictions", "c", app.file(f"task,label\n{app.campaign().tasks.first().pk},increase\n"))
    for worker in [app.worker(invite) for _ in range(2)]:
        worker.work()
    wanted = tallies.tally(app.campaign()).wanted
    updates.update_campaign(app.campaign().pk)
    campaign = app.campaign()
    assert campaign.changes_seen < campaign.changes
    assert tallies.tally(campaign).wanted > wanted
    collect(app, invite)
    assert app.campaign().completed
    assert len(app.table("export_dictionary")) == 29 * 2 * 15


def test_a_first_look_at_every_feature_splits_no_group(app):
    app.sentences()
    shown = screens_of(app.worker(app.publish("--lean", features="all")).lease())[:4]
    groups = [group for screen in shown for group in {row["group"] for row in screen}]
    assert sorted([*groups, "other"]) == sorted(Feature.Group.values)


def test_a_lone_worker_is_not_held_up_by_follow_ups(app, publish, monkeypatch):
    monkeypatch.setattr(asking, "_OPEN_FOR_A_WORKER", 0)
    monkeypatch.setattr(asking, "_OPENED_AT_ONCE", 1)
    worker, chance = app.worker(publish("--audit", 0)), random.Random(0)
    while questions := worker.lease()["questions"]:
        worker.answer(questions, lambda _: chance.choice(CHANGES))
        app.settle()
    learner = asking._askers[app.campaign().pk].learner
    assert not learner.planner.in_doubt(learner.askable)[~learner.model.counts.any(axis=1)].any()
