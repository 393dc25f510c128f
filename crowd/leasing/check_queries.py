"""The statements about a worker's checks. `lease_queries` says why the SQL has this form."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from crowd.leasing.lease_queries import parse_json
from crowd.models import Assignment, Check, Enrollment, Visit
from kataribe.core.db.sql import fetch, marks

_SAME_CHOICES = """
    (SELECT choices FROM crowd_question WHERE id = k.question_id)
    = (SELECT choices FROM crowd_question WHERE id = %s) AND
"""
# Values and not EXISTS, so that the cost never grows with the worker's answers.
_UNSEEN = """
    AND (SELECT 1 FROM crowd_assignment WHERE enrollment_id IN (%s, %s) AND known_id = k.id AND state <> 1
         ORDER BY enrollment_id, known_id LIMIT 1) IS NULL
    AND (SELECT MAX((SELECT 1 FROM crowd_assignment WHERE task_id = t.id AND enrollment_id = %s))
         FROM crowd_task t WHERE t.item_id = k.item_id AND t.question_id = k.question_id) IS NULL
"""


def points(given: int | None, right: int, confused: Container[int | None]) -> int:
    """Score an answer. A swap between choices that careful people confuse counts neither way."""
    if given == right:
        return 1
    return 0 if given in confused and right in confused else -1


class Asked(NamedTuple):
    """A check that a worker was given, with their answer and the right one."""

    assignment: int
    visit: int | None
    state: int
    given: int | None
    check: int
    question: int
    language: str
    kind: str
    right: int
    active: bool
    confused: str  # The question's, as JSON.
    item: int
    filler: bool
    worth: int | None

    @property
    def usual(self) -> list[int]:
        """Return the choices that say that nothing happened, which are those that careful people confuse."""
        return list(parse_json(self.confused))

    @property
    def points(self) -> int:
        return points(self.given, self.right, parse_json(self.confused))

    @property
    def is_held(self) -> bool:
        return self.state == Assignment.State.HELD


def checks_asked(enrollment: Enrollment) -> list[Asked]:
    """Return the checks that a worker was given, oldest first."""
    statement = """
        SELECT a.id, a.visit_id, a.state, a.label, k.id, k.question_id, k.language, k.kind, k.label, k.active,
            (SELECT confused FROM crowd_question WHERE id = k.question_id), k.item_id, k.filler, a.worth
        FROM crowd_assignment a LEFT JOIN crowd_check k ON k.id = a.known_id
        WHERE a.enrollment_id IN (%s, %s) AND a.known_id IS NOT NULL ORDER BY a.enrollment_id, a.known_id
    """
    return [Asked(*row) for row in sorted(fetch(statement, enrollment.pk, enrollment.pk))]


def unseen_checks(
    enrollment: Enrollment, kind: str, question: int, language: str, any_question: bool = False
) -> dict[int, tuple[int, list[int]]]:
    """Return the label and the confused choices of each check that the worker has not seen."""
    about = [question] if kind == Check.Kind.GOLD else []
    same = _SAME_CHOICES if any_question else "k.question_id = %s AND"
    statement = f"""
        SELECT k.id, k.label, (SELECT confused FROM crowd_question WHERE id = k.question_id)
        FROM crowd_check k
        WHERE {same if about else ""} k.kind = %s AND k.language = %s AND k.active
        {_UNSEEN}
    """
    rows = fetch(statement, *about, str(kind), language, *[enrollment.pk] * 3)
    return {pk: (label, parse_json(confused)) for pk, label, confused in sorted(rows)}


class Change(NamedTuple):
    """A gold question whose answer is not one of the usual ones."""

    check: int
    item: int
    question: int
    origin: str


def unseen_changes(enrollment: Enrollment, questions: Sequence[int], language: str) -> list[Change]:
    statement = f"""
        SELECT k.id, k.item_id, k.question_id, k.origin, k.label,
            (SELECT confused FROM crowd_question WHERE id = k.question_id)
        FROM crowd_check k
        WHERE k.question_id IN ({marks(questions)}) AND k.kind = 'gold' AND k.language = %s AND k.active
        {_UNSEEN}
    """
    rows = sorted(fetch(statement, *questions, language, *[enrollment.pk] * 3))
    return [Change(*known) for *known, label, confused in rows if label not in parse_json(confused)]


def marks_in_visit(visit: Visit) -> bool:
    """Return whether the worker has given any task of this visit an answer other than the usual ones."""
    statement = """
        SELECT a.label, (SELECT confused FROM crowd_question WHERE id = t.question_id)
        FROM crowd_assignment a LEFT JOIN crowd_task t ON t.id = a.task_id
        WHERE a.enrollment_id = %s AND a.visit_id = %s AND a.known_id IS NULL AND a.label IS NOT NULL
    """
    given = {(label, confused) for label, confused in fetch(statement, visit.enrollment_id, visit.pk)}
    return any(parse_json(confused) and label not in parse_json(confused) for label, confused in given)
