"""Answers collected elsewhere, and gold answers, from tables."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.utils.translation import gettext, gettext_noop

from annotation.surveys import review
from annotation.surveys.task_files import ABOUT, ABOUT_COLUMNS, TaskFinder, describe
from crowd import campaigns, slots
from crowd.answer_tables import COUNTED, LABEL, TASK, WORKER, says_no
from crowd.importing import AnswerBatch
from crowd.models import Campaign, Task
from kataribe.core.database import by_amount
from kataribe.core.errors import InputError
from kataribe.core.exports import Export
from kataribe.core.imports import Importer
from kataribe.core.previews import RECORDS_CHECKED, Record
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, Source, table_sources
from kataribe.core.tables import TABLE_SUFFIXES, Column, plain_id, read_table

_COLUMNS = [TASK, WORKER, LABEL, *ABOUT_COLUMNS, COUNTED, Column("source", required=False)]
_GOLD_COLUMNS = [TASK, LABEL, *ABOUT_COLUMNS]


def import_answers(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    added = 0
    while True:
        batch, unasked = _read(TaskFinder(campaign), files, progress)
        if new := batch.store(progress) if len(batch) else 0:
            review.review(campaign_id, progress)
        added += new
        # Screening answers in the file may have made the tasks that its other rows answer.
        if not (unasked and new):
            break
    summary = gettext("Read {read:,} answers; {added:,} were new.").format(
        read=len(batch) + unasked, added=added
    )
    if unasked:
        left_out = gettext("{count:,} were left out: this campaign does not ask their questions.")
        summary += " " + left_out.format(count=unasked)
    return Outcome(summary, campaign.get_absolute_url())


def _read(finder: TaskFinder, files: Sequence[NamedPath], progress: Progress) -> tuple[AnswerBatch, int]:
    batch, unasked, step = AnswerBatch(finder.campaign), 0, gettext("Reading answers")
    for source in table_sources(files, TABLE_SUFFIXES):
        before = len(batch) + unasked
        for row in read_table(source, _COLUMNS):
            if finder.is_unasked(row):
                unasked += 1
                continue
            task, label = finder.find(row)
            name, counted = plain_id(row["worker"]), row["counted"].lower()
            if row["source"].lower() == "simulated":
                batch.simulated.add(name)
            if counted == "excluded":
                batch.excluded.add(name)
            batch.add(row, task, name, label, surplus=counted != "excluded" and says_no(counted))
            if not row.number % 5000:
                progress(step, len(batch))
        if len(batch) + unasked == before:
            raise InputError("The table has no rows under its header.", source=source.name)
    return batch, unasked


def import_gold(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    finder = TaskFinder(campaign)
    gold: dict[int, int] = {}
    for source in table_sources(files, TABLE_SUFFIXES):
        for row in read_table(source, _GOLD_COLUMNS):
            task, label = finder.find(row)
            if gold.setdefault(task, label) != label:
                raise row.error("An earlier row gives this task another label.")
    with slots.locked(campaign_id) as locked:
        for label, task_ids in by_amount(gold):
            Task.objects.filter(pk__in=task_ids).update(gold=label, changed=locked.changes + 1)
        campaigns.replan(locked)
    summary = gettext("Stored the known answers of {count:,} tasks.").format(count=len(gold))
    return Outcome(summary, campaign.get_absolute_url())


def import_tables(
    campaign_id: int, gold: bool, files: Sequence[NamedPath], progress: Progress = SILENT
) -> Outcome:
    return (import_gold if gold else import_answers)(campaign_id, files, progress)


def _look(source: Source, campaign_id: int, gold: bool) -> Iterator[Record]:
    if not source.is_among(TABLE_SUFFIXES):
        return
    rows = list(islice(read_table(source, _GOLD_COLUMNS if gold else _COLUMNS), RECORDS_CHECKED))
    finder = TaskFinder(Campaign.objects.get(pk=campaign_id), rows)
    for row in rows:
        if not gold and finder.is_unasked(row):
            task, about = gettext("Not asked yet"), (row["sentence"], "", row["word"])
            feature, label = row["feature"], row["label"]
        else:
            number, place = finder.find(row)
            item, question = finder.tasks[number]
            task, about, wording = str(number), finder.items[item], finder.questions[question].local
            feature, label = wording["name"], wording["choices"][place]
        yield {
            gettext("Task"): task,
            gettext("Sentence"): about[0],
            gettext("Word"): about[2],
            gettext("Feature"): feature,
            gettext("Worker"): plain_id(row["worker"]),
            gettext("The right answer") if gold else gettext("The answer"): label,
        }


def _template(campaign_id: int) -> Export:
    tasks = Task.objects.filter(campaign=campaign_id).exclude(status=Task.Status.VOID).order_by("pk")
    first = list(tasks.values_list("pk", "item", "question__key")[:10])
    about = describe(item for _, item, _ in first)
    rows = [(pk, "", "", *about[item], key) for pk, item, key in first]
    return Export("answers", ["task", "worker", "label", *ABOUT], rows)


IMPORTER = Importer(import_tables, gettext_noop("Import answers"), _look, _template)
