"""The statements of a lease. They run for every few answers, so they are plain SQL.

States are written as numbers (0 held, 1 lapsed, 2 counted), since only then do the partial indexes apply.
PostgreSQL's statistics may know of no lease at all, so each statement leaves it one good plan: joins are
LEFT, which fixes their order, and `IN (x, x)` with ORDER BY names an index, where `=` would not.
"""

import json
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby
from typing import Any

from crowd.models import Enrollment
from kataribe.core.db.sql import Statement, execute, execute_together, fetch, marks, stamp

LOOK_AHEAD = 60
_QUOTES = {"ja": "「{}」", "en": "“{}”"}

Offer = tuple[int, int, str]  # A task, its question and its language.
Pick = tuple[int | None, int | None]  # A task or a check.

# As a value and not as EXISTS, which PostgreSQL might answer by reading all of the worker's answers first.
_NEW_TO_WORKER = """
    CASE WHEN %s IN ('', t.language)
         THEN COALESCE((SELECT 1 FROM crowd_assignment
                        WHERE task_id = t.id AND enrollment_id = %s AND state <> 1), 0)
         ELSE 1 END <> 1
"""
_WITHIN_SHARE = """
    AND (SELECT CASE WHEN COUNT(*) = 0 THEN 0 ELSE 100 * (COUNT(*) + 1) END
         FROM crowd_assignment a WHERE a.task_id = t.id AND a.state IN (0, 2)
         AND (SELECT address FROM crowd_enrollment WHERE id = a.enrollment_id) = %s) <= t.quota * %s
"""
_HELD = "WHERE a.enrollment_id IN (%s, %s) AND a.state = 0 ORDER BY a.enrollment_id"
_ADVANCE = 'UPDATE crowd_enrollment SET "cursor" = %s WHERE id = %s'
_parse = lru_cache(maxsize=256)(json.loads)


def renew(enrollment: Enrollment, expires: datetime) -> int:
    """Returns how many leases the worker holds."""
    statement = (
        f"UPDATE crowd_assignment SET expires = %s WHERE id IN (SELECT id FROM crowd_assignment a {_HELD})"
    )
    return execute(statement, stamp(expires), enrollment.pk, enrollment.pk)


def ahead(enrollment: Enrollment, address_share: int) -> list[Offer]:
    """The next tasks with a free slot for this worker."""
    share = [enrollment.address, address_share] if address_share < 100 else []
    campaign = [enrollment.campaign_id] * 2
    statement = f"""
        SELECT t.id, t.question_id, t.language FROM crowd_task t
        WHERE t.campaign_id IN (%s, %s) AND t.quota > (t.answered + t.held) AND t.id > %s AND {_NEW_TO_WORKER}
        {_WITHIN_SHARE if share else ""} ORDER BY t.campaign_id, t.id LIMIT {LOOK_AHEAD}
    """
    offered = fetch(statement, *campaign, enrollment.cursor, enrollment.language, enrollment.pk, *share)
    if not offered:
        last = fetch("SELECT MAX(id) FROM crowd_task")[0][0] or 0
        if last != enrollment.cursor:
            execute(_ADVANCE, last, enrollment.pk)
    return offered


def take(enrollment: Enrollment, picks: list[Pick], expires: datetime) -> int:
    """Lease these, in their order. A lapsed lease of the same worker is taken up again."""
    counts: list[Statement] = []
    if tasks := [task for task, _ in picks if task]:
        counts.append((f"UPDATE crowd_task SET held = held + 1 WHERE id IN ({marks(tasks)})", *tasks))
        counts.append((_ADVANCE, tasks[-1], enrollment.pk))
    shared = (enrollment.campaign_id, enrollment.pk, enrollment.visit_id, stamp(expires))
    for is_task, run in groupby(picks, key=lambda pick: pick[0] is not None):
        rows = [(*pick, *shared) for pick in run]
        known = (
            "(task_id, enrollment_id)" if is_task else "(enrollment_id, known_id) WHERE known_id IS NOT NULL"
        )
        statement = f"""
            INSERT INTO crowd_assignment
                (task_id, known_id, campaign_id, enrollment_id, visit_id, expires, state)
            VALUES {", ".join(["(%s, %s, %s, %s, %s, %s, 0)"] * len(rows))}
            ON CONFLICT {known}
            DO UPDATE SET state = 0, expires = excluded.expires, visit_id = excluded.visit_id
        """
        execute_together([*counts, (statement, *chain.from_iterable(rows))])
        counts = []
    return len(picks)


def others_hold_one(enrollment: Enrollment) -> bool:
    """Whether an abandoned lease could still give this worker a task."""
    statement = f"""
        SELECT 1 FROM crowd_assignment h LEFT JOIN crowd_task t ON t.id = h.task_id
        WHERE h.campaign_id = %s AND h.state = 0 AND h.known_id IS NULL AND {_NEW_TO_WORKER} LIMIT 1
    """
    return bool(fetch(statement, enrollment.campaign_id, enrollment.language, enrollment.pk))


def one_is_unanswered(enrollment: Enrollment) -> bool:
    statement = (
        f"SELECT 1 FROM crowd_task t WHERE t.campaign_id = %s AND t.status = 0 AND {_NEW_TO_WORKER} LIMIT 1"
    )
    return bool(fetch(statement, enrollment.campaign_id, enrollment.language, enrollment.pk))


def held(enrollment: Enrollment) -> list[dict[str, Any]]:
    statement = f"""
        SELECT a.id, q.wording, q.choices, COALESCE(t.language, k.language), i.text, i.start, i."end"
        FROM crowd_assignment a
        LEFT JOIN crowd_task t ON t.id = a.task_id
        LEFT JOIN crowd_check k ON k.id = a.known_id
        LEFT JOIN crowd_question q ON q.id = COALESCE(t.question_id, k.question_id)
        LEFT JOIN crowd_item i ON i.id = COALESCE(t.item_id, k.item_id)
        {_HELD}
    """
    rows = sorted(fetch(statement, enrollment.pk, enrollment.pk))
    return [
        {"id": pk, **worded(_parse(wording), _parse(choices), *shown)}
        for pk, wording, choices, *shown in rows
    ]


def worded(
    wordings: dict[str, Any], values: list[str], language: str, text: str, start: int, end: int
) -> dict[str, Any]:
    wording, word = wordings[language], text[start:end]
    return {
        "language": language,
        # In three pieces, because JavaScript counts offsets differently from Python.
        "before": text[:start],
        "word": word,
        "after": text[end:],
        "question": wording["question"].replace("{word}", _QUOTES[language].format(word)),
        "explanation": wording["explanation"],
        "choices": [
            {"value": value, "label": label} for value, label in zip(values, wording["choices"], strict=True)
        ],
    }
