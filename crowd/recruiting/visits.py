"""The beginning and end of a visit, and the budget that limits them."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.utils import timezone

from crowd import slots
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Reason, Terms, Visit
from crowd.recruiting import prolific
from kataribe.core.statements import update

IDLE = timedelta(hours=1)  # A visit left this long no longer holds a part of the budget.
LONGEST_WAIT = timedelta(seconds=30)


def with_fee(terms: Terms, pay: Decimal) -> Decimal:
    return pay * (100 + terms.fee) / 100


def spending(terms: Terms) -> tuple[Decimal, Decimal]:
    """What is owed, and what the visits under way will add, fees included."""
    sums = Visit.objects.filter(campaign=terms.pk, refused=False).aggregate(
        owed=Sum("pay", filter=Visit.EARNED, default=0),
        held=Sum(
            "pay",
            filter=Q(state__in=Visit.UNDER_WAY, active__gt=timezone.now() - IDLE) & ~Visit.EARNED,
            default=0,
        ),
    )
    return with_fee(terms, sums["owed"]), with_fee(terms, sums["held"])


def affordable(terms: Terms, pay: Decimal) -> bool:
    return terms.budget is None or sum(spending(terms)) + with_fee(terms, pay) <= terms.budget


def may_begin(terms: Terms, enrollment: Enrollment) -> bool:
    made = enrollment.visits.filter(state__in=Visit.PAYABLE)
    return (terms.most_visits is None or made.count() < terms.most_visits) and affordable(terms, terms.pay)


def is_left(visit: Visit) -> bool:
    return not visit.is_complete and visit.active is not None and visit.active < timezone.now() - IDLE


def enough_work(campaign: Campaign, terms: Terms, enrollment: Enrollment, offered: int) -> bool:
    """Practice reserves no tasks, so those in it are counted here. Otherwise they might be paid for none."""
    leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
    holders = set(leases.filter(task=None).values_list("enrollment", flat=True))
    practising = (
        Enrollment.objects.filter(pk__in=holders)
        .annotate(stage=Subquery(Visit.objects.filter(pk=OuterRef("visit")).order_by().values("state")))
        .filter(stage=Visit.State.PRACTICE)
    )
    tasks = campaign.tasks.filter(HAS_FREE_SLOT)
    if enrollment.language:
        practising = practising.filter(language__in=["", enrollment.language])
        tasks = tasks.filter(language=enrollment.language)
    spoken_for = practising.count() * min(terms.visit_length, offered)
    if not spoken_for:
        return True
    free = F("quota") - F("answered") - F("held")
    return bool(tasks[: spoken_for + 1].aggregate(free=Sum(free, default=0))["free"] > spoken_for)


def begin(terms: Terms, enrollment: Enrollment, visit: Visit) -> None:
    state = Visit.State.PRACTICE if terms.practice and not enrollment.practised else Visit.State.WORKING
    now = timezone.now()
    update(visit, state=state, length=terms.visit_length, pay=terms.pay, started=now, active=now)


def end(campaign: Campaign, visit: Visit, state: Visit.State, **fields: Any) -> None:
    update(visit, state=state, ended=timezone.now(), **fields)
    slots.release(
        campaign, Assignment.objects.filter(enrollment=visit.enrollment_id, state=Assignment.State.HELD)
    )


def ending(terms: Terms, enrollment: Enrollment, visit: Visit) -> dict[str, Any]:
    """What the worker is told when their visit is over."""
    if visit.state in Visit.PAYABLE:
        outcome = str(visit.state)
    elif enrollment.stopped == Reason.PRACTICE:
        outcome = "unqualified"
    elif visit.state == Visit.State.UNQUALIFIED and not (visit.submission or hasattr(visit, "link")):
        return {"outcome": "reinstated", "again": True}
    else:
        return {"outcome": "closed"}
    if visit.submission:
        stopped = terms.code_attention if enrollment.stopped == Reason.ATTENTION else terms.code_stopped
        code = {"finished": terms.code_finished, "stopped": stopped, "unqualified": terms.code_practice}[
            outcome
        ]
        return {"outcome": outcome, "code": code, "redirect": prolific.completion_url(code)}
    if outcome == "unqualified":
        return {"outcome": outcome}
    again = not enrollment.stopped and not hasattr(visit, "link") and may_begin(terms, enrollment)
    return {"outcome": outcome, "code": visit.code, "again": again}
