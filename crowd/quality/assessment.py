"""One pass over a campaign's answers: agreement, disputed tasks, and each worker against the others."""

from itertools import repeat
from typing import Any

import numpy as np

from crowd.answers import answer_arrays
from crowd.inference.agreement import alpha_of_votes
from crowd.leasing import slots
from crowd.leasing.check_queries import points
from crowd.models import Assignment, Campaign, Enrollment, Question, Task
from crowd.quality import rules
from kataribe.core.db.bulk import by_amount
from kataribe.core.db.columns import Columns, read_numbers

_DISPUTED = 100
_LEAST_OTHERS = 3
_CLEAR_SHARE = 0.6
_DISPUTED_BELOW = 0.7  # The share of a task's commonest answer.
_LEAST_FOR_RELIABILITY = 5


def assess(campaign: Campaign) -> dict[str, Any]:
    """Judge the workers, and return each question's agreement and the most disputed tasks."""
    if not campaign.enrollments.exists():
        return {"alpha": [], "disputed": []}
    tasks = read_numbers(campaign.tasks.exclude(status=Task.Status.VOID), "question", "quota", "answered")
    answers = answer_arrays.read_answers(tasks["pk"][tasks["answered"] > 0])
    questions = Question.objects.in_bulk(np.unique(tasks["question"]).tolist())
    classes = max((len(question.choices) for question in questions.values()), default=1)
    places = np.searchsorted(tasks["pk"], answers.tasks)
    votes = np.bincount(places * classes + answers.labels, minlength=len(tasks) * classes).reshape(
        -1, classes
    )

    _judge(campaign, tasks, votes, answers, places, questions)
    alpha = {pk: alpha_of_votes(votes[tasks["question"] == pk]) for pk in questions}
    totals = votes.sum(axis=1)
    share = votes.max(axis=1, initial=0) / np.maximum(totals, 1)
    disputed = np.flatnonzero((totals >= np.maximum(tasks["quota"], 2)) & (share < _DISPUTED_BELOW))
    disputed = disputed[np.argsort(share[disputed], kind="stable")[:_DISPUTED]]
    return {"alpha": list(alpha.items()), "disputed": tasks["pk"][disputed].tolist()}


def _majority(others: answer_arrays.Ints) -> answer_arrays.Ints:
    """Return the label of each clear majority, or -1."""
    totals = others.sum(axis=1)
    clear = (totals >= _LEAST_OTHERS) & (others.max(axis=1, initial=0) >= _CLEAR_SHARE * totals)
    return np.where(clear, others.argmax(axis=1), -1)


def _judge(
    campaign: Campaign,
    tasks: Columns,
    votes: answer_arrays.Ints,
    answers: answer_arrays.AnswerArrays,
    places: answer_arrays.Ints,
    questions: dict[int, Question],
) -> None:
    """Store each worker's reliability, and apply the rules to those whose record shows a fault."""
    classes = votes.shape[1]
    # For each task and each label that a worker might have given: what the others said.
    without = np.column_stack([_majority(votes - one) for one in np.eye(classes, dtype=np.int64)])
    references = [without[places, answers.labels]]
    if campaign.enrollments.filter(excluded=True).exists():
        excluded = answer_arrays.read_answers(tasks["pk"], states=[Assignment.State.EXCLUDED])
        references.append(_majority(votes)[np.searchsorted(tasks["pk"], excluded.tasks)])
        answers = answers.joined(excluded)
    gold, right = answer_arrays.read_gold([campaign.pk], list(questions), counted_only=False)
    references.append(np.array([right[task] for task in gold.tasks.tolist()], np.int64))
    answers, reference = answers.joined(gold), np.concatenate(references)
    if not len(answers):
        return

    size = int(answers.workers.max()) + 1
    clear = reference >= 0
    cells = (answers.workers[clear] * classes + reference[clear]) * classes + answers.labels[clear]
    confusion = np.bincount(cells, minlength=size * classes**2).reshape(size, classes, classes)
    # The answers to all questions are counted together, by their place, and so are the confused choices.
    confused = {place for question in questions.values() for place in question.confused}
    scores = list(map(points, gold.labels, references[-1], repeat(confused)))
    lead = np.bincount(gold.workers, scores, size)
    reliabilities, faulty = {}, {}
    for pk, worker, stored, flags, stopped in campaign.enrollments.filter(worker__lt=size).values_list(
        "pk", "worker", "reliability", "flags", "stopped"
    ):
        record = _record(confusion[worker].tolist(), int(lead[worker]), confused)
        if (
            record.compared >= _LEAST_FOR_RELIABILITY
            and (per_cent := 100 * record.agreed // record.compared) != stored
        ):
            reliabilities[pk] = per_cent
        if not stopped and set(record.faults()) - set(flags):
            faulty[pk] = record
    for per_cent, enrollment_ids in by_amount(reliabilities):
        Enrollment.objects.filter(pk__in=enrollment_ids).update(reliability=per_cent)
    # A lean campaign asks again just where answers differ, so its majorities show everybody at their worst.
    if not (campaign.trusted or campaign.lean):
        _act(campaign, faulty)


def _record(confusion: list[list[int]], gold_lead: int, confused: set[int]) -> rules.TrackRecord:
    given = [sum(column) for column in zip(*confusion, strict=True)]
    favourite = given.index(max(given))
    contested = [row for right, row in enumerate(confusion) if points(favourite, right, confused) < 0]
    cells = [(label, right, count) for right, row in enumerate(confusion) for label, count in enumerate(row)]
    return rules.TrackRecord(
        gold_lead=gold_lead,
        lead=sum(count * points(label, right, confused) for label, right, count in cells if count),
        compared=sum(given),
        agreed=sum(count for label, right, count in cells if label == right),
        contested=sum(map(sum, contested)),
        insisted=sum(row[favourite] for row in contested),
    )


def _act(campaign: Campaign, faulty: dict[int, rules.TrackRecord]) -> None:
    for pk, record in faulty.items():
        with slots.locked(campaign.pk) as locked:
            enrollment = Enrollment.objects.select_related("worker").get(pk=pk)
            # Nobody was watching when imported answers were given, so leaving them out is an admin's call.
            enrollment.cleared |= enrollment.visit_id is None
            rules.apply(locked, campaign.terms, enrollment, record.faults(), record.gold_lead)
