"""What an admin, or the app that owns the questions, does to a campaign."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Case, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Greatest, Least
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from crowd.campaigns import snapshots
from crowd.inference import StoppingRule
from crowd.leasing import lease_queries, slots
from crowd.models import HAS_FREE_SLOT, MAX_QUOTA, Assignment, Campaign, Overlap, Question, Task, Terms
from kataribe.core import audit
from kataribe.core.db import clock
from kataribe.core.db.bulk import CHUNK_ROWS, chunks, insert
from kataribe.core.errors import InputError, translatable
from kataribe.core.jobs.progress import Progress

_NAME_TAKEN = translatable("There is already a campaign named “{name}”.")
_SHORTEST_REST = timedelta(seconds=0.5)
_LONGEST_REST = timedelta(seconds=30)


def create(name: str, quota: int, minimum: int | None = None, trusted: bool = False) -> Campaign:
    name = name.strip()
    check_name(name)
    check_quota(quota, minimum)
    try:
        with transaction.atomic():
            campaign = Campaign.objects.create(name=name, quota=quota, minimum=minimum, trusted=trusted)
            Terms.objects.create(campaign=campaign)
            audit.record(gettext_noop("Published a campaign"), name)
            return campaign
    except IntegrityError as error:
        raise InputError(_NAME_TAKEN, name=name) from error


def check_name(name: str) -> None:
    if not 0 < len(name) <= 100 or not name.replace("\u3000", " ").isprintable():
        raise InputError("Give the campaign a name of at most 100 characters, on one line.")
    if Campaign.objects.filter(name=name).exists():
        raise InputError(_NAME_TAKEN, name=name)


def named(name: str) -> Campaign:
    if campaign := Campaign.objects.filter(name=name.strip()).first():
        return campaign
    known = ", ".join(Campaign.objects.values_list("name", flat=True)[:20]) or "-"
    raise InputError("No campaign is named “{name}”. The campaigns are: {known}", name=name, known=known)


def check_quota(quota: int, minimum: int | None) -> None:
    if not 1 <= quota <= MAX_QUOTA:
        raise InputError("Answers per task must be from 1 to {most}.", most=MAX_QUOTA)
    if minimum is not None and not 1 <= minimum <= quota:
        raise InputError("The least answers per task must be from 1 to {most}.", most=quota)


def default_minimum(quota: int) -> int:
    return min(quota, StoppingRule().min_answers)


def set_paused(campaign: Campaign, paused: bool) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(paused=paused)


def set_terms(campaign: Campaign, terms: dict[str, Any]) -> None:
    with slots.locked(campaign.pk):
        Terms.objects.filter(campaign=campaign).update(**terms)
        if "address_share" in terms:  # Tasks that were passed over may be on offer now.
            campaign.enrollments.exclude(address="").update(cursor=0)
        audit.record(gettext_noop("Changed a campaign's terms"), campaign.name)


def questions(campaign: Campaign) -> QuerySet[Question]:
    # Not EXISTS, which PostgreSQL answers by reading every task; the order names the index.
    first = campaign.tasks.filter(question=OuterRef("pk")).order_by("item").values("item")[:1]
    return Question.objects.alias(first=Subquery(first)).filter(first__isnull=False).order_by("pk")


def set_quota(campaign: Campaign, quota: int, minimum: int | None) -> None:
    """Store the new quota. The next update applies it, since that can take a while for many tasks."""
    check_quota(quota, minimum)
    if campaign.lean and minimum is not None:
        raise InputError("A lean campaign decides by itself how few answers an entry needs.")
    with slots.locked(campaign.pk) as campaign:
        if (quota, minimum) != (campaign.quota, campaign.minimum):
            replan(campaign, quota=quota, minimum=minimum, resizing=True)


def replan(locked: Campaign, **fields: object) -> None:
    """Change the campaign and ask for an update. Until then, workers without a question are told to wait."""
    slots.note_change(locked, expecting=True, completed=None, next_update=None, **fields)
    locked.snapshots.filter(name="tally").update(due=timezone.now())


def add_tasks(
    locked: Campaign, tasks: Iterable[tuple[int, int, str]], *, adaptive: bool, audit: bool = False
) -> None:
    """Append (question, item, language) tasks, passing over those that the campaign has.

    A lean campaign's adaptive tasks want no answer until its update opens them.
    """
    quota = 0 if adaptive and locked.lean else (adaptive and locked.minimum) or locked.quota
    same = {"campaign": locked.pk, "adaptive": adaptive, "audit": audit, "quota": quota}
    same |= dict.fromkeys(("status", "answered", "held", "changed"), 0)
    insert(Task, ("question", "item", "language"), tasks, skip_known=True, **same)


def set_status(locked: Campaign, tasks: QuerySet[Task], status: Task.Status) -> None:
    if task_ids := list(tasks.exclude(status=status).values_list("pk", flat=True)):
        quota = _fitting_quota(locked) if status == Task.Status.OPEN else 0
        slots.resize(locked, task_ids, quota, status=status)


def _fitting_quota(campaign: Campaign) -> Case | int:
    if campaign.minimum is None and not campaign.lean:
        return campaign.quota
    within = Least(Greatest(F("answered"), campaign.minimum or 0), campaign.quota)
    return Case(When(adaptive=True, then=within), default=Value(campaign.quota), output_field=IntegerField())


def apply_quota(campaign: Campaign, progress: Progress) -> None:
    if not campaign.resizing:
        return
    # A finished task with a fixed quota, as in screening, has given its verdict and is not paid for again.
    unfinished = Q(adaptive=True) | Q(answered__lt=F("quota"))
    tasks = Task.objects.filter(unfinished, campaign=campaign, status=Task.Status.OPEN)
    for number, chunk in enumerate(chunks(tasks)):
        progress(gettext("Changing the quota"), number * CHUNK_ROWS)
        with slots.locked(campaign.pk, bulk=True) as locked:
            still_open = tasks.filter(pk__range=(chunk[0][0], chunk[-1][0]))
            slots.resize(locked, list(still_open.values_list("pk", flat=True)), _fitting_quota(campaign))
    Campaign.objects.filter(pk=campaign.pk, quota=campaign.quota, minimum=campaign.minimum).update(
        resizing=False
    )


def is_filled(campaign: Campaign) -> bool:
    leases = Assignment.objects.filter(campaign=campaign, state=Assignment.State.HELD)
    return not (campaign.tasks.filter(HAS_FREE_SLOT).exists() or leases.filter(known=None).exists())


def finish_update(locked: Campaign, seen: int, more_to_come: bool, seconds_taken: float) -> bool:
    """Record that the changes up to `seen` are acted on. Return whether the campaign is complete."""
    expecting = more_to_come or locked.resizing
    # Whatever asks for more answers has cleared `completed`, so other changes cannot reopen a campaign.
    complete = not expecting and (locked.changes == seen or bool(locked.completed)) and is_filled(locked)
    if locked.completed and not complete:
        replan(locked)
        return False
    completed = (locked.completed or timezone.now()) if complete else None
    # Updates of a busy campaign may take a quarter of a job worker's time.
    least = _SHORTEST_REST if expecting or locked.minimum or locked.lean else timedelta(seconds=2)
    rest = max(least, timedelta(seconds=3 * seconds_taken))
    if locked.lean and not locked.tasks.filter(HAS_FREE_SLOT).exists():
        rest = _SHORTEST_REST  # Its workers are waiting for the next update.
    next_update = timezone.now() + min(rest, _LONGEST_REST)
    Campaign.objects.filter(pk=locked.pk).update(
        changes_seen=seen, expecting=expecting, completed=completed, next_update=next_update
    )
    return complete


def awaiting_update() -> list[int]:
    """Return the ids of the campaigns that are due an update, after freeing their overdue leases."""
    for campaign_id in Campaign.objects.filter(completed=None).values_list("pk", flat=True):
        slots.shorten_leases(campaign_id)
        if lease_queries.overdue(campaign_id):
            with slots.locked(campaign_id) as campaign:
                slots.expire(campaign)
    behind = Overlap.objects.filter(seen__lt=F("lender__changes")).values_list("campaign", flat=True)
    due = snapshots.campaigns_due() | set(behind)
    changed = Campaign.objects.filter(~Q(changes_seen=F("changes")) | Q(pk__in=due))
    return list(changed.exclude(clock.still_ahead("next_update", _LONGEST_REST)).values_list("pk", flat=True))
