"""Deciding from the crowd's answers which sentences make sense."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import features
from annotation.models import Member, Survey
from crowd.answers import answer_arrays
from crowd.campaigns import lifecycle
from crowd.inference import GLAD
from crowd.leasing import slots
from crowd.models import Campaign, Question, Task
from kataribe.core.db.bulk import by_amount
from kataribe.core.db.columns import read_numbers

PASS_PER_CENT = 90
_YES = 0


def refit(survey: Survey, campaign: Campaign) -> bool:
    """Give sentences their verdicts, and return whether one may have gone back to screening.

    A verdict needs the full quota: with fewer answers GLAD's prior alone would pass a sentence.
    """
    question = features.screening_question()
    tasks = Task.objects.filter(campaign=campaign, question=question)
    if not (campaign.expecting or tasks.filter(changed__gt=campaign.changes_seen).exists()):
        return False
    sense, full = _fit(campaign, question, tasks)
    members = survey.members.values_list(
        "pk", "sentence__item", "sense", "verdict", "judge", "sentence__excluded", "sentence__superseded"
    )
    senses, verdicts = {}, {}
    for pk, item, stored, verdict, judge, *retired in members:
        if sense.get(item) != stored:
            senses[pk] = sense.get(item)
        due = Member.Verdict.PENDING  # Also when excluding workers has taken answers away.
        if item in full:
            due = Member.Verdict.PASSED if sense[item] >= PASS_PER_CENT else Member.Verdict.FAILED
        if due != verdict and judge == Member.Judge.CROWD and not any(retired):
            verdicts[pk] = due

    # Once feature answers are paid for, a later fit does not take the sentence back; an admin can.
    paid = Task.objects.filter(
        campaign=campaign, item__argument__sentence=OuterRef("sentence"), answered__gt=0
    )
    settled = tasks.filter(item=OuterRef("sentence__item"), gold__isnull=False)
    revocable = ~Q(verdict=Member.Verdict.PASSED) | ~Exists(paid) | Exists(settled)
    with slots.locked(survey.pk) as locked:
        for per_cent, member_ids in by_amount(senses):
            Member.objects.filter(pk__in=member_ids).update(sense=per_cent)
        for due, member_ids in by_amount(verdicts):
            changed = Member.objects.filter(revocable, judge=Member.Judge.CROWD, pk__in=member_ids)
            if changed.update(verdict=due, synced=False) and locked.completed:
                lifecycle.replan(locked)
    return Member.Verdict.PENDING in verdicts.values()


def _fit(campaign: Campaign, question: Question, tasks: QuerySet[Task]) -> tuple[dict[int, int], set[int]]:
    """Return each item's per cent chance of making sense, and the items whose answers are all in."""
    rows = read_numbers(tasks, "item", "quota")
    item_of = dict(rows[["pk", "item"]].tolist())
    quota_of = dict(rows[["pk", "quota"]].tolist())
    settled = dict(tasks.filter(gold__isnull=False).values_list("pk", "gold"))
    sense = {item_of[task]: 100 * (label == _YES) for task, label in settled.items()}
    full = set(sense)
    if len(answers := answer_arrays.read_answers(rows["pk"])):
        gold, known = answer_arrays.read_gold([campaign.pk], [question.pk])
        answers = answers.joined(gold)
        model = GLAD(classes=range(len(question.choices)))
        model.fit(answers.tasks, answers.workers, answers.labels, known | settled)
        for task, yes, count in zip(
            model.tasks_, model.probabilities_[:, _YES], model.answer_counts_, strict=True
        ):
            if task in item_of:
                sense[item_of[task]] = int(yes * 100)
                if count >= (quota_of[task] or campaign.quota):  # A closed task has no quota.
                    full.add(item_of[task])
    return sense, full
