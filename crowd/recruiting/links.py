"""Making and revoking the ways into a campaign."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop

from crowd.leasing import slots
from crowd.models import Assignment, Campaign, Enrollment, Link, Reason, Terms
from crowd.models.tasks import new_invite
from crowd.recruiting import prolific
from kataribe.core import audit
from kataribe.core.db.bulk import scan
from kataribe.core.files.table_writing import Export
from kataribe.core.models import User
from kataribe.core.web import addresses


def make_single_use(campaign: Campaign, count: int) -> None:
    Link.objects.bulk_create([Link(campaign=campaign) for _ in range(count)], batch_size=1000)
    audit.record(gettext_noop("Made single-use links"), f"{campaign.name}: {count}")


def unused(campaign: Campaign) -> QuerySet[Link]:
    return campaign.links.filter(user=None, visit=None, revoked=False)


def export_unused(campaign: Campaign) -> Export:
    def rows() -> Iterator[tuple[object, ...]]:
        start = addresses.absolute("")
        for pk, invite, code in scan(unused(campaign), "invite", "code"):
            yield pk, start + reverse("join", args=[invite]), code

    return Export(f"{campaign.name}-links", ["id", "url", "code"], rows())


def revoke_unused(campaign: Campaign) -> None:
    count = unused(campaign).update(revoked=True)
    audit.record(gettext_noop("Revoked links"), f"{campaign.name}: {count}")


def is_study(campaign: Campaign) -> bool:
    return campaign.terms.platform == Terms.Platform.PROLIFIC and not campaign.trusted


def shared_url(campaign: Campaign) -> str:
    return prolific.study_url(campaign) if is_study(campaign) else campaign.link


def set_shared(campaign: Campaign, is_open: bool) -> None:
    """Open or revoke the shared link. A revoked one never works again, so opening gives a new one."""
    with slots.locked(campaign.pk):
        changed = Terms.objects.filter(campaign=campaign).exclude(link_open=is_open).update(link_open=is_open)
        if changed and not is_open:
            Campaign.objects.filter(pk=campaign.pk).update(invite=new_invite())
            audit.record(gettext_noop("Revoked links"), campaign.name)


def set_annotator(campaign: Campaign, user: User, admitted: bool) -> None:
    """Add or remove a named annotator. Removing stops their questions, and their answers still count."""
    with slots.locked(campaign.pk) as locked:
        Link.objects.update_or_create(campaign=campaign, user=user, defaults={"revoked": not admitted})
        theirs = Enrollment.objects.filter(campaign=campaign, worker__user=user, excluded=False)
        theirs.update(stopped="" if admitted else Reason.ADMIN)
        if not admitted:
            slots.release(
                locked, Assignment.objects.filter(enrollment__in=theirs, state=Assignment.State.HELD)
            )
