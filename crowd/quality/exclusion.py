"""Leaving a worker's answers out of the data, and taking that back. Both need the campaign's lock."""

from django.db.models import F
from django.utils.translation import gettext_noop

from crowd import campaigns, slots
from crowd.models import Assignment, Campaign, Enrollment, Reason, Task, Visit
from crowd.recruiting import visits
from kataribe.core import audit
from kataribe.core.database import CHUNK_ROWS
from kataribe.core.exports import batched

SHIFT = Assignment.State.EXCLUDED - Assignment.State.COUNTED  # From an answer's state to its excluded twin.


def exclude(campaign: Campaign, enrollment: Enrollment, reason: str) -> None:
    if not Enrollment.objects.filter(pk=enrollment.pk, excluded=False).update(excluded=True, stopped=reason):
        return
    enrollment.excluded, enrollment.stopped = True, reason
    campaigns.replan(campaign)
    theirs = Assignment.objects.filter(enrollment=enrollment, task__isnull=False)
    counted = list(theirs.filter(state=Assignment.State.COUNTED).values_list("task", flat=True))
    theirs.filter(state__in=[Assignment.State.COUNTED, Assignment.State.SURPLUS]).update(
        state=F("state") + SHIFT
    )
    for batch in batched(counted, CHUNK_ROWS):
        tasks = Task.objects.filter(pk__in=batch)
        tasks.update(answered=F("answered") - 1, changed=campaign.changes)
        slots.reopen(campaign, tasks)
    slots.release(campaign, Assignment.objects.filter(enrollment=enrollment, state=Assignment.State.HELD))
    for visit in enrollment.visits.filter(state__in=Visit.UNDER_WAY):
        visits.end(campaign, visit, Visit.State.ABANDONED if visits.is_left(visit) else Visit.State.STOPPED)
    by = None if reason == Reason.ADMIN else f"rule: {reason}"
    audit.record(gettext_noop("Excluded a worker"), campaign.name, enrollment.worker.name, by=by)


def reinstate(campaign: Campaign, enrollment: Enrollment) -> None:
    """Their answers count again, even where others have filled the slots since."""
    Enrollment.objects.filter(pk=enrollment.pk).update(excluded=False, stopped="", cleared=True, cursor=0)
    campaigns.replan(campaign)
    theirs = Assignment.objects.filter(enrollment=enrollment, state__gte=Assignment.State.EXCLUDED)
    answers = list(theirs.values_list("task", "state"))
    theirs.update(state=F("state") - SHIFT)
    for batch in batched(answers, CHUNK_ROWS):
        slots.count_answers(
            campaign, {task: 1 for task, state in batch if task and state == Assignment.State.EXCLUDED}
        )
        slots.reopen(campaign, Task.objects.filter(pk__in=[task for task, _ in batch]))
    audit.record(gettext_noop("Reinstated a worker"), campaign.name, enrollment.worker.name)


def set_excluded(enrollment: Enrollment, excluded: bool) -> None:
    """An admin's decision."""
    with slots.locked(enrollment.campaign_id) as campaign:
        if excluded:
            exclude(campaign, enrollment, Reason.ADMIN)
        else:
            reinstate(campaign, enrollment)
