"""The practice round that opens a first visit. It is also the comprehension check, with two tries."""

import random
from collections import Counter
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef

from crowd.models import Assignment, Campaign, Check, Enrollment, Reason, Task, Visit
from crowd.quality import rules
from crowd.recruiting import visits

QUESTIONS = 5
TRIES = 2


def step(campaign: Campaign, enrollment: Enrollment, visit: Visit, language: str, expires: datetime) -> None:
    """Leave the worker holding what is left of the round, or take the visit out of practice."""
    rounds = Assignment.objects.filter(
        enrollment=enrollment, known__isnull=False, known__kind=Check.Kind.PRACTICE
    )
    if rounds.filter(label=None).update(state=Assignment.State.HELD, expires=expires, visit=visit):
        return
    answers = list(rounds.values_list("known", "label", "known__label"))
    failed = answers and sum(rules.points(given, right) for _, given, right in answers) <= 0
    if failed:
        rounds.delete()
        visits.change(visit, tries=visit.tries + 1)
    if visit.tries >= TRIES:
        enrollment.stopped = Reason.PRACTICE
        enrollment.save(update_fields=["stopped"])
        visits.end(campaign, visit, Visit.State.UNQUALIFIED)
        return
    # The second try has new questions: the first try's feedback gave its answers away.
    checks = (
        _choose(campaign, enrollment, language, [row[0] for row in answers]) if failed or not answers else []
    )
    if not checks:
        Enrollment.objects.filter(pk=enrollment.pk).update(practised=True)
        visits.change(visit, state=Visit.State.WORKING)
        return
    held = {"campaign": campaign, "enrollment": enrollment, "visit": visit, "expires": expires}
    Assignment.objects.bulk_create(
        [Assignment(known_id=pk, state=Assignment.State.HELD, **held) for pk in checks]
    )


def _choose(campaign: Campaign, enrollment: Enrollment, language: str, seen: list[Any]) -> list[int]:
    """About the campaign's own questions first, and varied enough that one answer for all cannot pass."""
    asked = Exists(Task.objects.filter(campaign=campaign, question=OuterRef("question")))
    found = Check.objects.filter(kind=Check.Kind.PRACTICE, active=True, language=language).annotate(
        asked=asked
    )
    candidates = list(
        found.exclude(pk__in=seen).order_by("pk").values_list("pk", "label", "asked", "question__choices")
    )
    chance = random.Random(enrollment.pk)
    chance.shuffle(candidates)
    chosen: list[int] = []
    labels = Counter[int]()  # “No change” and “not applicable” count as one.
    for pk, label, _, choices in sorted(candidates, key=lambda candidate: not candidate[2]):
        # Always pressing a late button answers a yes-or-no question too. A round has room for one of those.
        places = Counter({label: 1, 2: 1, -1: 2} if len(choices) == 2 else {min(label, 2): 1})
        if max((labels + places).values()) <= QUESTIONS // 2 and len(chosen) < QUESTIONS:
            labels += places
            chosen.append(pk)
    return chosen
