"""Never buying an answer twice: a campaign borrows what others hold for the same question and item.

A borrowed answer is a copy, so quotas, stopping rules, releases and the rule that nobody answers a task twice
treat it as any other. Each update brings the copies in line with their originals. A copy is never lent on.
"""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from crowd.answers import provenance
from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Assignment, Campaign, Enrollment, Overlap, Task, Worker
from kataribe.core.db.bulk import by_amount, chunks, insert
from kataribe.core.db.sql import stamp
from kataribe.core.jobs.progress import Progress

_TASKS_AT_ONCE = 1000
_COUNTED = Assignment.State.COUNTED
Asked = tuple[int, int]  # An item and a question.


class _Answer(NamedTuple):
    label: int
    time: datetime | None
    source: int | None


def lendable(tasks: QuerySet[Task]) -> QuerySet[Assignment]:
    """Return the answers to these tasks that people gave and that still count."""
    return Assignment.objects.filter(
        Q(source=None) | ~Q(source__in=provenance.artificial_sources()),
        task__in=tasks.filter(answered__gt=0).exclude(status=Task.Status.VOID),
        state=_COUNTED,
        borrowed=False,
        enrollment__excluded=False,
        enrollment__worker__simulated=False,
    )


def people_by(tasks: QuerySet[Task], field: str) -> list[tuple[int, int, int]]:
    """Return rows of a value of the field, a number of people who can lend, and how many tasks have so many.

    A task's own count serves wherever it can, since a large campaign's answers take minutes to read.
    """
    lenders = _lenders()
    answered = Task.objects.filter(campaign__in=list(lenders), answered__gt=0)
    tasks = answered.exclude(status=Task.Status.VOID) & tasks
    plain = Q(campaign__in=[campaign for campaign, lends_all in lenders.items() if lends_all])
    if len(lenders) > 1 or any(campaign.lean for campaign in lenders):
        # One person may have answered a task and its twin, which is in another campaign or in an audit.
        same = answered.filter(item=OuterRef("item"), question=OuterRef("question"))
        plain &= Q(~Exists(same.exclude(pk=OuterRef("pk"))))
    rows = list(tasks.filter(plain).values_list(field, "answered").annotate(Count("pk")))
    others = lendable(tasks.exclude(plain)).values_list(f"task__{field}", "task__item", "task__question")
    counted = others.annotate(people=Count("enrollment__worker", distinct=True))
    return rows + [(value, people, 1) for value, _, _, people in counted]


def _lenders() -> dict[Campaign, bool]:
    """Return the campaigns in which people have worked, and whether each lends all its counted answers."""
    enrolled = Enrollment.objects.filter(campaign=OuterRef("pk"))
    answers = Assignment.objects.filter(campaign=OuterRef("pk"))
    lends_all = Q(
        ~Exists(enrolled.filter(worker__in=Worker.objects.filter(simulated=True))),
        ~Exists(enrolled.filter(recounting=True)),
        ~Exists(answers.filter(borrowed=True)),
        ~Exists(answers.filter(source__isnull=False, source__in=provenance.artificial_sources())),
    )
    found = Campaign.objects.filter(Exists(enrolled.filter(worker__simulated=False))).annotate(
        whole=lends_all
    )
    return {campaign: campaign.whole for campaign in found}


def update(campaign: Campaign, progress: Progress) -> None:
    """Look at the campaign's new tasks, and at those whose answers have changed in another campaign."""
    if not campaign.reuses:
        return
    _match_new_tasks(campaign, progress)
    for overlap in campaign.overlaps.select_related("lender").filter(seen__lt=F("lender__changes")):
        changed = overlap.lender.tasks.filter(changed__gte=max(overlap.seen, 1))
        for chunk in chunks(changed, "item", "question", size=_TASKS_AT_ONCE):
            progress(gettext("Reading answers"))
            _align(campaign, {(item, question) for _, item, question in chunk})
        campaign.overlaps.filter(pk=overlap.pk).update(seen=overlap.lender.changes)


def _tasks_about(asked: set[Asked]) -> QuerySet[Any]:
    """Return these tasks of every campaign, and perhaps a few more. The sum keeps to the index of items."""
    return Task.objects.alias(owner=F("campaign") + 0).filter(
        item__in={item for item, _ in asked}, question__in={question for _, question in asked}
    )


def _match_new_tasks(campaign: Campaign, progress: Progress) -> None:
    new = campaign.tasks.filter(pk__gt=campaign.matched)
    if not (last := new.order_by("-pk").values_list("pk", flat=True).first()):
        return
    if Campaign.objects.exclude(pk=campaign.pk).exists():
        for chunk in chunks(new, "item", "question", size=_TASKS_AT_ONCE):
            progress(gettext("Reading answers"))
            asked = {(item, question) for _, item, question in chunk}
            twins = _tasks_about(asked).exclude(owner=campaign.pk)
            if others := set(twins.values_list("campaign", "campaign__reuses").distinct()):
                pairs = [Overlap(campaign=campaign, lender_id=pk) for pk, _ in others]
                pairs += [Overlap(campaign_id=pk, lender=campaign) for pk, reuses in others if reuses]
                Overlap.objects.bulk_create(pairs, ignore_conflicts=True)
                _align(campaign, asked)
    Campaign.objects.filter(pk=campaign.pk).update(matched=last)


def _align(campaign: Campaign, asked: set[Asked]) -> None:
    """Make the borrowed answers to these tasks agree with what the lenders hold now."""
    tasks = _tasks_about(asked)
    own = tasks.filter(owner=campaign.pk, audit=False)
    task_of = {(item, question): pk for pk, item, question in own.values_list("pk", "item", "question")}
    if not task_of:
        return
    lent = lendable(tasks.filter(owner__in=list(campaign.overlaps.values_list("lender", flat=True))))
    columns = ("task__item", "task__question", "enrollment__worker", "label", "answered_at", "source")
    wanted = {  # Of one person's answers to a task, the first counts.
        (task_of[item, question], worker): _Answer(*answer)
        for item, question, worker, *answer in lent.order_by("-pk").values_list(*columns)
        if (item, question) in task_of
    }
    with slots.locked(campaign.pk, bulk=len(task_of) > _TASKS_AT_ONCE // 2) as locked:
        stored = Assignment.objects.filter(task__in=task_of.values())
        gone, relabelled, touched = [], {}, set()
        fields = ("pk", "task", "enrollment__worker", "label", "borrowed")
        for pk, task, worker, label, borrowed in stored.values_list(*fields):
            original = wanted.pop((task, worker), None)
            if borrowed and original is None:
                gone.append(pk)
            elif borrowed and original and original.label != label:
                relabelled[pk] = original.label
                touched.add(task)
        give_back(locked, gone)
        if relabelled:
            slots.note_change(locked)
            for label, answer_ids in by_amount(relabelled):
                Assignment.objects.filter(pk__in=answer_ids).update(label=label)
            Task.objects.filter(pk__in=touched).update(changed=locked.changes)
        if wanted:
            _borrow(locked, wanted)


def _borrow(locked: Campaign, answers: dict[tuple[int, int], _Answer]) -> None:
    """Store copies of these answers, which are by task and worker."""
    workers = {worker for _, worker in answers}
    enrollments = locked.enrollments.filter(worker__in=workers)
    absent = workers - set(enrollments.values_list("worker", flat=True))
    Enrollment.objects.bulk_create(Enrollment(campaign=locked, worker_id=pk, absent=True) for pk in absent)
    known = {worker: rest for worker, *rest in enrollments.values_list("worker", "pk", "excluded")}
    rows, counted = [], Counter[int]()
    for (task, worker), (label, time, source) in sorted(answers.items()):
        enrollment, excluded = known[worker]
        state = Assignment.State.EXCLUDED if excluded else _COUNTED
        rows.append((task, enrollment, label, int(state), time and stamp(time), source, True))
        counted[task] += not excluded
    fields = ("task", "enrollment", "label", "state", "answered_at", "source", "borrowed")
    insert(Assignment, fields, rows, campaign=locked.pk)
    slots.note_change(locked)
    slots.count_answers(locked, counted)
    slots.reopen(locked, Task.objects.filter(pk__in=counted))


def give_back(locked: Campaign, answer_ids: list[int]) -> None:
    """Delete borrowed answers, and ask their tasks again."""
    if not answer_ids:
        return
    lifecycle.replan(locked)
    copies = Assignment.objects.filter(pk__in=answer_ids)
    uncounted = Counter(copies.filter(state=_COUNTED).values_list("task", flat=True))
    copies.delete()
    for amount, task_ids in by_amount(uncounted):
        tasks = Task.objects.filter(pk__in=task_ids)
        tasks.update(answered=F("answered") - amount, changed=locked.changes)
        slots.reopen(locked, tasks)


def borrowed(campaign: Campaign) -> int:
    return Assignment.objects.filter(campaign=campaign, borrowed=True, state=_COUNTED).count()
