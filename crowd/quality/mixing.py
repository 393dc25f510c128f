"""Mixing gold and attention checks into a worker's questions."""

import random

from django.conf import settings
from django.db.models import Exists, OuterRef

from crowd.models import Assignment, Check, Enrollment, Terms, Visit

Offer = tuple[int, int, str]  # A task, its question and its language.
Pick = tuple[int | None, int | None]  # A task or a check.


def mix(
    terms: Terms, enrollment: Enrollment, visit: Visit, start: int, room: int, offered: list[Offer]
) -> list[Pick]:
    """The visit's questions from place `start` on. Gold shares the feature of the task that follows it."""
    chance = random.Random(f"{settings.SECRET_KEY} {visit.pk}")
    # Early places are likelier, so that a guesser is found before much of their work is paid for.
    places = sorted(range(visit.length), key=lambda place: chance.expovariate(1) * (place + 3))
    gold = round(visit.length * terms.gold_rate / 100)
    attention = min(terms.attention_checks, visit.length - gold - 1)
    kinds = dict.fromkeys(places[:gold], Check.Kind.GOLD) | dict.fromkeys(
        places[gold : gold + attention], Check.Kind.ATTENTION
    )

    picks: list[Pick] = []
    waiting = list(reversed(offered))
    for place in range(start, start + room):
        if not waiting:
            break
        _, question, language = waiting[-1]
        unseen = _unseen(enrollment, kinds[place], question, language) if place in kinds else []
        if unseen := [pk for pk in unseen if (None, pk) not in picks]:
            picks.append((None, chance.choice(unseen)))
        else:
            picks.append((waiting.pop()[0], None))
    return picks


def _unseen(enrollment: Enrollment, kind: str, question: int, language: str) -> list[int]:
    """A question that came twice would give itself away."""
    theirs = Assignment.objects.filter(enrollment=enrollment).exclude(state=Assignment.State.LAPSED)
    checks = Check.objects.filter(
        ~Exists(theirs.filter(known=OuterRef("pk"))), kind=kind, language=language, active=True
    )
    if kind == Check.Kind.GOLD:
        as_task = theirs.filter(
            task__campaign=enrollment.campaign_id, task__question=question, task__item=OuterRef("item")
        )
        checks = checks.filter(~Exists(as_task), question=question)
    return list(checks.order_by("pk").values_list("pk", flat=True))
