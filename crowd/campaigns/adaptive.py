"""Moving an adaptive campaign's answers to where the doubt is. Leasing only ever sees a task's quota."""

import numpy as np
from django.db.models import F, IntegerField
from django.db.models.functions import Greatest
from django.utils.translation import gettext

from crowd import inference
from crowd.answers import answer_arrays
from crowd.leasing import slots
from crowd.models import Campaign, Question, Task
from kataribe.core.db.bulk import CHUNK_ROWS, by_amount
from kataribe.core.files.exports import batched
from kataribe.core.jobs.progress import Progress


def reallocate(campaign: Campaign, progress: Progress) -> None:
    if campaign.minimum is None:
        return
    tasks = campaign.tasks.filter(adaptive=True, answered__gt=0).exclude(status=Task.Status.VOID)
    rows = answer_arrays.read_tasks(tasks, "quota", "status", "question")
    answers = answer_arrays.read_answers(rows["pk"], progress)
    if not len(answers):
        return
    progress(gettext("Fitting the model"))
    classes = range(len(Question.objects.get(pk=rows["question"][0]).choices))
    known = dict(tasks.filter(gold__isnull=False).values_list("pk", "gold"))
    gold, right = answer_arrays.read_gold([campaign.pk], np.unique(rows["question"]).tolist())
    answers, known = answers.joined(gold), known | right
    rule = inference.StoppingRule(min_answers=campaign.minimum, max_answers=campaign.quota)
    task_ids, wanted = rule.wanted(answers.tasks, answers.workers, answers.labels, classes, known)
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
