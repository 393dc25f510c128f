"""The practice round that opens a first visit. It is also the comprehension check, with two tries."""

import random
from collections import Counter
from datetime import datetime

from django.db.models import QuerySet

from crowd.campaigns import lifecycle
from crowd.leasing.check_queries import Asked, checks_asked
from crowd.models import Assignment, Campaign, Check, Enrollment, Question, Reason, Visit
from crowd.quality import rules
from crowd.recruiting import visits
from kataribe.core.db.rows import update

QUESTIONS = 5
TRIES = 2
# A failed round no longer counts for the worker, but stays stored: it is how a broken question shows.
_FAILED = Assignment.State.EXCLUDED


def step(campaign: Campaign, enrollment: Enrollment, visit: Visit, language: str, expires: datetime) -> None:
    """Leave the worker holding what is left of the round, or take the visit out of practice."""
    seen = [asked for asked in checks_asked(enrollment) if asked.kind == Check.Kind.PRACTICE]
    # A round is in one language, so a worker who changes theirs lets go of the other's questions.
    _rows([asked for asked in seen if asked.is_held]).update(state=Assignment.State.LAPSED)
    current = [asked for asked in seen if asked.language == language and asked.state != _FAILED]
    if left := [asked for asked in current if asked.given is None and asked.active]:
        _rows(left).update(state=Assignment.State.HELD, expires=expires, visit=visit)
        return
    answers = rules.answered(current, Check.Kind.PRACTICE)
    failed = answers and sum(asked.points for asked in answers) <= 0
    if failed:
        _rows(answers).update(state=_FAILED)
        update(visit, tries=visit.tries + 1)
    if visit.tries >= TRIES:
        update(enrollment, stopped=Reason.PRACTICE)
        visits.end(campaign, visit, Visit.State.UNQUALIFIED)
        return
    # The second try has new questions: the first try's feedback gave its answers away.
    known = [asked.check for asked in seen]
    checks = _choose(campaign, enrollment, language, known) if failed or not answers else []
    if not checks:
        update(enrollment, practised=True)
        update(visit, state=Visit.State.WORKING)
        return
    held = {"campaign": campaign, "enrollment": enrollment, "visit": visit, "expires": expires}
    Assignment.objects.bulk_create(
        [Assignment(known_id=pk, state=Assignment.State.HELD, **held) for pk in checks]
    )


def _rows(checks: list[Asked]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk__in=[asked.assignment for asked in checks])


def _choose(campaign: Campaign, enrollment: Enrollment, language: str, seen: list[int]) -> list[int]:
    """Choose a round, from the campaign's own questions first, that one answer for all cannot pass."""
    asked = set(lifecycle.questions(campaign).values_list("pk", flat=True))
    questions = Question.objects.only("choices", "confused").in_bulk()
    found = Check.objects.filter(kind=Check.Kind.PRACTICE, active=True, language=language)
    candidates = list(found.exclude(pk__in=seen).order_by("pk").values_list("pk", "label", "question"))
    chance = random.Random(enrollment.pk)
    chance.shuffle(candidates)
    chosen: list[int] = []
    labels = Counter[int]()
    for pk, label, question in sorted(candidates, key=lambda candidate: candidate[2] not in asked):
        confused = questions[question].confused
        places = Counter([min(confused) if label in confused else label])  # Those count as one answer.
        if len(questions[question].choices) == 2:
            # Always pressing a late button answers a yes-or-no question too. A round has room for one.
            places.update({2: 1, -1: 2})
        if max((labels + places).values()) <= QUESTIONS // 2 and len(chosen) < QUESTIONS:
            labels += places
            chosen.append(pk)
    return chosen
