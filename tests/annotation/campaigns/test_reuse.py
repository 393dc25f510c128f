"""No answer is bought twice, and a campaign can take more features."""

import pytest

from crowd.models import Assignment, Campaign, Enrollment, Worker
from crowd.quality import exclusion

JSON = "application/json"


@pytest.fixture
def pilot(app):
    """Two people have answered each task about joy."""
    app.sentences()
    invite = app.publish(name="pilot", answers=2)
    workers = [app.worker(invite) for _ in range(2)]
    for worker in workers:
        worker.work()
    app.settle()
    return workers


def answered(app, name="c"):
    app.settle()
    return set(app.campaign(name).tasks.values_list("question__key", "answered"))


def test_held_answers_count_in_the_price_the_quota_and_the_release(app, admin, pilot):
    tasks = app.campaign("pilot").tasks.count()
    body = {"name": "c", "features": ["joy", "pain"], "quota": 3, "screening": False}
    found = admin.post("/api/v1/campaigns/price/", body, JSON).json()
    assert (found["reused_answers"], found["most"]["answers"]) == (2 * tasks, 4 * tasks)
    invite = app.publish(features="joy,pain")
    assert answered(app) == {("joy", 2), ("pain", 0)}
    page = admin.get(app.campaign().get_absolute_url()).context
    assert (page["borrowed"], page["people"], page["tally"].outstanding) == (2 * tasks, 0, 4 * tasks)
    assert not admin.get(f"/campaigns/{app.campaign().pk}/workers/").context["page"].object_list
    for _ in range(3):
        app.worker(invite).work()
    assert answered(app) == {("joy", 3), ("pain", 3)}
    assert app.campaign().completed
    app.run("aggregate")
    assert {row["answers"] for row in app.table("export_dictionary")} == {"3"}


def test_nobody_is_asked_what_they_answered_in_another_campaign(app, pilot):
    invite = app.publish(features="joy,pain")
    app.worker(invite, token=pilot[0].token).work()
    assert answered(app) == {("joy", 2), ("pain", 1)}
    assert app.campaign().enrollments.filter(absent=False).count() == 1


def test_a_later_exclusion_and_its_undoing_reach_the_borrower(app, pilot):
    app.publish(answers=2)
    assert answered(app) == {("joy", 2)}
    assert app.campaign().completed
    enrollment = Enrollment.objects.filter(campaign__name="pilot").first()
    exclusion.set_excluded(enrollment, True)
    assert answered(app) == {("joy", 1)}
    assert not app.campaign().completed
    exclusion.set_excluded(enrollment, False)
    assert answered(app) == {("joy", 2)}
    assert app.campaign().completed


def test_two_campaigns_at_once_share_their_answers_but_a_replication_does_not(app):
    app.sentences()
    invites = [app.publish(name=name) for name in "ab"] + [app.publish("--independent")]
    for invite in invites:
        app.worker(invite).work()
    assert [answered(app, name) for name in "abc"] == [{("joy", 2)}, {("joy", 2)}, {("joy", 1)}]


@pytest.mark.parametrize("source", ["simulated", "model-labelled", None])
def test_only_peoples_answers_are_borrowed(app, pilot, source):
    if source:
        Assignment.objects.update(source=Assignment.source.field.related_model.objects.create(name=source))
    else:
        Worker.objects.update(simulated=True)
    app.publish()
    assert answered(app) == {("joy", 0)}


def test_a_campaign_with_only_borrowed_answers_can_be_deleted(app, admin, pilot):
    app.publish()
    assert admin.delete(f"/api/v1/campaigns/{app.campaign().pk}/").status_code == 204
    assert (Campaign.objects.count(), answered(app, "pilot")) == (1, {("joy", 2)})


def test_features_are_priced_confirmed_and_added_to_a_complete_campaign(app, admin, pilot):
    campaign = app.campaign("pilot")
    tasks, page = campaign.tasks.count(), f"/campaigns/{campaign.pk}/features/"
    assert 'value="joy"' not in admin.get(page).text
    assert admin.post(page, {"features": ["joy", "pain"]}).context["estimate"].most_answers == 2 * tasks
    assert f"Answers: {2 * tasks}" in app.run("add_features", "pilot", "--features", "pain", "--price")
    assert answered(app, "pilot") == {("joy", 2)}
    admin.post(page, {"features": ["pain"], "confirmed": "yes"})
    app.run("add_features", "pilot", "--features", "anger")
    route = f"/api/v1/campaigns/{campaign.pk}/features/"
    assert admin.post(route, {"features": ["length", "joy"]}, JSON).json() == {"added": 1}
    assert "already" in admin.post(route, {"features": ["joy"]}, JSON).text
    assert answered(app, "pilot") == {("joy", 2), ("pain", 0), ("anger", 0), ("length", 0)}
    assert not app.campaign("pilot").completed


def test_an_imported_answer_takes_the_place_of_the_same_persons_borrowed_one(app):
    app.sentences()
    app.publish(name="pilot")
    app.import_answers([(app.campaign("pilot").tasks.order_by("item")[0].pk, "a", "increase")], "pilot")
    app.publish()
    task = app.campaign().tasks.get(answered=1)
    assert "0 were new" in app.import_answers([(task.pk, "a", "increase")])
    app.import_answers([(task.pk, "a", "decrease")])
    assert answered(app) == {("joy", 0), ("joy", 1)}
    assert [row["label"] for row in app.table("export_answers", "c")] == ["decrease"]


def test_a_lean_campaign_is_recommended_borrows_answers_and_takes_more_features(app, admin, pilot):
    form = {"name": "c", "features": "all", "cases": ["ga", "wo"], "quota": 10, "audit": 0, "lean": "true"}
    assert admin.get("/campaigns/new/").text.count('name="lean"') == 2
    shown = admin.get("/campaigns/estimate/", form)
    assert (shown.context["cheaper"], shown.context["estimate"].lean) == ("lean", True)
    assert "simulation" in shown.text
    admin.post("/campaigns/new/", form | {"features": ["joy", "pain"], "trusted": "on", "confirmed": "yes"})
    assert answered(app) == {("joy", 2), ("pain", 0)}
    app.run("add_features", "c", "--features", "anger")
    assert answered(app) == {("joy", 2), ("pain", 0), ("anger", 0)}
    assert admin.get(app.campaign().get_absolute_url()).context["projection"].remaining.answers > 0
    worker = app.worker(app.campaign().invite)
    for _ in range(2):  # The screens that were open are answered first.
        worker.work()
        app.settle()
    assert {("pain", 1), ("anger", 1)} <= answered(app)


def test_the_price_counts_each_person_once_and_only_while_their_answers_count(app, admin, pilot):
    def reused():
        app.settle()
        body = {"name": "new", "features": ["joy"], "quota": 9, "screening": False}
        found = admin.post("/api/v1/campaigns/price/", body, JSON).json()
        return found["reused_answers"] / app.campaign("pilot").tasks.count()

    assert reused() == 2
    app.publish(name="borrower")
    assert reused() == 2
    invite = app.publish("--independent")
    app.worker(invite, token=pilot[0].token).work()
    app.worker(invite).work()
    assert reused() == 3
    exclusion.set_excluded(app.campaign().enrollments.last(), True)
    assert reused() == 2
    Assignment.objects.update(source=Assignment.source.field.related_model.objects.create(name="simulated"))
    assert reused() == 0
