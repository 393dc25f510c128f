"""Erasing a worker: everything that says who they are goes, and their answers stay."""

from django.db.models import F, Q, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext_noop

from crowd.models import Claim, Enrollment, Visit, Worker
from crowd.models.people import new_pseudonym
from crowd.privacy import erased_ids, pseudonyms
from crowd.quality import exclusion
from crowd.recruiting import payments
from kataribe.core import audit
from kataribe.core.db import locks
from kataribe.core.db.bulk import writing

_ERASED = gettext_noop("Erased a worker's identity")
# The audit log's other lines are about accounts, and one of those may have the worker's name.
_ABOUT_WORKERS = (exclusion.EXCLUDED, exclusion.REINSTATED, *payments.DECISIONS.values(), _ERASED)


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
        erased_ids.remember(erased_ids.NAMES, [worker.name])
        pseudonyms.forget(worker)
        for campaign_id, person in rows.values_list("campaign", "person"):
            erased_ids.remember(campaign_id, [person])
        for campaign_id in campaign_ids:
            erased_ids.remember(campaign_id, [platform_id.partition(":")[2]])
        for campaign_id, submission in submissions:
            erased_ids.remember(campaign_id, [erased_ids.submission(submission)])
        rows.update(person="", submission="")
        # It stays a visit from Prolific, which needs no claim to be owed.
        named.update(submission=Concat(Value("erased "), "code"))
        Enrollment.objects.filter(worker=worker).update(address="")
        name = new_pseudonym()
        audit.rename(worker.name, name, _ABOUT_WORKERS)
        Worker.objects.filter(pk=worker.pk).update(name=name, platform_id="", digest="", user=None)
        audit.record(_ERASED, "", name)
