"""Handing a worker their next questions."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from crowd import offers, slots
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Terms, Visit
from crowd.quality import mixing, practice, rules
from crowd.recruiting import visits
from kataribe.core.statements import by_id, update

BATCH = 10


@dataclass
class Lease:
    state: str
    answered: int
    questions: list[dict[str, Any]] = field(default_factory=list)
    remaining: int | None = 0
    paused: bool = False
    practice_try: int = 0
    ending: dict[str, Any] | None = None


def lease(enrollment_id: int, campaign_id: int) -> Lease:
    """The worker's held questions, renewed and topped up. Asking again costs nothing."""
    with slots.locked_briefly(campaign_id) as campaign:
        enrollment = by_id(Enrollment, enrollment_id)
        turn = _Turn(campaign, enrollment)
        if enrollment.visit_id is None:
            return turn.unlimited()
        return turn.in_visit(by_id(Visit, enrollment.visit_id), by_id(Terms, campaign_id))


class _Turn:
    def __init__(self, campaign: Campaign, enrollment: Enrollment) -> None:
        self.campaign, self.enrollment = campaign, enrollment
        self.now = timezone.now()
        self.expires: datetime = self.now + timedelta(seconds=settings.KATARIBE_LEASE_SECONDS)

    def unlimited(self) -> Lease:
        """For a trusted campaign or a named annotator."""
        answered = self.enrollment.answered
        if self.enrollment.stopped:
            return Lease("done", answered)
        if self.campaign.paused:
            return Lease("done" if self.campaign.completed else "wait", answered, paused=True)
        holding, offered = self._look()
        taken = offers.take(
            self.enrollment, [(task, None) for task, _, _ in offered[: BATCH - holding]], self.expires
        )
        if not holding and not taken:
            return Lease("wait" if self._more_may_come() else "done", answered)
        remaining = holding + len(offered) if len(offered) < offers.LOOK_AHEAD else None
        return Lease("work", answered, offers.held(self.enrollment), remaining)

    def in_visit(self, visit: Visit, terms: Terms) -> Lease:
        campaign, enrollment = self.campaign, self.enrollment
        if visit.state == Visit.State.WORKING:
            rules.check_visit(campaign, terms, enrollment, visit)
            if enrollment.stopped:
                visit.refresh_from_db()
        if visits.is_left(visit) and not visit.ended and not visits.affordable(terms, visit.pay):
            visits.end(campaign, visit, Visit.State.ABANDONED)
        if visit.ended or enrollment.stopped:
            return self._over(visit, terms)
        if campaign.paused and visit.state == Visit.State.NEW:
            return Lease("done" if campaign.completed else "wait", 0, paused=True)

        holding, offered = self._look(terms.address_share if enrollment.address else 100)
        if visit.state == Visit.State.NEW:
            if not visits.may_begin(terms, enrollment):
                return self._over(visit, terms)
            if not offered:
                return Lease("wait", 0) if self._more_may_come() else self._over(visit, terms)
            if not visits.enough_work(campaign, terms, enrollment, len(offered)):
                return Lease("wait", 0)
            visits.begin(terms, enrollment, visit)
        if visit.state == Visit.State.PRACTICE:
            language = enrollment.language or (offered[0][2] if offered else campaign.languages[0])
            practice.step(campaign, enrollment, visit, language, self.expires)
            if visit.ended:
                return self._over(visit, terms)
            update(visit, active=self.now)
            if visit.state == Visit.State.PRACTICE:
                questions = offers.held(self.enrollment)
                done = max(0, practice.QUESTIONS - len(questions))
                return Lease("work", done, questions, len(questions), practice_try=visit.tries + 1)
        return self._work(visit, terms, holding, [] if campaign.paused else offered)

    def _work(self, visit: Visit, terms: Terms, holding: int, offered: list[offers.Offer]) -> Lease:
        left = visit.length - visit.answered
        if offered:
            picks = mixing.mix(
                terms, self.enrollment, visit, visit.answered + holding, min(BATCH, left) - holding, offered
            )
            holding += offers.take(self.enrollment, picks, self.expires)
        if holding and left > 0:
            update(visit, active=self.now)
            return Lease("work", visit.answered, offers.held(self.enrollment), left)
        # Somebody who is paid by the visit is not kept waiting for work, and gets their code.
        patient = visit.active is not None and visit.active > self.now - visits.LONGEST_WAIT
        if left > 0 and patient and (self.campaign.paused or self._more_may_come()):
            return Lease("wait", visit.answered, remaining=left, paused=self.campaign.paused)
        visits.end(self.campaign, visit, Visit.State.FINISHED)
        return self._over(visit, terms)

    def _over(self, visit: Visit, terms: Terms) -> Lease:
        return Lease("done", visit.answered, ending=visits.ending(terms, self.enrollment, visit))

    def _look(self, address_share: int = 100) -> tuple[int, list[offers.Offer]]:
        """Renew the worker's leases; returns their number, and the tasks next on offer."""
        holding = offers.renew(self.enrollment, self.expires)
        offered = offers.ahead(self.enrollment, address_share)
        # While work is plentiful, the job worker takes overdue leases back in batches.
        if len(offered) < offers.LOOK_AHEAD and slots.expire(self.campaign):
            self.enrollment.refresh_from_db(fields=["cursor"])
            offered = offers.ahead(self.enrollment, address_share)
        return holding, offered

    def _more_may_come(self) -> bool:
        if self.campaign.expecting and self._expected_in_their_language():
            return True
        if self.campaign.minimum and not self.campaign.completed:  # The stopping rule may reopen any task.
            return offers.one_is_unanswered(self.enrollment)
        return offers.others_hold_one(self.enrollment)

    def _expected_in_their_language(self) -> bool:
        campaign, language = self.campaign, self.enrollment.language
        if not language or len(campaign.languages) == 1 or campaign.changes != campaign.reviewed:
            return True
        leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
        deciding = campaign.tasks.filter(language=language, adaptive=False)
        return (
            deciding.filter(HAS_FREE_SLOT).exists() or deciding.filter(pk__in=leases.values("task")).exists()
        )
