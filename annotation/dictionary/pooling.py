"""Gathering the answers that a release is made from."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Value
from django.db.models.functions import Coalesce

from annotation.models import Feature
from crowd import records
from crowd.models import Task
from kataribe.core.progress import Progress


@dataclass
class Pool:
    """Answers by entry. An entry is one argument and feature, whichever campaigns asked about it."""

    answers: records.Answers
    gold: dict[int, int]
    base: int
    checks: records.Answers  # To the gold questions that were mixed in, which only inform the fit.

    def evidence(
        self, most: int | None = None
    ) -> tuple[records.Ints, records.Ints, records.Ints, dict[int, int]]:
        """What a model is fitted to: all answers, or the first `most` and those to gold."""
        answers = self.answers
        if most is not None and len(answers) > most:
            answers = answers.where(
                (np.arange(len(answers)) < most) | np.isin(answers.tasks, list(self.gold))
            )
        answers = answers.joined(self.checks)
        return answers.tasks, answers.workers, answers.labels, self.gold


def gather(campaign_ids: list[int], progress: Progress) -> Pool:
    feature_ids = list(Feature.objects.values_list("pk", flat=True))
    base = max(feature_ids) + 1
    tasks = Task.objects.exclude(status=Task.Status.VOID).annotate(known=Coalesce("gold", Value(-1)))
    parts = [
        records.read_tasks(tasks.filter(campaign=pk, answered__gt=0), "item", "question", "known")
        for pk in campaign_ids
    ]
    rows = np.concatenate([records.as_array([], 4), *parts])
    rows = rows[np.isin(rows[:, 2], feature_ids)]
    rows = rows[np.argsort(rows[:, 0])]
    entries = rows[:, 1] * base + rows[:, 2]
    answers = records.read_answers(rows[:, 0], progress)
    answers.tasks = entries[np.searchsorted(rows[:, 0], answers.tasks)]
    has_gold = rows[:, 3] >= 0
    gold = dict(zip(entries[has_gold].tolist(), rows[has_gold, 3].tolist(), strict=True))
    checks, known = records.read_gold(campaign_ids, feature_ids)
    checks = checks.where(np.isin(checks.workers, answers.workers))
    # A worker may have met one gold question in two campaigns.
    checks = checks.where(
        np.unique(np.column_stack([checks.tasks, checks.workers]), axis=0, return_index=True)[1]
    )
    return Pool(answers, gold | {task: known[task] for task in checks.tasks.tolist()}, base, checks)
