"""The accounting of a task's slots. All of it happens under the campaign's lock.

A transaction locks a campaign before it changes any row that belongs to it.
A worker's cursor promises that no earlier task is on offer to them, so freeing a slot ends in `reopen`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Expression, F, IntegerField, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from crowd.leasing import lease_queries
from crowd.models import HAS_FREE_SLOT, Assignment, Campaign, Enrollment, Task
from kataribe.core.db import locks
from kataribe.core.db.bulk import by_amount, writing
from kataribe.core.db.rows import update

_CLOCKS_DIFFER = timedelta(seconds=30)


@contextmanager
def locked(campaign_id: int, bulk: bool = False) -> Iterator[Campaign]:
    """Open a transaction that holds the campaign's lock, and yield the campaign as it is now."""
    with writing(bulk), locks.hold(locks.Lock.CAMPAIGN, [campaign_id]):
        yield Campaign.objects.get(pk=campaign_id)


def note_change(campaign: Campaign, **fields: Any) -> None:
    """Save these fields, and call for an update of the campaign."""
    update(campaign, **fields, changes=campaign.changes + 1)


def shorten_leases(campaign_id: int) -> None:
    """After the clock was set back, leases end no later than one given now."""
    latest = timezone.now() + timedelta(seconds=settings.KATARIBE_LEASE_SECONDS)
    leases = Assignment.objects.filter(campaign=campaign_id, state=Assignment.State.HELD)
    if leases.filter(expires__gt=latest + _CLOCKS_DIFFER).exists():
        with locked(campaign_id):
            leases.filter(expires__gt=latest).update(expires=latest)


def expire(campaign: Campaign) -> bool:
    """Take back a batch of overdue leases, and return whether that freed a slot."""
    lease_ids = lease_queries.overdue(campaign.pk)
    return bool(lease_ids) and release(campaign, Assignment.objects.filter(pk__in=lease_ids))


def release(campaign: Campaign, leases: QuerySet[Assignment]) -> bool:
    """Take leases back and offer their slots again. Return whether there were any."""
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
    """Read the ids first. PostgreSQL may believe that there are no leases, and rerun a subquery for each."""
    return list(tasks.values_list("pk", flat=True))


def count_answers(campaign: Campaign, added: Mapping[int, int]) -> None:
    """Count answers that took no lease, and so may exceed the quota."""
    for amount, task_ids in by_amount(added):
        group = Task.objects.filter(pk__in=task_ids)
        _make_room(group, F("quota") - amount)
        group.update(answered=F("answered") + amount, changed=campaign.changes)


def resize(campaign: Campaign, task_ids: list[int], quota: int | Expression, **fields: Any) -> None:
    tasks = Task.objects.filter(pk__in=task_ids)
    _make_room(tasks, Value(quota) if isinstance(quota, int) else quota)
    tasks.update(quota=quota, **fields)
    reopen(campaign, tasks)


def set_quota(campaign: Campaign, task_ids: Sequence[int], quota: int) -> int:
    """Give those of these tasks that are open this quota, and return their number.

    A question that a worker already holds is paid for, so it keeps its slot.
    """
    tasks = Task.objects.filter(pk__in=task_ids, status=Task.Status.OPEN)
    count = tasks.update(quota=Greatest(quota, F("answered") + F("held"), output_field=IntegerField()))
    reopen(campaign, tasks)
    return count


def reopen(campaign: Campaign, tasks: QuerySet[Task]) -> None:
    """Offer the free slots of these tasks: first to answers already paid for, then to every worker."""
    if not (free := _ids(tasks.filter(HAS_FREE_SLOT))):
        return
    surplus = Assignment.objects.filter(campaign=campaign, state=Assignment.State.SURPLUS, task__in=free)
    waiting = sorted(surplus.values_list("pk", "task"))
    for pk, task_id in waiting:
        if lease_queries.take_free_slot(task_id):
            Assignment.objects.filter(pk=pk).update(state=Assignment.State.COUNTED)
    if waiting:
        note_change(campaign)
        free = _ids(tasks.filter(HAS_FREE_SLOT))
    if first := min(free, default=0):
        Enrollment.objects.filter(campaign=campaign, cursor__gte=first).update(cursor=first - 1)
