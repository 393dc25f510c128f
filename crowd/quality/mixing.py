"""Mixing gold and attention checks into a worker's questions."""

import random

from django.conf import settings

from crowd.models import Check, Enrollment, Terms, Visit
from crowd.offers import Offer, Pick
from kataribe.core.statements import fetch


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
    about = [question] if kind == Check.Kind.GOLD else []
    # Values and not EXISTS, so that the cost never grows with the worker's answers.
    statement = f"""
        SELECT k.id FROM crowd_check k
        WHERE {"k.question_id = %s AND" if about else ""} k.kind = %s AND k.language = %s AND k.active
        AND (SELECT 1 FROM crowd_assignment WHERE enrollment_id IN (%s, %s) AND known_id = k.id AND state <> 1
             ORDER BY enrollment_id, known_id LIMIT 1) IS NULL
        AND (SELECT MAX((SELECT 1 FROM crowd_assignment WHERE task_id = t.id AND enrollment_id = %s))
             FROM crowd_task t WHERE t.item_id = k.item_id AND t.question_id = k.question_id) IS NULL
    """
    return sorted(pk for (pk,) in fetch(statement, *about, str(kind), language, *[enrollment.pk] * 3))
