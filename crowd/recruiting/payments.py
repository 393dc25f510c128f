"""An admin's decision on a visit's pay."""

from django.utils.translation import gettext_noop

from crowd.leasing import slots
from crowd.models import Visit
from crowd.recruiting import visits
from kataribe.core import audit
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
