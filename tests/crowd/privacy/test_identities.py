"""Nothing that says who a worker is outlives their erasure or their last campaign."""

from crowd.models import Campaign, Enrollment, Task, Worker
from kataribe.core.models import AuditEvent


def test_erasing_does_not_tie_the_new_pseudonym_to_an_account_of_the_same_name(app, admin, paid):
    admin.post("/account/people/", {"username": "ann", "role": "annotator"})
    app.import_answers([(Task.objects.first().pk, "ann", "increase")])
    for action in ("exclude", "reinstate", "erase"):
        admin.post(Enrollment.objects.get().get_absolute_url(), {"action": action, "sure": "on"})
    pseudonym = Worker.objects.get().name
    assert dict(AuditEvent.objects.exclude(person="").values_list("action", "person")) == {
        "Invited a person": "ann",
        "Excluded a worker": pseudonym,
        "Reinstated a worker": pseudonym,
        "Erased a worker's identity": pseudonym,
    }


def test_deleting_a_campaign_forgets_the_platform_ids_that_no_other_campaign_has(app, admin, paid):
    other = app.publish(name="other", trusted=False)
    for campaign in Campaign.objects.all():
        admin.patch(
            f"/api/v1/campaigns/{campaign.pk}/recruiting/", {"platform": "prolific"}, "application/json"
        )
    for invite, participant in (paid, "P1"), (paid, "P2"), (other, "P2"):
        assert app.worker(invite, participant=participant, submission=f"S{participant}").token
    admin.delete(f"/api/v1/campaigns/{app.campaign().pk}/")
    app.settle()
    assert Campaign.objects.get().name == "other"
    assert list(Worker.objects.values_list("platform_id", flat=True)) == ["prolific:P2"]
