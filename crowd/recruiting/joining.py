"""Who is behind a link. A token is an enrolment's id and the secret of the worker's browser."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple

from django.utils import timezone
from django.utils.crypto import constant_time_compare

from crowd.leasing import lease_queries, leases, slots
from crowd.models import Assignment, Campaign, Enrollment, Link, Terms, Visit, Worker
from crowd.privacy import erased_ids
from crowd.recruiting import networks, prolific, visits
from crowd.recruiting.completion_codes import new_code
from kataribe.core.accounts.users import digest
from kataribe.core.errors import InputError
from kataribe.core.models import User


@dataclass(frozen=True)
class Arrival:
    language: str = ""
    token: str = ""
    again: bool = False
    participant: str = ""
    submission: str = ""
    address: str = ""
    user: User | None = None


@dataclass(frozen=True)
class Invitation:
    """What an invitation opens. Without a link of its own it is the campaign's shared one."""

    campaign: Campaign
    link: Link | None

    @property
    def has_visits(self) -> bool:
        return not (self.campaign.trusted or (self.link and self.link.user_id))

    @property
    def is_prolific(self) -> bool:
        return self.has_visits and not self.link and self.campaign.terms.platform == Terms.Platform.PROLIFIC

    def has_no_work(self, submission: str) -> bool:
        """Return whether no visit could begin now. Somebody whose visit has begun is always let in."""
        campaign = self.campaign
        if not self.has_visits or (self.link and self.link.visit and self.link.visit.started):
            return False
        begun = campaign.visits.filter(submission__gt="", started__isnull=False)
        if submission and begun.filter(submission=submission).exists():
            return False
        return bool(campaign.completed or campaign.paused) or not visits.affordable(campaign.terms)


def find_invitation(invite: str) -> Invitation | None:
    shared = Campaign.objects.select_related("terms").filter(invite=invite, terms__link_open=True)
    if campaign := shared.first():
        return Invitation(campaign, None)
    link = Link.objects.select_related("campaign__terms").filter(invite=invite, revoked=False).first()
    return Invitation(link.campaign, link) if link else None


class WorkerIdentity(NamedTuple):
    enrollment: int
    campaign: int
    worker: int


def identity_of(token: str) -> WorkerIdentity | None:
    number, _, secret = token.partition(".")
    if not (number.isascii() and number.isdigit() and len(number) < 19):
        return None
    if holder := lease_queries.token_holder(int(number)):
        stored, campaign_id, worker_id = holder
        if constant_time_compare(stored, digest(secret)):
            return WorkerIdentity(int(number), campaign_id, worker_id)
    return None


def join(invitation: Invitation, arrival: Arrival) -> str:
    """Enrol a worker, who has consented by coming this far. With an earlier token they stay one person."""
    language = arrival.language
    if language and language not in invitation.campaign.languages:
        raise InputError("This campaign has no questions in “{language}”.", language=language)
    with slots.locked(invitation.campaign.pk) as campaign:
        worker, secret = _identify(invitation, arrival)
        enrollment = (
            Enrollment.objects.filter(campaign=campaign, worker=worker).select_related("visit").first()
        )
        if enrollment is None or enrollment.absent:
            anonymous = invitation.has_visits and not invitation.link and not worker.platform_id
            address = networks.admit(campaign, arrival.address) if anonymous else ""
            joined = {"language": language, "address": address, "absent": False}
            enrollment, _ = Enrollment.objects.update_or_create(joined, campaign=campaign, worker=worker)
        elif enrollment.language != language:
            Enrollment.objects.filter(pk=enrollment.pk).update(language=language, cursor=0)
            enrollment.language, enrollment.cursor = language, 0
            slots.release(
                campaign, Assignment.objects.filter(enrollment=enrollment, state=Assignment.State.HELD)
            )
        if invitation.has_visits:
            _choose_visit(campaign, invitation, enrollment, arrival)
    return f"{enrollment.pk}.{secret}"


def _identify(invitation: Invitation, arrival: Arrival) -> tuple[Worker, str]:
    earlier = identity_of(arrival.token)
    browser = Worker.objects.get(pk=earlier.worker) if earlier else None
    if invitation.link and invitation.link.user_id:
        if arrival.user is None or arrival.user.pk != invitation.link.user_id:
            raise InputError("This link belongs to an account. Sign in to it first.")
        worker = Worker.objects.get_or_create(user=arrival.user)[0]
    elif invitation.is_prolific:
        if not (prolific.is_id(arrival.participant) and prolific.is_id(arrival.submission)):
            raise InputError("Open this study from Prolific, so that it knows who you are.")
        if erased_ids.among(invitation.campaign.pk, [erased_ids.submission(arrival.submission)]):
            raise InputError("This link has been used already.")
        worker = Worker.objects.get_or_create(
            platform_id=f"prolific:{arrival.participant}", platform_id__gt=""
        )[0]
    else:  # On a shared computer, an account's or a platform's identity is not lent to a plain link.
        worker = browser if browser and not (browser.user_id or browser.platform_id) else Worker()
    if worker == browser:
        return worker, arrival.token.partition(".")[2]
    secret = secrets.token_urlsafe(24)
    worker.digest = digest(secret)
    worker.save()
    return worker, secret


def _choose_visit(
    campaign: Campaign, invitation: Invitation, enrollment: Enrollment, arrival: Arrival
) -> None:
    """Give the worker their visit. Only a new link, a new submission or `again` makes a new one."""
    current = enrollment.visit
    if invitation.link:
        link = Link.objects.select_related("visit").get(pk=invitation.link.pk)
        visit = link.visit
        if visit and visit.started is None and (visit != current or visit.ended):
            # A visit that never began, as when the reply to a join is lost, does not use the link up.
            visits.end(campaign, visit, Visit.State.ABANDONED, code=new_code())
            visit = None
        fields = {"code": link.code}
    elif invitation.is_prolific:
        visit = campaign.visits.filter(submission=arrival.submission, submission__gt="").first()
        fields = {"submission": arrival.submission}
    else:
        visit = None if current and current.ended and arrival.again else current
        fields = {}
    if visit and visit.enrollment_id != enrollment.pk:
        raise InputError("This link has been used already.")
    if current and current != visit:
        leases.finish_if_done(campaign, enrollment, current)
    if current and not current.ended and current != visit:
        at_work = current.active is not None and current.active > timezone.now() - visits.IDLE
        if visit or (invitation.link and at_work):
            raise InputError("Finish the visit that you have begun first.")
        visits.end(campaign, current, Visit.State.ABANDONED)
    if visit is None:
        visit = Visit.objects.create(campaign=campaign, enrollment=enrollment, **fields)
        if invitation.link:
            Link.objects.filter(pk=invitation.link.pk).update(visit=visit)
    if visit != current:
        Enrollment.objects.filter(pk=enrollment.pk).update(visit=visit)
