"""Mixing gold and attention checks into a worker's questions."""

import random
from collections.abc import Sequence

from django.conf import settings

from crowd.leasing.check_queries import checks_asked, points, unseen_checks
from crowd.leasing.lease_queries import Offer, Pick
from crowd.leasing.screens import Row
from crowd.models import Check, Enrollment, Terms, Visit
from crowd.quality import rules

_OPENING_PLACES = 6
_OPENING_GOLD = 2


def mix(
    terms: Terms, enrollment: Enrollment, visit: Visit, start: int, room: int, offered: Sequence[Offer | Row]
) -> list[Pick]:
    """Pick the visit's questions from place `start` on. Gold shares the question of the task after it."""
    chance = random.Random(f"{settings.SECRET_KEY} {visit.pk}")
    kinds = _plan(terms, visit, chance)
    picks: list[Pick] = []
    if room > 0 and terms.gold_rate and not enrollment.cleared:
        picks += [Pick(check=pk) for pk in _follow_up(enrollment, chance)[:room]]
    waiting = list(reversed(offered))
    last_label = None
    for place in range(start + len(picks), start + room):
        if not waiting:
            break
        question, language = waiting[-1].question, waiting[-1].language
        kind = kinds.get(place)
        unseen = unseen_checks(enrollment, kind, question, language) if kind else {}
        if kind == Check.Kind.GOLD and not unseen and not start:  # A lack of gold must not shelter a spammer.
            unseen = unseen_checks(enrollment, kind, question, language, any_question=True)
        if fresh := [pk for pk in unseen if Pick(check=pk) not in picks]:
            # Gold that follows gold has another answer, so that no one key is right for both.
            others = [pk for pk in fresh if points(last_label, *unseen[pk]) < 0]
            chosen = chance.choice(others or fresh)
            picks.append(Pick(check=chosen))
            if kind == Check.Kind.GOLD:
                last_label, _ = unseen[chosen]
        else:
            picks.append(Pick(waiting.pop().task))
    return picks


def _plan(terms: Terms, visit: Visit, chance: random.Random) -> dict[int, Check.Kind]:
    """Choose the places of a visit's checks. Early ones are likelier, so that a guesser is found early."""
    places = sorted(range(visit.length), key=lambda place: chance.expovariate(1) * (place + 3))
    opening = [place for place in places if place < _OPENING_PLACES][:_OPENING_GOLD]
    places = opening + [place for place in places if place not in opening]
    gold = round(visit.length * terms.gold_rate / 100)
    attention = min(terms.attention_checks, visit.length - gold - 1)
    return dict.fromkeys(places[:gold], Check.Kind.GOLD) | dict.fromkeys(
        places[gold : gold + attention], Check.Kind.ATTENTION
    )


def _follow_up(enrollment: Enrollment, chance: random.Random) -> list[int]:
    """Pick enough gold to tell whether a worker spams, if they have always given gold one wrong answer."""
    checks = checks_asked(enrollment)
    gold = rules.answered(checks, Check.Kind.GOLD)
    misses = rules.misses_with_one_key(gold)
    waiting = any(asked.kind == Check.Kind.GOLD and asked.is_held for asked in checks)
    if waiting or not 0 < misses < rules.ONE_KEY_MISSES or len({asked.given for asked in gold}) > 1:
        return []
    last, wanted = gold[-1], rules.ONE_KEY_MISSES - misses
    language = enrollment.language or last.language
    for any_question in (False, True):
        unseen = unseen_checks(enrollment, Check.Kind.GOLD, last.question, language, any_question)
        others = [pk for pk in unseen if points(last.given, *unseen[pk]) < 0]
        if len(others) >= wanted:
            return chance.sample(others, wanted)
    return []
