"""Answers collected elsewhere, and gold answers, from tables."""

from array import array
from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext

from annotation.surveys import review
from annotation.surveys.task_files import ABOUT_COLUMNS, TaskFinder
from crowd import campaigns, records, slots
from crowd.answer_tables import COUNTED, LABEL, TASK, WORKER, says_no
from crowd.models import Assignment, Campaign, Task
from kataribe.core.database import by_amount
from kataribe.core.errors import InputError
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, table_sources
from kataribe.core.tables import TABLE_SUFFIXES, Column, read_table

_COLUMNS = [TASK, WORKER, LABEL, *ABOUT_COLUMNS, COUNTED, Column("source", required=False)]
_MAX_NAME = 200


class _Reading:
    """Every row, checked and held as numbers."""

    def __init__(self, campaign: Campaign, files: Sequence[NamedPath], progress: Progress) -> None:
        finder, numbers, step = TaskFinder(campaign), array("q"), gettext("Reading answers")
        counted, surplus = int(Assignment.State.COUNTED), int(Assignment.State.SURPLUS)
        self.workers: dict[str, int] = {}
        self.simulated: set[str] = set()
        self.sources: list[str] = []
        for source in table_sources(files, TABLE_SUFFIXES):
            for row in read_table(source, _COLUMNS):
                task, label = finder.find(row)
                name = row["worker"]
                if len(name) > _MAX_NAME:
                    raise row.error("A worker's name has at most {most} characters.", most=_MAX_NAME)
                if row["source"].lower() == "simulated":
                    self.simulated.add(name)
                state = surplus if says_no(row["counted"]) else counted
                worker = self.workers.setdefault(name, len(self.workers))
                numbers.extend((task, worker, label, state, len(self.sources), row.number))
                if not row.number % 5000:
                    progress(step, len(numbers) // 6)
            self.sources.append(source.name)
        if not numbers:
            raise InputError("The table has no rows under its header.", source=self.sources[0])
        self.rows = np.frombuffer(numbers, np.int64).reshape(-1, 6)

    def new_rows(self) -> records.Ints:
        """Without repeats and stored answers. A contradiction is refused: either label may be meant."""
        ids = records.worker_ids(list(self.workers))
        place = {pk: self.workers[name] for name, pk in ids.items()}
        stored = records.read_answers(np.unique(self.rows[:, 0]), with_surplus=True)
        places = np.array([place.get(pk, -1) for pk in stored.workers.tolist()], np.int64)
        known = places >= 0
        tasks = np.concatenate([stored.tasks[known], self.rows[:, 0]])
        labels = np.concatenate([stored.labels[known], self.rows[:, 2]])
        pairs = tasks * len(self.workers) + np.concatenate([places[known], self.rows[:, 1]])
        _, firsts, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        offset = int(known.sum())
        for clash in np.flatnonzero(labels != labels[firsts][inverse])[:1]:
            self._refuse(clash - offset, firsts[inverse[clash]] - offset)
        new = self.rows[np.sort(firsts[firsts >= offset]) - offset, :4]
        return new[np.lexsort((new[:, 3], new[:, 0]))]

    def _refuse(self, index: int, earlier: int) -> None:
        _, worker, _, _, source, row = self.rows[index].tolist()
        place = {"source": self.sources[source], "row": row, "worker": list(self.workers)[worker]}
        if earlier < 0:
            raise InputError("“{worker}” already has another answer to this task stored.", **place)
        raise InputError(
            "“{worker}” answers this task differently in row {other} of {file}. Keep one.",
            other=self.rows[earlier, 5],
            file=self.sources[self.rows[earlier, 4]],
            **place,
        )


def import_answers(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    reading = _Reading(campaign, files, progress)
    rows = reading.new_rows()
    rows[:, 1] = records.enrol(campaign, list(reading.workers), reading.simulated)[rows[:, 1]]
    added = records.store(campaign, rows, progress)
    if added:
        review.review(campaign_id, progress)
    summary = gettext("Read {read:,} answers; {added:,} were new.").format(
        read=len(reading.rows), added=added
    )
    return Outcome(summary, campaign.get_absolute_url())


def import_gold(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    finder = TaskFinder(campaign)
    gold: dict[int, int] = {}
    for source in table_sources(files, TABLE_SUFFIXES):
        for row in read_table(source, [TASK, LABEL, *ABOUT_COLUMNS]):
            task, label = finder.find(row)
            if gold.setdefault(task, label) != label:
                raise row.error("An earlier row gives this task another label.")
    with slots.locked(campaign_id) as locked:
        for label, task_ids in by_amount(gold):
            Task.objects.filter(pk__in=task_ids).update(gold=label, changed=locked.changes + 1)
        campaigns.replan(locked)
    summary = gettext("Stored the known answers of {count:,} tasks.").format(count=len(gold))
    return Outcome(summary, campaign.get_absolute_url())
