"""What an admin does about pay: deciding on a visit, and erasing a worker."""

from django.db.models import F, Q, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext_noop

from crowd.leasing import slots
from crowd.models import Claim, Enrollment, Visit, Worker
from crowd.models.people import new_pseudonym
from crowd.privacy import erasures, pseudonyms
from crowd.recruiting import visits
from kataribe.core import audit
from kataribe.core.db import locks
from kataribe.core.db.bulk import writing
from kataribe.core.db.rows import update

DECISIONS = {
    "approve": gettext_noop("Approved payment"),
    "refuse": gettext_noop("Refused payment"),
    "undo": gettext_noop("Took back a decision on payment"),
}


def decide(visit: Visit, decision: str) -> None:
    """Pay a visit in full, refuse it, or leave it with what it has earned."""
    with slots.locked(visit.campaign_id) as campaign:
        visit.refresh_from_db()
        fields = {"granted": decision == "approve" and not visit.is_complete, "refused": decision == "refuse"}
        if fields == {"granted": visit.granted, "refused": visit.refused}:
            return
        update(visit, **fields)
        if not (visit.ended or visit.is_complete):  # Nobody goes on working once their pay is decided.
            visits.end(campaign, visit, Visit.State.ABANDONED)
        audit.record(DECISIONS[decision], campaign.name, visit.enrollment.worker.name)


def erase(worker: Worker) -> None:
    """Forget who a worker is, in every campaign. Their answers stay, under a new pseudonym."""
    campaign_ids = list(worker.enrollments.values_list("campaign", flat=True))
    with writing(), locks.hold(locks.Lock.CAMPAIGN, campaign_ids):
        theirs, platform_id = Visit.objects.filter(enrollment__worker=worker), worker.platform_id
        # The sum keeps SQLite from reading every claim through the index of hashes.
        ours = Claim.objects.alias(own=F("campaign") + 0).filter(own__in=campaign_ids)
        handed_in = ours.filter(code__in=theirs.values("code"))
        first_to_claim = dict(handed_in.order_by("-pk").values_list("code", "person")).values()
        named = theirs.filter(submission__gt="")
        submissions = list(named.values_list("campaign", "submission"))
        names = {*first_to_claim, platform_id.partition(":")[2], *(name for _, name in submissions)} - {""}
        rows = Claim.objects.filter(Q(person__in=names) | Q(submission__in=names))
        erasures.remember(erasures.NAMES, [worker.name])
        pseudonyms.forget(worker)
        for campaign_id, person in rows.values_list("campaign", "person"):
            erasures.remember(campaign_id, [person])
        for campaign_id in campaign_ids:
            erasures.remember(campaign_id, [platform_id.partition(":")[2]])
        for campaign_id, submission in submissions:
            erasures.remember(campaign_id, [erasures.submission(submission)])
        rows.update(person="", submission="")
        # It stays a visit from Prolific, which needs no claim to be owed.
        named.update(submission=Concat(Value("erased "), "code"))
        Enrollment.objects.filter(worker=worker).update(address="")
        name = new_pseudonym()
        audit.rename(worker.name, name)
        Worker.objects.filter(pk=worker.pk).update(name=name, platform_id="", digest="", user=None)
        audit.record(gettext_noop("Erased a worker's identity"), "", name)
