"""The lists for Prolific's bulk tools. A share is paid as a bonus on a returned study.

Prolific pays a bonus as often as it is pasted, so each share goes into one numbered list and no other.
"""

from collections.abc import Iterator

from django.db.models import Count, F, Max, QuerySet, Sum

from crowd.leasing import slots
from crowd.models import Campaign, Visit
from crowd.recruiting import prolific, visits
from crowd.recruiting.payment_list import Ledger

NAMES = "approve|return|bonus-[0-9]{1,6}"


def lines(campaign: Campaign, name: str) -> Iterator[str]:
    ledger, (tool, _, number) = Ledger(campaign), name.partition("-")
    wanted = {"approve": ["approve"], "return": ["return", "partial"], "bonus": ["partial"]}[tool]
    chosen = [line for line in ledger.lines if line.decision in wanted and line.submission]
    if tool != "bonus":
        yield from (line.submission for line in chosen)
        return
    listed = set(campaign.visits.filter(bonus_list=int(number)).values_list("code", flat=True))
    for payment in ledger.payments(chosen):
        if payment.code in listed and prolific.is_id(payment.person):
            yield f"{payment.person},{payment.amount}"


def _shares(campaign: Campaign) -> QuerySet[Visit]:
    return campaign.visits.filter(~Visit.IN_FULL, submission__gt="", share__gt=0, refused=False)


def bonus_lists(campaign: Campaign) -> list[dict[str, object]]:
    """Return each list's `bonus_list`, `count` and `total`. The shares that are in none have no number."""
    groups = _shares(campaign).values("bonus_list").annotate(count=Count("pk"), total=Sum("share"))
    return list(map(dict, groups.order_by(F("bonus_list").desc(nulls_first=True))))


def list_new_bonuses(campaign: Campaign) -> str:
    """Put the shares that are in no list into a new one. Return its name, or nothing if there are none.

    A listed visit is never resumed, so one whose worker is at work again waits for a later list.
    """
    unlisted = _shares(campaign).filter(bonus_list=None)
    with slots.locked(campaign.pk):
        for visit in filter(visits.is_left, unlisted.filter(ended=None)):
            visits.end(campaign, visit, Visit.State.INTERRUPTED)
        number = campaign.visits.aggregate(last=Max("bonus_list", default=0))["last"] + 1
        listed = unlisted.exclude(ended=None).update(bonus_list=number)
    return f"bonus-{number}" if listed else ""
