"""Leaving a worker's answers out of the data, and taking that back.

The decision is stored at once, under the campaign's lock. A worker may have given a great many answers, so
all but the first of them follow in `recount`, a short transaction at a time.
"""

import time
from collections.abc import Sequence

from django.db.models import F, QuerySet
from django.utils.translation import gettext_noop

from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Assignment, Campaign, Enrollment, Reason, Task, Visit
from crowd.recruiting import visits
from kataribe.core import audit
from kataribe.core.db.rows import update
from kataribe.core.files.table_writing import batched

SHIFT = Assignment.State.EXCLUDED - Assignment.State.COUNTED  # From an answer's state to its excluded twin.
_ANSWERS_AT_ONCE = 1000
BRIEFLY = 1.0  # The seconds of recounting that a request, or one update of a campaign, does.
EXCLUDED, REINSTATED = gettext_noop("Excluded a worker"), gettext_noop("Reinstated a worker")


def exclude(campaign: Campaign, enrollment: Enrollment, reason: str) -> None:
    """Stop a worker, end their visit and leave their answers out. The caller holds the campaign's lock."""
    if not Enrollment.objects.filter(pk=enrollment.pk, excluded=False).update(excluded=True, stopped=reason):
        return
    enrollment.excluded, enrollment.stopped = True, reason
    _recount_some(campaign, enrollment)
    slots.release(campaign, Assignment.objects.filter(enrollment=enrollment, state=Assignment.State.HELD))
    for visit in enrollment.visits.filter(state__in=Visit.UNDER_WAY):
        visits.end(campaign, visit, Visit.State.ABANDONED if visits.is_left(visit) else Visit.State.STOPPED)
    by = None if reason == Reason.ADMIN else f"rule: {reason}"
    audit.record(EXCLUDED, campaign.name, enrollment.worker.name, by=by)


def reinstate(campaign: Campaign, enrollment: Enrollment) -> None:
    """Count a worker's answers again, even in tasks that have filled since, and let their visit go on."""
    if enrollment.excluded:
        update(enrollment, excluded=False, stopped="", cleared=True, cursor=0)
        _recount_some(campaign, enrollment)
    elif enrollment.stopped == Reason.PRACTICE:  # A new try, under the same rules as anybody.
        update(enrollment, stopped="")
    else:
        return
    audit.record(REINSTATED, campaign.name, enrollment.worker.name)


def set_excluded(enrollment: Enrollment, excluded: bool) -> None:
    """Carry out an admin's decision. The campaign's update finishes a long recount."""
    with slots.locked(enrollment.campaign_id) as campaign:
        enrollment.refresh_from_db()
        if excluded:
            exclude(campaign, enrollment, Reason.ADMIN)
        else:
            reinstate(campaign, enrollment)
    recount(campaign.pk, BRIEFLY)


def recount(campaign_id: int, seconds: float = float("inf")) -> bool:
    """Bring every answer in line with its worker's exclusion. Return False if the time ran out first.

    Each update of a campaign calls this, and so finishes what a rule, an admin or a crashed process began.
    """
    deadline = time.monotonic() + seconds
    while enrollment := Enrollment.objects.filter(campaign=campaign_id, recounting=True).first():
        answer_ids = sorted(_out_of_line(enrollment).values_list("pk", flat=True))
        for batch in batched(answer_ids, _ANSWERS_AT_ONCE):
            with slots.locked(campaign_id, bulk=True) as campaign:
                enrollment.refresh_from_db()
                _shift(campaign, enrollment, batch)
            if time.monotonic() > deadline:
                return False
        with slots.locked(campaign_id) as campaign:
            enrollment.refresh_from_db()
            _recount_some(campaign, enrollment)
    return True


def _states_out_of_line(enrollment: Enrollment) -> list[int]:
    shift = 0 if enrollment.excluded else SHIFT
    return [Assignment.State.COUNTED + shift, Assignment.State.SURPLUS + shift]


def _out_of_line(enrollment: Enrollment) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        enrollment=enrollment, task__isnull=False, state__in=_states_out_of_line(enrollment)
    )


def _recount_some(campaign: Campaign, enrollment: Enrollment) -> None:
    answer_ids = list(_out_of_line(enrollment).values_list("pk", flat=True)[:_ANSWERS_AT_ONCE])
    _shift(campaign, enrollment, answer_ids)
    update(enrollment, recounting=len(answer_ids) == _ANSWERS_AT_ONCE)


def _shift(campaign: Campaign, enrollment: Enrollment, answer_ids: Sequence[int]) -> None:
    """Move answers into or out of the count, passing over those that another process has moved."""
    lifecycle.replan(campaign)
    counting, surplus = _states_out_of_line(enrollment)
    stored = Assignment.objects.filter(pk__in=answer_ids).values_list("pk", "task", "state")
    answers = [(pk, task, state) for pk, task, state in stored if task and state in (counting, surplus)]
    Assignment.objects.filter(pk__in=[pk for pk, _, _ in answers]).update(
        state=F("state") + (SHIFT if enrollment.excluded else -SHIFT)
    )
    counted = [task for _, task, state in answers if state == counting]
    if enrollment.excluded:
        Task.objects.filter(pk__in=counted).update(answered=F("answered") - 1, changed=campaign.changes)
    else:
        slots.count_answers(campaign, dict.fromkeys(counted, 1))
    slots.reopen(campaign, Task.objects.filter(pk__in=[task for _, task, _ in answers]))
