"""The practice round that opens a first visit. It is also the comprehension check, with two tries."""

import random
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from crowd.campaigns import lifecycle
from crowd.leasing import lease_queries
from crowd.leasing.check_queries import Asked, checks_asked
from crowd.leasing.screens import Screen
from crowd.models import Assignment, Campaign, Check, Enrollment, Question, Reason, Visit
from crowd.quality import gold_stock, rules, screen_rules
from crowd.recruiting import visits
from kataribe.core.db.rows import update

QUESTIONS = 5
TRIES = 2
_ROWS = 5  # Of a practice screen.
# A failed round no longer counts for the worker, but stays stored: it is how a broken question shows.
_FAILED = Assignment.State.EXCLUDED


class _Candidate(NamedTuple):
    pk: int
    label: int
    question: int
    item: int


def step(campaign: Campaign, enrollment: Enrollment, visit: Visit, language: str, expires: datetime) -> None:
    """Leave the worker holding what is left of the round, or take the visit out of practice."""
    seen = [asked for asked in checks_asked(enrollment) if asked.kind == Check.Kind.PRACTICE]
    # A round is in one language, so a worker who changes theirs lets go of the other's questions.
    _rows([asked for asked in seen if asked.is_held]).update(state=Assignment.State.LAPSED)
    current = [asked for asked in seen if asked.language == language and asked.state != _FAILED]
    unanswered = [asked for asked in current if asked.given is None]
    items = {asked.item for asked in unanswered if asked.active}
    if left := [asked for asked in unanswered if asked.active or (asked.filler and asked.item in items)]:
        _rows(left).update(state=Assignment.State.HELD, expires=expires, visit=visit)
        return
    answers = rules.answered(current, Check.Kind.PRACTICE)
    if campaign.lean:
        failed = screen_rules.record(current, Check.Kind.PRACTICE).score < screen_rules.LEAST_FOR_PRACTICE
    else:
        failed = bool(answers) and sum(asked.points for asked in answers) <= 0
    if failed:
        _rows(answers).update(state=_FAILED)
        update(visit, tries=visit.tries + 1)
    if visit.tries >= TRIES:
        update(enrollment, stopped=Reason.PRACTICE)
        visits.end(campaign, visit, Visit.State.UNQUALIFIED)
        return
    # The second try has new questions: the first try's feedback gave its answers away.
    known = [asked.check for asked in seen]
    candidates = _candidates(campaign, enrollment, language, known) if failed or not answers else []
    questions = Question.objects.only("choices", "confused").in_bulk() if candidates else {}
    checks = (_choose_for_screens if campaign.lean else _choose)(candidates, questions)
    if not checks:
        update(enrollment, practised=True)
        update(visit, state=Visit.State.WORKING)
    elif campaign.lean:
        lease_queries.take_screens(enrollment, [_screen(check, questions) for check in checks], expires)
    else:
        lease_queries.take(enrollment, [lease_queries.Pick(check=check.pk) for check in checks], expires)


def _rows(checks: list[Asked]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk__in=[asked.assignment for asked in checks])


def _candidates(
    campaign: Campaign, enrollment: Enrollment, language: str, seen: list[int]
) -> list[_Candidate]:
    """Return the practice questions that are new to the worker, with the campaign's own first."""
    asked = set(lifecycle.questions(campaign).values_list("pk", flat=True))
    found = Check.objects.filter(kind=Check.Kind.PRACTICE, active=True, language=language).exclude(
        pk__in=seen
    )
    candidates = list(map(_Candidate._make, found.order_by("pk").values_list(*_Candidate._fields)))
    random.Random(enrollment.pk).shuffle(candidates)
    return sorted(candidates, key=lambda candidate: candidate.question not in asked)


def _choose(candidates: list[_Candidate], questions: dict[int, Question]) -> list[_Candidate]:
    """Choose a round that one answer for all cannot pass."""
    chosen: list[_Candidate] = []
    labels = Counter[int]()
    for candidate in candidates:
        label, question = candidate.label, questions[candidate.question]
        places = Counter([min(question.confused) if label in question.confused else label])  # As one answer.
        if len(question.choices) == 2:
            # Always pressing a late button answers a yes-or-no question too. A round has room for one.
            places.update({2: 1, -1: 2})
        if max((labels + places).values()) <= QUESTIONS // 2 and len(chosen) < QUESTIONS:
            labels += places
            chosen.append(candidate)
    return chosen


def _choose_for_screens(candidates: list[_Candidate], questions: dict[int, Question]) -> list[_Candidate]:
    """Choose changes in both directions and, for the middle, one that teaches the other way to finish."""
    changes: list[_Candidate] = []
    other_finish = []
    for candidate in candidates:
        usual = questions[candidate.question].confused
        alike = sum(each.label == candidate.label for each in changes)
        if candidate.label in usual[1:]:
            other_finish.append(candidate)
        elif usual and candidate.label not in usual and alike < QUESTIONS // 2:
            changes.append(candidate)
    return [*changes[:2], *other_finish[:1], *changes[2:]][:QUESTIONS]


def _screen(check: _Candidate, questions: dict[int, Question]) -> Screen:
    """Put a practice question among its neighbours. They are dealt in runs, so its place varies."""
    alike = sorted(
        pk for pk, question in questions.items() if question.choices == questions[check.question].choices
    )
    start = max(0, min(alike.index(check.question) // _ROWS * _ROWS, len(alike) - _ROWS))
    return Screen(0, checks=gold_stock.screen_around(check.pk, check.item, alike[start : start + _ROWS]))
