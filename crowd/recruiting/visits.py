"""The beginning and end of a visit, what it earns, and the budget that limits them.

Earned pay never falls, and nothing but work or an admin's explicit decision makes pay owed.
"""

from datetime import timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Case, Count, F, OuterRef, Q, Subquery, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from crowd.leasing import slots
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Reason, Terms, Visit
from crowd.recruiting import prolific
from kataribe.core.db.rows import update

IDLE = timedelta(hours=1)  # A visit left this long no longer holds a part of the budget.
LONGEST_WAIT = timedelta(seconds=30)  # For work to come.
LONGEST_DELAY = timedelta(minutes=5)  # After that, for an update of the campaign that is late.
_NOTHING, _CENT = Decimal(0), Decimal("0.01")


class Spending(NamedTuple):
    """Both amounts include fees."""

    owed: Decimal
    held: Decimal  # What the visits under way will add.


def with_fee(terms: Terms | Visit, pay: Decimal) -> Decimal:
    return pay * (100 + terms.fee) / 100


def spending(terms: Terms) -> Spending:
    earned = Case(When(Visit.IN_FULL, then="pay"), default=Coalesce("share", _NOTHING))
    under_way = Q(state__in=Visit.UNDER_WAY, active__gt=timezone.now() - IDLE)
    payable = Visit.objects.filter(campaign=terms.pk, refused=False)
    # Nearly all visits are finished, and an index counts those by their price.
    by_price = payable.filter(state=Visit.State.FINISHED).values_list("pay", "fee").annotate(Count("pk"))
    finished = sum(pay * (fee + 100) * count for pay, fee, count in by_price)
    sums = payable.exclude(state=Visit.State.FINISHED).aggregate(
        owed=Sum(earned * (F("fee") + 100), default=0),
        held=Sum((F("pay") - earned) * (F("fee") + 100), filter=under_way, default=0),
    )
    owed, held = round(finished + sums["owed"], 2), round(sums["held"], 2)  # SQLite adds floats.
    return Spending(owed / 100, held / 100)


def affordable(terms: Terms, visit: Visit | None = None) -> bool:
    """Return whether the budget allows a new visit, or the rest of one that holds no part of it."""
    if terms.budget is None:
        return True
    cost = with_fee(visit, visit.pay - visit.owed) if visit and visit.started else with_fee(terms, terms.pay)
    return sum(spending(terms)) + cost <= terms.budget


def may_begin(terms: Terms, enrollment: Enrollment, visit: Visit | None = None) -> bool:
    made = enrollment.visits.filter(state__in=Visit.PAYABLE)
    if visit:
        made = made.exclude(pk=visit.pk)
    return (terms.most_visits is None or made.count() < terms.most_visits) and affordable(terms, visit)


def may_resume(visit: Visit) -> bool:
    """Return whether a visit ended early and its pay is undecided, so that its worker may go on."""
    return bool(visit.started and visit.ended) and not (visit.in_full or visit.refused or visit.bonus_list)


def is_left(visit: Visit) -> bool:
    """Return whether a visit is incomplete and its worker has long been away."""
    return not visit.is_complete and visit.active is not None and visit.active < timezone.now() - IDLE


def enough_work(campaign: Campaign, terms: Terms, enrollment: Enrollment, offered: int) -> bool:
    """Return whether tasks are left beyond those that the workers now in practice will need."""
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
    """Begin a visit, or resume one with the length and pay that it began with."""
    state = Visit.State.PRACTICE if terms.practice and not enrollment.practised else Visit.State.WORKING
    now = timezone.now()
    if not visit.started:
        update(visit, length=terms.visit_length, pay=terms.pay, fee=terms.fee, started=now)
    tries = 0 if visit.state == Visit.State.UNQUALIFIED else visit.tries
    update(visit, state=state, tries=tries, active=now, ended=None)


def end(campaign: Campaign, visit: Visit, state: Visit.State, **fields: Any) -> None:
    """End a visit and free its leases. One that is stopped or cut short earns a share of its pay."""
    if state in (Visit.State.STOPPED, Visit.State.INTERRUPTED) and visit.answered and not visit.is_complete:
        fields["share"] = (visit.pay * visit.worked / visit.worth).quantize(_CENT)
    update(visit, state=state, ended=timezone.now(), **fields)
    slots.release(
        campaign, Assignment.objects.filter(enrollment=visit.enrollment_id, state=Assignment.State.HELD)
    )


def ending(terms: Terms, enrollment: Enrollment, visit: Visit) -> dict[str, Any]:
    """Return what the worker is told when their visit is over."""
    outcome = _outcome(enrollment, visit)
    told: dict[str, Any] = {"outcome": outcome}
    if outcome in ("stopped", "interrupted"):
        earned = "all" if visit.in_full else "nothing" if visit.share is None else "part"
        told["earned"] = "nothing" if visit.refused else earned
    if outcome == "closed":
        return told
    if visit.submission:
        stopped = terms.code_attention if enrollment.stopped == Reason.ATTENTION else terms.code_stopped
        code = {"finished": terms.code_finished, "unqualified": terms.code_practice}.get(outcome, stopped)
        return told | {"code": code, "redirect": prolific.completion_url(code)}
    if not visit.in_full and visit.share is None:
        return told
    again = not enrollment.stopped and not hasattr(visit, "link") and may_begin(terms, enrollment)
    return told | {"code": visit.code, "again": again}


def _outcome(enrollment: Enrollment, visit: Visit) -> str:
    if visit.state == Visit.State.STOPPED and enrollment.stopped:
        return "stopped"
    if visit.in_full:
        return "finished"
    if visit.share is not None:
        return "interrupted"
    failed = enrollment.stopped == Reason.PRACTICE or visit.state == Visit.State.UNQUALIFIED
    return "unqualified" if failed and enrollment.stopped else "closed"
