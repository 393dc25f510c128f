"""Moving an adaptive campaign's answers to where the doubt is. Leasing only ever sees a task's quota."""

import numpy as np
from django.db.models import F, IntegerField, QuerySet, Sum
from django.db.models.functions import Coalesce, Greatest
from django.utils.translation import gettext

from crowd import inference
from crowd.answers import answer_arrays
from crowd.answers.answer_arrays import Columns
from crowd.campaigns import predictions
from crowd.leasing import slots
from crowd.models import Allocation, Campaign, Question, Task
from kataribe.core.db.bulk import CHUNK_ROWS, by_amount
from kataribe.core.files.exports import batched
from kataribe.core.jobs.progress import Progress

WINDOW = 20_000  # A pass fits this many answered tasks besides the changed ones, to judge the workers by.
_COLUMNS = ("quota", "status", "question", "gold_or_none")


def reallocate(campaign: Campaign, progress: Progress) -> None:
    """Run the stopping rule over the tasks that have changed since the last pass, and their neighbours."""
    if campaign.minimum is None:
        return
    last = Allocation.objects.filter(campaign=campaign).first()
    if last and last.seen == campaign.changes and not (campaign.expecting or campaign.resizing):
        return
    tasks = campaign.tasks.filter(adaptive=True, answered__gt=0)
    # Opening a task again resets its quota without marking it as changed.
    closed = tasks.exclude(status=Task.Status.OPEN).aggregate(ids=Sum("pk"))["ids"]
    guessed = predictions.version(campaign)
    basis = [campaign.minimum, campaign.quota, int(closed or 0), guessed]
    tasks = tasks.exclude(status=Task.Status.VOID).annotate(
        gold_or_none=Coalesce("gold", -1, output_field=IntegerField())
    )
    if last and last.basis == basis and not campaign.resizing:
        rows = _changed_and_neighbours(tasks, last.seen)
    else:
        rows = answer_arrays.read_tasks(tasks, *_COLUMNS)
    _apply_rule(campaign, campaign.minimum, rows, predictions.read(rows["pk"]) if guessed else {}, progress)
    with slots.locked(campaign.pk):
        Allocation.objects.update_or_create(
            campaign=campaign, defaults={"seen": campaign.changes, "basis": basis}
        )


def _changed_and_neighbours(tasks: QuerySet[Task], seen: int) -> Columns:
    """Tasks are given out in the order of their ids, so the same workers have answered the neighbours."""
    changed = answer_arrays.read_tasks(tasks.filter(changed__gt=seen), *_COLUMNS)
    newest = int(changed["pk"].max(initial=0))
    rows = tasks.values_list("pk", *_COLUMNS)
    near = list(rows.filter(pk__lte=newest).order_by("-pk")[:WINDOW])
    near += rows.filter(pk__gt=newest).order_by("pk")[: WINDOW - len(near)]
    both = np.concatenate([changed, np.array(near, changed.dtype)])
    return both[np.unique(both["pk"], return_index=True)[1]]


def _apply_rule(
    campaign: Campaign, minimum: int, rows: Columns, guesses: predictions.Guesses, progress: Progress
) -> None:
    answers = answer_arrays.read_answers(rows["pk"], progress)
    if not len(answers):
        return
    progress(gettext("Fitting the model"))
    classes = range(len(Question.objects.get(pk=rows["question"][0]).choices))
    known = dict(rows[rows["gold_or_none"] >= 0][["pk", "gold_or_none"]].tolist())
    gold, right = answer_arrays.read_gold([campaign.pk], np.unique(rows["question"]).tolist())
    answers, known = answers.joined(gold), known | right
    rule = inference.StoppingRule(min_answers=minimum, max_answers=campaign.quota)
    task_ids, wanted = rule.wanted(answers.tasks, answers.workers, answers.labels, classes, known, guesses)
    is_task = np.asarray(task_ids) > 0
    rows = rows[np.searchsorted(rows["pk"], np.asarray(task_ids)[is_task])]
    wanted = np.minimum(wanted[is_task], campaign.quota)
    differs = (wanted != rows["quota"]) & (rows["status"] == Task.Status.OPEN)
    quotas = dict(zip(rows["pk"][differs].tolist(), wanted[differs].tolist(), strict=True))
    for quota, group in by_amount(quotas):
        for batch in batched(group, CHUNK_ROWS):
            with slots.locked(campaign.pk, bulk=len(group) > CHUNK_ROWS) as locked:
                still_open = Task.objects.filter(pk__in=batch, status=Task.Status.OPEN)
                # A question that a worker already holds is paid for, so it keeps its slot.
                room = Greatest(quota, F("answered") + F("held"), output_field=IntegerField())
                slots.resize(locked, list(still_open.values_list("pk", flat=True)), room)
