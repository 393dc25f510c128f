"""Handing a worker their next questions."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from crowd import slots
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Task, Terms, Visit
from crowd.quality import mixing, practice, rules
from crowd.recruiting import networks, visits

BATCH = 10
_LOOK_AHEAD = 100
_QUOTES = {"ja": "「{}」", "en": "“{}”"}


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
    with slots.locked(campaign_id) as campaign:
        enrollment = Enrollment.objects.get(pk=enrollment_id)
        turn = _Turn(campaign, enrollment)
        return turn.in_visit(enrollment.visit, campaign.terms) if enrollment.visit else turn.unlimited()


class _Turn:
    def __init__(self, campaign: Campaign, enrollment: Enrollment) -> None:
        self.campaign, self.enrollment = campaign, enrollment
        self.now = timezone.now()
        self.expires: datetime = self.now + timedelta(seconds=settings.KATARIBE_LEASE_SECONDS)
        self.mine = Assignment.objects.filter(enrollment=enrollment, state=Assignment.State.HELD)
        self.readable = Task.objects.filter(campaign=campaign)
        if enrollment.language:
            self.readable = self.readable.filter(language=enrollment.language)

    def unlimited(self) -> Lease:
        """For a trusted campaign or a named annotator."""
        answered = self.enrollment.answered
        if self.enrollment.stopped:
            return Lease("done", answered)
        if self.campaign.paused:
            return Lease("done" if self.campaign.completed else "wait", answered, paused=True)
        holding, offered = self._look(self.readable)
        taken = self._take([(task, None) for task, _, _ in offered[: BATCH - holding]], offered)
        if not holding and not taken:
            return Lease("wait" if self._more_may_come() else "done", answered)
        remaining = holding + len(offered) if len(offered) < _LOOK_AHEAD else None
        return Lease("work", answered, self._questions(), remaining)

    def in_visit(self, visit: Visit, terms: Terms) -> Lease:
        campaign, enrollment = self.campaign, self.enrollment
        if visit.state == Visit.State.WORKING:
            rules.check_visit(campaign, terms, enrollment, visit)
            if enrollment.stopped:
                visit.refresh_from_db()
        idle = visit.active is not None and visit.active < self.now - visits.IDLE
        if idle and not visit.ended and not visits.affordable(terms, visit.pay):
            visits.end(campaign, visit, Visit.State.ABANDONED)
        if visit.ended or enrollment.stopped:
            return self._over(visit, terms)
        if campaign.paused and visit.state == Visit.State.NEW:
            return Lease("done" if campaign.completed else "wait", 0, paused=True)

        holding, offered = self._look(networks.within_share(campaign, terms, enrollment, self.readable))
        if visit.state == Visit.State.NEW:
            if not visits.may_begin(terms, enrollment):
                return self._over(visit, terms)
            if not offered:
                return Lease("wait", 0) if self._more_may_come() else self._over(visit, terms)
            visits.begin(terms, enrollment, visit)
        if visit.state == Visit.State.PRACTICE:
            language = enrollment.language or (offered[0][2] if offered else campaign.languages[0])
            practice.step(campaign, enrollment, visit, language, self.expires)
            if visit.ended:
                return self._over(visit, terms)
            visits.change(visit, active=self.now)
            if visit.state == Visit.State.PRACTICE:
                questions = self._questions()
                done = max(0, practice.QUESTIONS - len(questions))
                return Lease("work", done, questions, len(questions), practice_try=visit.tries + 1)
        return self._work(visit, terms, holding, [] if campaign.paused else offered)

    def _work(self, visit: Visit, terms: Terms, holding: int, offered: list[mixing.Offer]) -> Lease:
        left = visit.length - visit.answered
        if offered:
            picks = mixing.mix(
                terms, self.enrollment, visit, visit.answered + holding, min(BATCH, left) - holding, offered
            )
            holding += self._take(picks, offered)
        if holding and left > 0:
            visits.change(visit, active=self.now)
            return Lease("work", visit.answered, self._questions(), left)
        # Somebody who is paid by the visit is not kept waiting for work, and gets their code.
        patient = visit.active is not None and visit.active > self.now - visits.LONGEST_WAIT
        if left > 0 and patient and (self.campaign.paused or self._more_may_come()):
            return Lease("wait", visit.answered, remaining=left, paused=self.campaign.paused)
        visits.end(self.campaign, visit, Visit.State.FINISHED)
        return self._over(visit, terms)

    def _over(self, visit: Visit, terms: Terms) -> Lease:
        return Lease("done", visit.answered, ending=visits.ending(terms, self.enrollment, visit))

    def _look(self, tasks: QuerySet[Task]) -> tuple[int, list[mixing.Offer]]:
        """Renew the worker's leases; returns their number, and the tasks next on offer."""
        holding = self.mine.update(expires=self.expires)
        if slots.expire(self.campaign):
            self.enrollment.refresh_from_db(fields=["cursor"])
        ahead = self._new(tasks.filter(HAS_FREE_SLOT, pk__gt=self.enrollment.cursor))
        offered = list(ahead.order_by("pk").values_list("pk", "question", "language")[:_LOOK_AHEAD])
        if not offered:
            self._advance(self.campaign.tasks.aggregate(last=Max("pk", default=0))["last"])
        return holding, offered

    def _new(self, tasks: QuerySet[Task]) -> QuerySet[Task]:
        mine = Assignment.objects.filter(task=OuterRef("pk"), enrollment=self.enrollment)
        return tasks.filter(~Exists(mine.exclude(state=Assignment.State.LAPSED)))

    def _take(self, picks: list[mixing.Pick], offered: list[mixing.Offer]) -> int:
        if not picks:
            return 0
        tasks, checks = [task for task, _ in picks if task], [check for _, check in picks if check]
        Task.objects.filter(pk__in=tasks).update(held=F("held") + 1)
        held = {"state": Assignment.State.HELD, "expires": self.expires, "visit_id": self.enrollment.visit_id}
        theirs = Assignment.objects.filter(enrollment=self.enrollment)
        lapsed = {
            (task, check): pk
            for earlier in (Q(task__in=tasks), Q(known__in=checks, known__isnull=False))
            for task, check, pk in theirs.filter(earlier).values_list("task", "known", "pk")
        }
        Assignment.objects.filter(pk__in=lapsed.values()).update(**held)
        Assignment.objects.bulk_create(
            Assignment(
                campaign=self.campaign, enrollment=self.enrollment, task_id=task, known_id=check, **held
            )
            for task, check in picks
            if (task, check) not in lapsed
        )
        if tasks:
            self._advance(offered[len(tasks) - 1][0])
        return len(picks)

    def _advance(self, cursor: int) -> None:
        if cursor != self.enrollment.cursor:
            Enrollment.objects.filter(pk=self.enrollment.pk).update(cursor=cursor)

    def _more_may_come(self) -> bool:
        campaign = self.campaign
        if campaign.expecting:
            return True
        if campaign.minimum and not campaign.completed:  # The stopping rule may reopen any task.
            return self._new(self.readable.filter(status=Task.Status.OPEN)).exists()
        leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
        if self.enrollment.language:
            leases = leases.filter(task__language=self.enrollment.language)
        return self._new(Task.objects.filter(pk__in=leases.values("task"))).exists()

    def _questions(self) -> list[dict[str, Any]]:
        names = (
            "question__wording",
            "question__choices",
            "language",
            "item__text",
            "item__start",
            "item__end",
        )
        rows = self.mine.values_list("pk", *(Coalesce(f"task__{name}", f"known__{name}") for name in names))
        return [{"id": pk, **worded(*shown)} for pk, *shown in sorted(rows, key=lambda row: row[0])]


def worded(
    wordings: dict[str, Any], values: list[str], language: str, text: str, start: int, end: int
) -> dict[str, Any]:
    wording, word = wordings[language], text[start:end]
    return {
        "language": language,
        # In three pieces, because JavaScript counts offsets differently from Python.
        "before": text[:start],
        "word": word,
        "after": text[end:],
        "question": wording["question"].replace("{word}", _QUOTES[language].format(word)),
        "explanation": wording["explanation"],
        "choices": [
            {"value": value, "label": label} for value, label in zip(values, wording["choices"], strict=True)
        ],
    }
