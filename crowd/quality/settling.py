"""Tasks that need an admin: reported by a worker, or disputed among them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from crowd.campaigns import lifecycle, snapshots
from crowd.leasing import slots
from crowd.models import Assignment, Campaign, Check, Report, Task
from kataribe.core import audit

_SHOWN = 100
REPORTS_READ = 2000


@dataclass
class OpenQuestion:
    asked: Task | Check
    notes: list[str] = field(default_factory=list)
    votes: Counter[int | None] = field(default_factory=Counter)

    @property
    def is_check(self) -> bool:
        return isinstance(self.asked, Check)

    @property
    def choices(self) -> list[tuple[int, str, int]]:
        return [(at, name, self.votes[at]) for at, name in enumerate(self.asked.question.local["choices"])]


def report(enrollment_id: int, campaign_id: int, assignment_id: int, note: str) -> bool:
    """Store a worker's report on a question. Return False if the question is not theirs."""
    own = Assignment.objects.filter(enrollment=enrollment_id)
    if not (reported := own.filter(pk=assignment_id).select_related("known").first()):
        return False
    if reported.known and reported.known.filler:  # An admin can retire only the check that it stands beside.
        beside = own.filter(known__item=reported.known.item_id, known__filler=False).first()
        assignment_id = (beside or reported).pk
    Report.objects.update_or_create(
        assignment_id=assignment_id, campaign_id=campaign_id, defaults={"note": note}
    )
    return True


def _cases(tasks: list[Task]) -> list[OpenQuestion]:
    votes: dict[int | None, Counter[int | None]] = defaultdict(Counter)
    counted = Assignment.objects.filter(task__in=tasks, state=Assignment.State.COUNTED)
    for task, label in counted.values_list("task", "label"):
        votes[task][label] += 1
    return [OpenQuestion(task, votes=votes[task.pk]) for task in tasks]


def open_reports(campaign: Campaign) -> QuerySet[Report]:
    """Select the oldest reports that need a decision. One on a void task or a retired check needs none."""
    moot = Q(assignment__task__status=Task.Status.VOID) | Q(assignment__known__active=False)
    return campaign.reports.filter(resolved=False).exclude(moot).order_by("pk")[:REPORTS_READ]


def queue(campaign: Campaign) -> dict[str, list[OpenQuestion]]:
    """Return the reported, the disputed and the lately settled questions."""
    tasks = Task.objects.exclude(status=Task.Status.VOID).select_related("item", "question")
    task_notes, check_notes = (defaultdict[int, list[str]](list) for _ in range(2))
    reports = open_reports(campaign).values_list("assignment__task", "assignment__known", "note")
    for task, check, note in reports:
        (task_notes[task] if task else check_notes[check]).append(note)
    worst = sorted(task_notes, key=lambda pk: (-len(task_notes[pk]), pk))[:_SHOWN]
    reported = _cases(list(tasks.filter(pk__in=worst).order_by("pk")))
    for case in reported:
        case.notes = task_notes[case.asked.pk]
    checks = Check.objects.filter(pk__in=check_notes).select_related("item", "question")
    reported += [OpenQuestion(check, check_notes[check.pk]) for check in checks]
    order = snapshots.latest(campaign, "assessment").get("disputed", [])
    disputed = tasks.filter(gold=None).in_bulk(order)
    return {
        "reported": sorted(reported, key=lambda case: -len(case.notes))[:_SHOWN],
        "disputed": _cases([disputed[pk] for pk in order if pk in disputed]),
        "settled": _cases(
            list(tasks.filter(gold__isnull=False, campaign=campaign).order_by("-changed")[:_SHOWN])
        ),
    }


def settle(task: Task, label: int | None) -> None:
    """Give a task its answer and stop asking it; with no label, take that back."""
    with slots.locked(task.campaign_id) as campaign:
        lifecycle.replan(campaign)
        row = Task.objects.filter(pk=task.pk)
        row.update(gold=label, changed=campaign.changes)
        if row.filter(status=Task.Status.OPEN if label is not None else Task.Status.SETTLED).exists():
            status = Task.Status.OPEN if label is None else Task.Status.SETTLED
            lifecycle.set_status(campaign, row, status)
        dismiss(task)
        answer = "" if label is None else task.question.choices[label].replace("_", " ").capitalize()
        action = gettext_noop("Unsettled a task") if label is None else gettext_noop("Settled a task")
        audit.record(
            action, f"{campaign.name}: {task.item.text} ({task.item.word} {task.question.key})", term=answer
        )


def dismiss(asked: Task | Check) -> None:
    about = {"assignment__task" if isinstance(asked, Task) else "assignment__known": asked}
    Report.objects.filter(resolved=False, **about).update(resolved=True)
