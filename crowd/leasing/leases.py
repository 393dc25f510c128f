"""Handing a worker their next questions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, cast

from django.conf import settings
from django.utils import timezone

from crowd.leasing import lease_queries, screens, slots
from crowd.leasing.lease_queries import FOLLOW_INDEXES, Offer, Pick, load
from crowd.leasing.screens import Row
from crowd.models import HAS_FREE_SLOT, QUESTION_WORTH, Assignment, Campaign, Enrollment, Terms, Visit
from crowd.quality import mixing, practice, rules, screen_mixing
from crowd.recruiting import visits
from kataribe.core.db import locks
from kataribe.core.db.bulk import writing
from kataribe.core.db.rows import update

BATCH = 10
Offers = Sequence[Offer] | Sequence[Row]


@dataclass
class Lease:
    state: str
    answered: int
    questions: list[dict[str, Any]] = field(default_factory=list)
    remaining: int | None = 0
    paused: bool = False
    practice_try: int = 0
    ending: dict[str, Any] | None = None
    progress: dict[str, int] | None = None


def lease(enrollment_id: int, campaign_id: int) -> Lease:
    """Return the worker's held questions, renewed and topped up. Asking again costs nothing."""
    with writing(), locks.hold(locks.Lock.CAMPAIGN, [campaign_id], **FOLLOW_INDEXES):
        enrollment = load(Enrollment, enrollment_id)
        turn = _Turn(load(Campaign, campaign_id), enrollment)
        if enrollment.visit_id is None:
            return turn.unlimited()
        return turn.in_visit(load(Visit, enrollment.visit_id), load(Terms, campaign_id))


def finish_if_done(campaign: Campaign, enrollment: Enrollment, visit: Visit) -> None:
    """Close the visit that a worker is leaving, since the call that would have closed it may be lost."""
    if visit.state == Visit.State.WORKING:
        _Turn(campaign, enrollment).finish_if_done(visit, load(Terms, campaign.pk))


class _Turn:
    """One call of a worker, under the campaign's lock."""

    def __init__(self, campaign: Campaign, enrollment: Enrollment) -> None:
        self.campaign, self.enrollment = campaign, enrollment
        self.now = timezone.now()
        self.expires: datetime = self.now + timedelta(seconds=settings.KATARIBE_LEASE_SECONDS)

    def unlimited(self) -> Lease:
        """Lease without visits, as for a trusted campaign or a named annotator."""
        answered = self.enrollment.answered
        if self.enrollment.stopped:
            return Lease("done", answered)
        if self.campaign.paused:
            return Lease("done" if self.campaign.completed else "wait", answered, paused=True)
        holding, offered = self._look()
        if self.campaign.lean:
            self._take_screens(holding, offered)
        else:
            picks = [Pick(offer.task) for offer in offered[: BATCH - holding]]
            lease_queries.take(self.enrollment, picks, self.expires)
        if not holding and not offered:
            return Lease("wait" if self._more_may_come() else "done", answered)
        countable = len(offered) < lease_queries.LOOK_AHEAD and not self.campaign.lean
        remaining = holding + len(offered) if countable else None
        return Lease("work", answered, lease_queries.held(self.enrollment), remaining)

    def in_visit(self, visit: Visit, terms: Terms) -> Lease:
        campaign, enrollment = self.campaign, self.enrollment
        self._check(visit, terms)
        beginning = visit.state == Visit.State.NEW or visits.may_resume(visit)
        if enrollment.stopped or (visit.ended and not beginning):
            return self._over(visit, terms)
        if beginning and not visits.may_begin(terms, enrollment, visit):
            return self._over(visit, terms)
        if beginning and campaign.paused:
            if visit.ended:
                return self._over(visit, terms)
            return Lease("done" if campaign.completed else "wait", 0, paused=True)

        holding, offered = self._look(terms.address_share if enrollment.address else 100)
        if beginning:
            if not (offered and visits.enough_work(campaign, terms, enrollment, len(offered))):
                # Somebody who has been given a code keeps it in sight.
                waits = visit.share is None and (offered or self._more_may_come())
                return Lease("wait", visit.answered) if waits else self._over(visit, terms)
            visits.begin(terms, enrollment, visit)
        if visit.state == Visit.State.PRACTICE:
            language = enrollment.language or (offered[0].language if offered else campaign.languages[0])
            practice.step(campaign, enrollment, visit, language, self.expires)
            if visit.ended:
                return self._over(visit, terms)
            lease_queries.mark_active(visit, self.now)
            if visit.state == Visit.State.PRACTICE:
                questions = lease_queries.held(self.enrollment)
                left = len({question["screen"] for question in questions})
                return Lease(
                    "work", max(0, practice.QUESTIONS - left), questions, left, practice_try=visit.tries + 1
                )
        return self._work(visit, terms, holding, offered)

    def finish_if_done(self, visit: Visit, terms: Terms) -> None:
        self._check(visit, terms)
        if visit.ended or self._left_questions(visit):
            return
        _, offered = self._look(terms.address_share if self.enrollment.address else 100)
        if offered and not self.campaign.paused:
            return
        if state := self._without_work(visit):
            visits.end(self.campaign, visit, state)
        elif visit.submission or visits.is_left(visit):  # Nobody will come back to wait any longer.
            visits.end(self.campaign, visit, Visit.State.INTERRUPTED)

    def _check(self, visit: Visit, terms: Terms) -> None:
        """End the visit if a rule, its last answer or the budget says so. The rules come first."""
        if visit.state == Visit.State.WORKING:
            rules.check_visit(self.campaign, terms, self.enrollment, visit)
            if self.enrollment.stopped:
                visit.refresh_from_db()
        if visit.ended:
            return
        if visit.is_complete:
            visits.end(self.campaign, visit, Visit.State.FINISHED)
        elif visits.is_left(visit) and not visits.affordable(terms, visit):
            visits.end(self.campaign, visit, Visit.State.ABANDONED)

    def _work(self, visit: Visit, terms: Terms, holding: int, offered: Offers) -> Lease:
        left = visit.length - visit.questions_done
        progress = {"done": visit.worked, "total": visit.worth} if self.campaign.lean else None
        if self.campaign.paused:
            pass
        elif self.campaign.lean:
            holding += self._take_screens(holding, offered, visit, terms)
        else:
            picks = mixing.mix(
                terms, self.enrollment, visit, visit.answered + holding, min(BATCH, left) - holding, offered
            )
            holding += lease_queries.take(self.enrollment, picks, self.expires)
        if holding:
            lease_queries.mark_active(visit, self.now)
            return Lease("work", visit.answered, lease_queries.held(self.enrollment), left, progress=progress)
        if state := self._without_work(visit):
            visits.end(self.campaign, visit, state)
            return self._over(visit, terms)
        return Lease("wait", visit.answered, remaining=left, paused=self.campaign.paused, progress=progress)

    def _take_screens(
        self, holding: int, offered: Offers, visit: Visit | None = None, terms: Terms | None = None
    ) -> int:
        """Lease whole texts until the worker holds a batch's worth, or the rest of their visit."""
        rows = cast(Sequence[Row], offered)
        start, end = (visit.worked, visit.worth) if visit else (0, math.inf)
        reached = start + (lease_queries.worth_held(self.enrollment) if holding else 0)
        enough = min(end, start + BATCH * QUESTION_WORTH)
        if not rows or reached >= enough:
            return 0
        mixer = screen_mixing.Mixer(terms, self.enrollment, visit, rows) if visit and terms else None
        taken = []
        for text in screens.by_text(rows, more=len(rows) == lease_queries.ROWS_AHEAD):
            for screen in mixer.around(text, reached) if mixer else screens.of_tasks(text):
                if reached < end:
                    taken.append(screen)
                    reached += screen.worth
            if reached >= enough:
                break
        lease_queries.take_screens(self.enrollment, taken, self.expires)
        return len(taken)

    def _without_work(self, visit: Visit) -> Visit.State | None:
        """Return how a visit that has no question ends, or None while it waits for one."""
        if visit.active and visit.active > self.now:  # The clock was set back.
            lease_queries.mark_active(visit, self.now)
        campaign, active = self.campaign, visit.active or self.now
        if (visits.is_left(visit) or not visit.answered) and self._left_questions(visit):
            return Visit.State.INTERRUPTED  # There was work, and it went to others.
        # A lean campaign's last questions come a few at a time, and cannot each cost a whole visit's pay.
        run_out = Visit.State.INTERRUPTED if campaign.lean else Visit.State.FINISHED
        if not (campaign.paused or self._more_may_come()):
            return run_out
        if active > self.now - visits.LONGEST_WAIT:
            return None
        # Somebody who is paid by the visit is not kept waiting for work. But it is known that none came
        # only once an update has acted on every answer given until then.
        if visit.overdue is None or not active <= visit.overdue <= self.now:
            update(visit, overdue=self.now, awaited=campaign.changes)
        assert visit.overdue is not None and visit.awaited is not None
        if campaign.paused or campaign.changes_seen >= visit.awaited:
            return run_out
        return Visit.State.INTERRUPTED if visit.overdue < self.now - visits.LONGEST_DELAY else None

    def _left_questions(self, visit: Visit) -> bool:
        """Return whether the worker was given tasks in this visit that they have not answered."""
        given = Assignment.objects.filter(enrollment=self.enrollment, visit=visit, task__isnull=False)
        return given.filter(label=None).exists()

    def _over(self, visit: Visit, terms: Terms) -> Lease:
        return Lease("done", visit.answered, ending=visits.ending(terms, self.enrollment, visit))

    def _look(self, address_share: int = 100) -> tuple[int, Offers]:
        """Renew the worker's leases, and return their number and the tasks next on offer."""
        holding = lease_queries.renew(self.enrollment, self.expires)
        ahead = lease_queries.rows_ahead if self.campaign.lean else lease_queries.ahead
        offered = ahead(self.enrollment, address_share)
        # While work is plentiful, the job worker takes overdue leases back in batches.
        if len(offered) < lease_queries.LOOK_AHEAD and slots.expire(self.campaign):
            self.enrollment.refresh_from_db(fields=["cursor"])
            offered = ahead(self.enrollment, address_share)
        return holding, offered

    def _more_may_come(self) -> bool:
        if self.campaign.lean:  # Any answer may put another entry in doubt.
            return not self.campaign.completed
        if self.campaign.expecting and self._expected_in_their_language():
            return True
        if self.campaign.minimum and not self.campaign.completed:  # The stopping rule may reopen any task.
            return lease_queries.one_is_unanswered(self.enrollment)
        return lease_queries.others_hold_one(self.enrollment)

    def _expected_in_their_language(self) -> bool:
        campaign, language = self.campaign, self.enrollment.language
        if not language or len(campaign.languages) == 1 or campaign.changes != campaign.changes_seen:
            return True
        leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
        deciding = campaign.tasks.filter(language=language, adaptive=False)
        return (
            deciding.filter(HAS_FREE_SLOT).exists() or deciding.filter(pk__in=leases.values("task")).exists()
        )
