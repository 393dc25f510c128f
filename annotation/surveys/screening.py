"""Deciding from the crowd's answers which sentences make sense."""

from django.db.models import Exists, OuterRef

from annotation import features
from annotation.models import Member, Survey
from crowd import records, slots
from crowd.inference import GLAD
from crowd.models import Campaign, Task
from kataribe.core.database import by_amount

PASS_PER_CENT = 90


def refit(survey: Survey, campaign: Campaign) -> None:
    """A verdict needs the full quota: with fewer answers GLAD's prior alone would pass a sentence."""
    question = features.screening_question()
    tasks = Task.objects.filter(campaign=campaign, question=question)
    if not (campaign.expecting or tasks.filter(changed__gt=campaign.reviewed).exists()):
        return
    rows = records.read_tasks(tasks, "item", "quota")
    answers = records.read_answers(rows[:, 0])
    if not len(answers):
        return
    settled = dict(tasks.filter(gold__isnull=False).values_list("pk", "gold"))
    gold, known = records.read_gold([campaign.pk], [question.pk])
    answers = answers.joined(gold)
    model = GLAD(classes=range(len(question.choices)))
    model.fit(answers.tasks, answers.workers, answers.labels, known | settled)
    task_of = {task: (item, quota) for task, item, quota in rows.tolist()}
    sense, full = {}, set()
    for task, yes, count in zip(model.tasks_, model.probabilities_[:, 0], model.answer_counts_, strict=True):
        if task not in task_of:
            continue
        item, quota = task_of[task]
        sense[item] = int(yes * 100)
        if count >= quota:
            full.add(item)

    members = survey.members.values_list(
        "pk", "sentence__item", "sense", "verdict", "judge", "sentence__excluded", "sentence__superseded"
    )
    senses, passed, failed = {}, [], []
    for pk, item, stored, verdict, judge, *retired in members:
        if item in sense and sense[item] != stored:
            senses[pk] = sense[item]
        if item in full and judge == Member.Judge.CROWD and not any(retired):
            if sense[item] >= PASS_PER_CENT and verdict != Member.Verdict.PASSED:
                passed.append(pk)
            elif sense[item] < PASS_PER_CENT and verdict != Member.Verdict.FAILED:
                failed.append(pk)
    with slots.locked(survey.pk):
        for per_cent, member_ids in by_amount(senses):
            Member.objects.filter(pk__in=member_ids).update(sense=per_cent)
        crowd = Member.objects.filter(judge=Member.Judge.CROWD)
        crowd.filter(pk__in=passed).update(verdict=Member.Verdict.PASSED, synced=False)
        # Once feature answers are paid for, a later fit does not take the sentence back; an admin can.
        paid = Task.objects.filter(
            campaign=campaign, item__argument__sentence=OuterRef("sentence"), answered__gt=0
        )
        crowd.filter(~Exists(paid), pk__in=failed).update(verdict=Member.Verdict.FAILED, synced=False)
