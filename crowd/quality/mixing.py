"""Mixing gold and attention checks into a worker's questions."""

import json
import random

from django.conf import settings

from crowd.leasing.lease_queries import Offer, Pick
from crowd.models import Check, Enrollment, Terms, Visit
from crowd.quality import rules
from kataribe.core.db.sql import fetch

_OPENING_PLACES = 6
_OPENING_GOLD = 2
_SAME_CHOICES = """
    (SELECT choices FROM crowd_question WHERE id = k.question_id)
    = (SELECT choices FROM crowd_question WHERE id = %s) AND
"""


def mix(
    terms: Terms, enrollment: Enrollment, visit: Visit, start: int, room: int, offered: list[Offer]
) -> list[Pick]:
    """The visit's questions from place `start` on. Gold shares the question of the task that follows it."""
    chance = random.Random(f"{settings.SECRET_KEY} {visit.pk}")
    kinds = _plan(terms, visit, chance)
    picks: list[Pick] = []
    if room > 0 and terms.gold_rate and not enrollment.cleared:
        picks += [(None, pk) for pk in _follow_up(enrollment, chance)[:room]]
    waiting = list(reversed(offered))
    last_label = None
    for place in range(start + len(picks), start + room):
        if not waiting:
            break
        _, question, language = waiting[-1]
        kind = kinds.get(place)
        unseen = _unseen(enrollment, kind, question, language) if kind else {}
        if kind == Check.Kind.GOLD and not unseen and not start:  # A lack of gold must not shelter a spammer.
            unseen = _unseen(enrollment, kind, question, language, any_question=True)
        if fresh := [pk for pk in unseen if (None, pk) not in picks]:
            # Gold that follows gold has another answer, so that no one key is right for both.
            others = [pk for pk in fresh if rules.points(last_label, *unseen[pk]) < 0]
            picks.append((None, chosen := chance.choice(others or fresh)))
            if kind == Check.Kind.GOLD:
                last_label, _ = unseen[chosen]
        else:
            picks.append((waiting.pop()[0], None))
    return picks


def _plan(terms: Terms, visit: Visit, chance: random.Random) -> dict[int, Check.Kind]:
    """The places of a visit's checks. Early ones are likelier, so that a guesser is found early."""
    places = sorted(range(visit.length), key=lambda place: chance.expovariate(1) * (place + 3))
    opening = [place for place in places if place < _OPENING_PLACES][:_OPENING_GOLD]
    places = opening + [place for place in places if place not in opening]
    gold = round(visit.length * terms.gold_rate / 100)
    attention = min(terms.attention_checks, visit.length - gold - 1)
    return dict.fromkeys(places[:gold], Check.Kind.GOLD) | dict.fromkeys(
        places[gold : gold + attention], Check.Kind.ATTENTION
    )


def _follow_up(enrollment: Enrollment, chance: random.Random) -> list[int]:
    """Gold for a worker who has only ever given gold one answer, and wrongly: enough to tell if they spam."""
    checks = rules.checks_asked(enrollment)
    gold = rules.answered(checks, Check.Kind.GOLD)
    misses = rules.misses_with_one_key(gold)
    waiting = any(asked.kind == Check.Kind.GOLD and asked.is_held for asked in checks)
    if waiting or not 0 < misses < rules.ONE_KEY_MISSES or len({asked.given for asked in gold}) > 1:
        return []
    last, wanted = gold[-1], rules.ONE_KEY_MISSES - misses
    language = enrollment.language or last.language
    for any_question in (False, True):
        unseen = _unseen(enrollment, Check.Kind.GOLD, last.question, language, any_question)
        others = [pk for pk in unseen if rules.points(last.given, *unseen[pk]) < 0]
        if len(others) >= wanted:
            return chance.sample(others, wanted)
    return []


def _unseen(
    enrollment: Enrollment, kind: str, question: int, language: str, any_question: bool = False
) -> dict[int, tuple[int, list[int]]]:
    """Return the label and the confused choices of each check that the worker has not seen."""
    about = [question] if kind == Check.Kind.GOLD else []
    same = _SAME_CHOICES if any_question else "k.question_id = %s AND"
    # Values and not EXISTS, so that the cost never grows with the worker's answers.
    statement = f"""
        SELECT k.id, k.label, (SELECT confused FROM crowd_question WHERE id = k.question_id)
        FROM crowd_check k
        WHERE {same if about else ""} k.kind = %s AND k.language = %s AND k.active
        AND (SELECT 1 FROM crowd_assignment WHERE enrollment_id IN (%s, %s) AND known_id = k.id AND state <> 1
             ORDER BY enrollment_id, known_id LIMIT 1) IS NULL
        AND (SELECT MAX((SELECT 1 FROM crowd_assignment WHERE task_id = t.id AND enrollment_id = %s))
             FROM crowd_task t WHERE t.item_id = k.item_id AND t.question_id = k.question_id) IS NULL
    """
    rows = fetch(statement, *about, str(kind), language, *[enrollment.pk] * 3)
    return {pk: (label, json.loads(confused)) for pk, label, confused in sorted(rows)}
