"""Moving an adaptive campaign's answers to where the doubt is. Leasing only ever sees a task's quota."""

import numpy as np
from django.db.models import IntegerField, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext

from crowd import inference
from crowd.answers import answer_arrays
from crowd.campaigns import predictions
from crowd.leasing import slots
from crowd.models import Allocation, Campaign, Question, Task
from kataribe.core.db.bulk import CHUNK_ROWS, by_amount
from kataribe.core.db.columns import Columns
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import Progress

WINDOW = 20_000  # A pass fits this many answered tasks besides the changed ones, to judge the workers by.
_COLUMNS = ("quota", "status", "question", "gold_or_none")


def reallocate(campaign: Campaign, progress: Progress) -> bool:
    """Run the stopping rule over the tasks that have changed since the last pass, and their neighbours.

    When every task must be judged again, each pass takes one window of them. Return whether none is left.
    """
    if campaign.minimum is None:
        return True
    last = Allocation.objects.filter(campaign=campaign).first() or Allocation(seen=0, basis=[])
    if last.seen == campaign.changes and last.swept is None and not (campaign.expecting or campaign.resizing):
        return True
    tasks = campaign.tasks.filter(adaptive=True, answered__gt=0)
    # Opening a task again resets its quota without marking it as changed.
    closed = tasks.exclude(status=Task.Status.OPEN).aggregate(ids=Sum("pk"))["ids"]
    guessed = predictions.version(campaign)
    basis = [campaign.minimum, campaign.quota, int(closed or 0), guessed]
    tasks = tasks.exclude(status=Task.Status.VOID).annotate(
        gold_or_none=Coalesce("gold", -1, output_field=IntegerField())
    )
    new = tasks.filter(changed__gt=last.seen) if last.seen < campaign.changes else tasks.none()
    changed = _first(new.order_by("pk"), WINDOW + 1)
    swept = 0 if last.basis != basis or campaign.resizing or len(changed) > WINDOW else last.swept
    if swept is None:
        rows = _neighbours(tasks, int(changed["pk"].max(initial=0)))
    else:
        rows = _first(tasks.filter(pk__gt=swept).order_by("pk"), WINDOW)
        is_last = len(rows) < WINDOW
        rows = _neighbours(tasks, int(rows["pk"].max(initial=swept))) if is_last and swept else rows
        swept = None if is_last else int(rows["pk"][-1])
    rows = np.concatenate([rows, changed]) if len(changed) <= WINDOW else rows
    rows = rows[np.unique(rows["pk"], return_index=True)[1]]
    _apply_rule(campaign, campaign.minimum, rows, predictions.read(rows["pk"]) if guessed else {}, progress)
    with slots.locked(campaign.pk):
        Allocation.objects.update_or_create(
            campaign=campaign, defaults={"seen": campaign.changes, "basis": basis, "swept": swept}
        )
    return swept is None


def _first(tasks: QuerySet[Task], most: int) -> Columns:
    names = ("pk", *_COLUMNS)
    return np.array(list(tasks.values_list(*names)[:most]), [(name, np.int64) for name in names])


def _neighbours(tasks: QuerySet[Task], task_id: int) -> Columns:
    """Return a window of tasks near this id. Tasks go out in order, so the same workers answered them."""
    earlier = _first(tasks.filter(pk__lte=task_id).order_by("-pk"), WINDOW)
    return np.concatenate(
        [earlier, _first(tasks.filter(pk__gt=task_id).order_by("pk"), WINDOW - len(earlier))]
    )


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
                slots.set_quota(locked, batch, quota)
