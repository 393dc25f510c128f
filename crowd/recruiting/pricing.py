"""What an amount of work costs in visits, hours and money under a campaign's terms."""

import math
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, F, Max, Sum
from django.db.models.functions import Coalesce

from crowd.leasing import screens
from crowd.models import QUESTION_WORTH, Assignment, Campaign, Terms, Visit
from crowd.quality import practice
from crowd.recruiting import visits

_RECENT_ANSWERS, _RECENT_VISITS, _VISITS_SEARCHED = 5000, 200, 2000
_FEWEST_TIMED = 20


class Pace(NamedTuple):
    """The seconds that a single question takes, and how many answers they were measured on."""

    seconds: float
    measured_on: int = 0


@dataclass(frozen=True)
class Price:
    """A trusted campaign has no visits. `money` includes the fee, and is unknown until there is pay."""

    answers: int
    visits: int | None
    hours: float
    money: Decimal | None


def pace(lean: bool) -> Pace:
    """Measure people's latest answers of this kind, or else their visits. Without either, assume a pace."""
    last = Assignment.objects.aggregate(last=Max("pk", default=0))["last"]
    timed = Assignment.objects.filter(
        pk__gt=last - _RECENT_ANSWERS,
        milliseconds__isnull=False,
        screen__isnull=not lean,
        enrollment__excluded=False,
        enrollment__worker__simulated=False,
    ).aggregate(count=Count("pk"), time=Sum("milliseconds"), worth=Sum(Coalesce("worth", QUESTION_WORTH)))
    if timed["count"] >= _FEWEST_TIMED and timed["worth"]:
        return Pace(timed["time"] / 1000 * QUESTION_WORTH / timed["worth"], timed["count"])
    of_kind = Visit.objects.filter(campaign__in=Campaign.objects.filter(lean=lean))
    latest = of_kind.aggregate(last=Max("pk", default=0))["last"]
    finished = Visit.objects.filter(
        pk__range=(latest - _VISITS_SEARCHED, latest),
        state=Visit.State.FINISHED,
        worked__gt=0,
        active__range=(F("started") + timedelta(seconds=1), F("started") + visits.IDLE),
        campaign__lean=lean,
        enrollment__excluded=False,
        enrollment__worker__simulated=False,
    )
    recent = list(finished.order_by("-pk")[:_RECENT_VISITS])
    if (count := sum(visit.answered for visit in recent)) >= _FEWEST_TIMED:
        paces = sorted((visit.minutes or 0) * 60 * QUESTION_WORTH / visit.worked for visit in recent)
        return Pace(paces[len(paces) // 2], count)  # The median, since some people take a break.
    return Pace(screens.seconds(1))


def tasks_in_a_visit(terms: Terms) -> float:
    """Return how many of a visit's questions are tasks, and not gold or attention checks."""
    gold = round(terms.visit_length * terms.gold_rate / 100)
    return max(1, terms.visit_length - gold - terms.attention_checks)


def price(terms: Terms | None, answers: float, questions: float, people: int, seconds: float) -> Price:
    """Price work that takes as long as `questions` single questions and needs `people` different workers.

    A trusted campaign has no `terms`.
    """
    if terms is None:
        return Price(round(answers), None, questions * seconds / 3600, None)
    full = questions / tasks_in_a_visit(terms)
    count = max(math.ceil(round(full, 6)), people) if questions else 0
    newcomers = min(count, max(people, math.ceil(count / (terms.most_visits or count or 1))))
    shown = full * terms.visit_length + newcomers * practice.QUESTIONS * terms.practice
    money = round(visits.with_fee(terms, Decimal(terms.pay) * count), 2) if terms.pay else None
    return Price(round(answers), count, shown * seconds / 3600, money)
