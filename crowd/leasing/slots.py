"""The accounting of a task's slots. All of it happens under the campaign's lock.

A transaction locks a campaign before any row that belongs to it, and several only by `locked_together`.

A worker's cursor promises that no earlier task is on offer to them, so freeing a slot ends in `reopen`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Expression, F, QuerySet, Value
from django.utils import timezone

from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Task
from kataribe.core.db.bulk import by_amount, writing, writing_briefly
from kataribe.core.db.sql import by_id, execute, fetch, stamp, update

_EXPIRY_BATCH = 500
_CLOCKS_DIFFER = timedelta(seconds=30)
TOUCH_TASK = "UPDATE crowd_task SET changed = (SELECT changes FROM crowd_campaign WHERE id = campaign_id)"


@contextmanager
def locked(campaign_id: int, bulk: bool = False) -> Iterator[Campaign]:
    with writing(bulk):
        yield by_id(Campaign, campaign_id, lock=True)


@contextmanager
def locked_together(campaign_ids: Iterable[int]) -> Iterator[dict[int, Campaign]]:
    """Lock campaigns in the order of their ids, so that no two transactions wait for each other."""
    with writing():
        campaigns = Campaign.objects.filter(pk__in=list(campaign_ids)).order_by("pk")
        yield {campaign.pk: campaign for campaign in campaigns.select_for_update(no_key=True)}


@contextmanager
def locked_briefly(campaign_id: int) -> Iterator[Campaign]:
    """For a worker's call, which touches few rows."""
    with writing_briefly(campaign_id):
        yield by_id(Campaign, campaign_id, lock=True)


def note_change(campaign: Campaign, **fields: Any) -> None:
    """Calls for an update of the campaign."""
    update(campaign, **fields, changes=campaign.changes + 1)


def overdue(campaign_id: int) -> list[int]:
    statement = """
        SELECT id FROM crowd_assignment WHERE campaign_id = %s AND state = 0 AND expires <= %s
        ORDER BY expires LIMIT %s
    """
    return [pk for (pk,) in fetch(statement, campaign_id, stamp(timezone.now()), _EXPIRY_BATCH)]


def shorten_leases(campaign_id: int) -> None:
    """After the clock was set back, leases end no later than one given now."""
    latest = timezone.now() + timedelta(seconds=settings.KATARIBE_LEASE_SECONDS)
    statement = "SELECT 1 FROM crowd_assignment WHERE campaign_id = %s AND state = 0 AND expires > %s LIMIT 1"
    if fetch(statement, campaign_id, stamp(latest + _CLOCKS_DIFFER)):
        with locked(campaign_id):
            leases = Assignment.objects.filter(campaign=campaign_id, state=Assignment.State.HELD)
            leases.filter(expires__gt=latest).update(expires=latest)


def expire(campaign: Campaign) -> bool:
    lease_ids = overdue(campaign.pk)
    return bool(lease_ids) and release(campaign, Assignment.objects.filter(pk__in=lease_ids))


def release(campaign: Campaign, leases: QuerySet[Assignment]) -> bool:
    if task_ids := lapse(leases):
        reopen(campaign, Task.objects.filter(pk__in=task_ids))
    return bool(task_ids)


def lapse(leases: QuerySet[Assignment]) -> list[int]:
    """Take leases back and return their tasks. The rows stay, so a late answer still has a place."""
    task_of = dict(leases.values_list("pk", "task"))
    if task_of:
        Assignment.objects.filter(pk__in=task_of).update(state=Assignment.State.LAPSED)
    for amount, task_ids in by_amount(Counter(filter(None, task_of.values()))):
        Task.objects.filter(pk__in=task_ids).update(held=F("held") - amount)
    return list(set(filter(None, task_of.values())))


def _make_room(tasks: QuerySet[Task], room: Any) -> None:
    """Take back the leases of tasks whose answers and leases would not fit into `room`."""
    crowded = tasks.alias(room=room).filter(held__gt=0, room__lt=F("answered") + F("held"))
    if task_ids := _ids(crowded):
        lapse(Assignment.objects.filter(task__in=task_ids, state=Assignment.State.HELD))


def _ids(tasks: QuerySet[Task]) -> list[int]:
    """Not a subquery: believing that there are no leases, PostgreSQL would run it again for each one."""
    return list(tasks.values_list("pk", flat=True))


def count_answers(campaign: Campaign, added: Mapping[int, int]) -> None:
    """For answers that took no lease, and so may exceed the quota."""
    for amount, task_ids in by_amount(added):
        group = Task.objects.filter(pk__in=task_ids)
        _make_room(group, F("quota") - amount)
        group.update(answered=F("answered") + amount, changed=campaign.changes)


def resize(campaign: Campaign, task_ids: list[int], quota: int | Expression, **fields: Any) -> None:
    tasks = Task.objects.filter(pk__in=task_ids)
    _make_room(tasks, Value(quota) if isinstance(quota, int) else quota)
    tasks.update(quota=quota, **fields)
    reopen(campaign, tasks)


def reopen(campaign: Campaign, tasks: QuerySet[Task]) -> None:
    """Offer the free slots of these tasks: first to answers already paid for, then to every worker."""
    if not (free := _ids(tasks.filter(HAS_FREE_SLOT))):
        return
    surplus = Assignment.objects.filter(campaign=campaign, state=Assignment.State.SURPLUS, task__in=free)
    if waiting := sorted(surplus.values_list("pk", "task")):
        note_change(campaign)
    for pk, task_id in waiting:
        if take_free_slot(task_id):
            Assignment.objects.filter(pk=pk).update(state=Assignment.State.COUNTED)
    if waiting:
        free = _ids(tasks.filter(HAS_FREE_SLOT))
    if first := min(free, default=0):
        Enrollment.objects.filter(campaign=campaign, cursor__gte=first).update(cursor=first - 1)


def take_free_slot(task_id: int) -> bool:
    """For an answer whose lease has lapsed."""
    statement = f"{TOUCH_TASK}, answered = answered + 1 WHERE id = %s AND quota > answered + held"
    return bool(execute(statement, task_id))
