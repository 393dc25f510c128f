"""The statements that hand out tasks. They run for every few answers, so they are hand-written SQL.

States are written as numbers (0 held, 1 lapsed, 2 counted), since only then do the partial indexes apply.
PostgreSQL's statistics may know of no lease at all, so each statement leaves it one good plan: joins are
LEFT, which fixes their order, and `IN (x, x)` with ORDER BY names an index, where `=` would not.
"""

import json
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model
from django.utils import timezone

from crowd.leasing.screens import Row, Screen
from crowd.models import QUESTION_WORTH, Enrollment, Visit
from kataribe.core.db.sql import (
    Statement,
    execute,
    execute_together,
    fetch,
    fetch_first_in_request,
    marks,
    stamp,
)

Loaded = TypeVar("Loaded", bound=Model)

LOOK_AHEAD = 60
ROWS_AHEAD = 160  # In a lean campaign, where one text can have as many open tasks.
_EXPIRY_BATCH = 500
_QUOTES = {"ja": "「{}」", "en": "“{}”"}

# PostgreSQL plans by statistics that know nothing of a campaign published a moment ago, and would then read
# a million tasks for each lease. JIT is off because a forbidden step that cannot be avoided looks costly.
FOLLOW_INDEXES = {
    "plan_cache_mode": "force_generic_plan",
    "jit": "off",
    **{f"enable_{step}": "off" for step in ("seqscan", "bitmapscan", "sort", "hashjoin", "mergejoin")},
}
# Whoever runs this raises the campaign's `changes` afterwards.
TOUCH_TASK = "UPDATE crowd_task SET changed = (SELECT changes + 1 FROM crowd_campaign WHERE id = campaign_id)"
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
_OFFER = "t.id, t.question_id, t.language"
_ROW = f"""
    {_OFFER}, t.item_id, (SELECT text FROM crowd_item WHERE id = t.item_id),
    (SELECT "group" FROM crowd_question WHERE id = t.question_id), t.audit OR NOT t.adaptive
"""
parse_json = lru_cache(maxsize=256)(json.loads)


class Offer(NamedTuple):
    """A task that has a free slot for the worker."""

    task: int
    question: int
    language: str


class Pick(NamedTuple):
    """The task or the check that is to be leased."""

    task: int | None = None
    check: int | None = None
    screen: int | None = None
    worth: int | None = None


def token_holder(enrollment_id: int) -> tuple[str, int, int] | None:
    """Return an enrolment's digest, campaign and worker, unless the worker's account is disabled."""
    statement = """
        SELECT w.digest, e.campaign_id, w.id
        FROM crowd_enrollment e LEFT JOIN crowd_worker w ON w.id = e.worker_id WHERE e.id = %s
        AND (w.user_id IS NULL OR (SELECT is_active FROM core_user WHERE id = w.user_id))
    """
    return next(iter(fetch_first_in_request(statement, enrollment_id)), None)


def load(model: type[Loaded], pk: int) -> Loaded:
    """Return the row that `get(pk=pk)` would, from a query that Django compiles only once."""
    statement, compiler, converters = _compiled(model)
    for values in compiler.apply_converters(fetch(statement, pk), converters):
        return model.from_db(DEFAULT_DB_ALIAS, [], values)
    raise ObjectDoesNotExist


@cache
def _compiled(model: type[Model]) -> tuple[str, Any, Any]:
    compiler: Any = model._default_manager.filter(pk=1).order_by().query.get_compiler(DEFAULT_DB_ALIAS)
    statement, _ = compiler.as_sql()
    return statement, compiler, compiler.get_converters([column for column, _, _ in compiler.select])


def mark_active(visit: Visit, now: datetime) -> None:
    execute("UPDATE crowd_visit SET active = %s WHERE id = %s", stamp(now), visit.pk)
    visit.active = now


def renew(enrollment: Enrollment, expires: datetime) -> int:
    """Extend the worker's leases, and return how many they hold."""
    statement = (
        f"UPDATE crowd_assignment SET expires = %s WHERE id IN (SELECT id FROM crowd_assignment a {_HELD})"
    )
    return execute(statement, stamp(expires), enrollment.pk, enrollment.pk)


def ahead(enrollment: Enrollment, address_share: int) -> list[Offer]:
    """Return the next tasks with a free slot for this worker."""
    return list(map(Offer._make, _ahead(enrollment, address_share, _OFFER, LOOK_AHEAD)))


def rows_ahead(enrollment: Enrollment, address_share: int) -> list[Row]:
    """Return the next tasks with a free slot for this worker, to be cut into screens."""
    return list(map(Row._make, _ahead(enrollment, address_share, _ROW, ROWS_AHEAD)))


def _ahead(enrollment: Enrollment, address_share: int, columns: str, most: int) -> list[tuple[Any, ...]]:
    share = [enrollment.address, address_share] if address_share < 100 else []
    campaign = [enrollment.campaign_id] * 2
    statement = f"""
        SELECT {columns} FROM crowd_task t
        WHERE t.campaign_id IN (%s, %s) AND t.quota > (t.answered + t.held) AND t.id > %s AND {_NEW_TO_WORKER}
        {_WITHIN_SHARE if share else ""} ORDER BY t.campaign_id, t.id LIMIT {most}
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
    if tasks := [pick.task for pick in picks if pick.task]:
        counts.append((f"UPDATE crowd_task SET held = held + 1 WHERE id IN ({marks(tasks)})", *tasks))
        counts.append((_ADVANCE, tasks[-1], enrollment.pk))
    shared = (enrollment.campaign_id, enrollment.pk, enrollment.visit_id, stamp(expires))
    for is_task, run in groupby(picks, key=lambda pick: pick.task is not None):
        rows = [(*pick, *shared) for pick in run]
        known = (
            "(task_id, enrollment_id)" if is_task else "(enrollment_id, known_id) WHERE known_id IS NOT NULL"
        )
        statement = f"""
            INSERT INTO crowd_assignment
                (task_id, known_id, screen, worth, campaign_id, enrollment_id, visit_id, expires, state)
            VALUES {", ".join(["(%s, %s, %s, %s, %s, %s, %s, %s, 0)"] * len(rows))}
            ON CONFLICT {known}
            DO UPDATE SET state = 0, expires = excluded.expires, visit_id = excluded.visit_id,
                screen = excluded.screen, worth = excluded.worth
        """
        execute_together([*counts, (statement, *chain.from_iterable(rows))])
        counts = []
    return len(picks)


def take_screens(enrollment: Enrollment, screens: list[Screen], expires: datetime) -> None:
    """Lease these screens, in their order. A screen's worth is shared out among its rows."""
    picks = []
    for number, screen in enumerate(screens, enrollment.screens + 1):
        rows = [Pick(task=pk) for pk in screen.tasks] + [Pick(check=pk) for pk in screen.checks]
        each, rest = divmod(screen.worth, len(rows))
        picks += [Pick(row.task, row.check, number, each + (at < rest)) for at, row in enumerate(rows)]
    if picks:
        take(enrollment, picks, expires)
        enrollment.screens += len(screens)
        execute("UPDATE crowd_enrollment SET screens = %s WHERE id = %s", enrollment.screens, enrollment.pk)


def worth_held(enrollment: Enrollment) -> int:
    rows = fetch(f"SELECT a.worth FROM crowd_assignment a {_HELD}", enrollment.pk, enrollment.pk)
    return sum(worth or QUESTION_WORTH for (worth,) in rows)


def others_hold_one(enrollment: Enrollment) -> bool:
    """Return whether an abandoned lease could still give this worker a task."""
    statement = f"""
        SELECT 1 FROM crowd_assignment h LEFT JOIN crowd_task t ON t.id = h.task_id
        WHERE h.campaign_id = %s AND h.state = 0 AND h.known_id IS NULL AND {_NEW_TO_WORKER} LIMIT 1
    """
    return bool(fetch(statement, enrollment.campaign_id, enrollment.language, enrollment.pk))


def one_is_unanswered(enrollment: Enrollment) -> bool:
    """Return whether an open task, full or not, is new to this worker."""
    statement = (
        f"SELECT 1 FROM crowd_task t WHERE t.campaign_id = %s AND t.status = 0 AND {_NEW_TO_WORKER} LIMIT 1"
    )
    return bool(fetch(statement, enrollment.campaign_id, enrollment.language, enrollment.pk))


def overdue(campaign_id: int) -> list[int]:
    """Return a batch of the leases whose time has run out."""
    statement = f"""
        SELECT id FROM crowd_assignment WHERE campaign_id = %s AND state = 0 AND expires <= %s
        ORDER BY expires LIMIT {_EXPIRY_BATCH}
    """
    return [pk for (pk,) in fetch(statement, campaign_id, stamp(timezone.now()))]


def take_free_slot(task_id: int) -> bool:
    """Count an answer whose lease has lapsed, if its task still has room."""
    statement = f"{TOUCH_TASK}, answered = answered + 1 WHERE id = %s AND quota > answered + held"
    return bool(execute(statement, task_id))


def held(enrollment: Enrollment) -> list[dict[str, Any]]:
    """Return the questions that the worker holds, as the worker page shows them."""
    statement = f"""
        SELECT COALESCE(a.screen, 0), a.id, a.worth, q.key, q."group", q.confused, q.wording, q.choices,
            COALESCE(t.language, k.language), i.text, i.start, i."end"
        FROM crowd_assignment a
        LEFT JOIN crowd_task t ON t.id = a.task_id
        LEFT JOIN crowd_check k ON k.id = a.known_id
        LEFT JOIN crowd_question q ON q.id = COALESCE(t.question_id, k.question_id)
        LEFT JOIN crowd_item i ON i.id = COALESCE(t.item_id, k.item_id)
        {_HELD}
    """
    questions, key_field = [], settings.QUESTION_KEY_FIELD
    for screen, pk, worth, key, group, confused, wording, choices, language, *item in sorted(
        fetch(statement, enrollment.pk, enrollment.pk)
    ):
        wordings = parse_json(wording)
        question = {"id": pk, "screen": screen or pk, key_field: key}
        question |= worded(wordings, parse_json(choices), language, *item)
        if screen:
            name = wordings[language]["name"]
            question |= {"name": name, "group": group, "usual": parse_json(confused), "worth": worth}
        questions.append(question)
    return questions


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
