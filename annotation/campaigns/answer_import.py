"""Answers collected elsewhere, and gold answers, from tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.utils.translation import gettext, gettext_noop

from annotation.campaigns import updates
from annotation.campaigns.task_files import ABOUT, ABOUT_COLUMNS, TaskFinder, describe
from crowd.answer_files.answer_tables import COUNTED, LABEL, TASK, WORKER, standing
from crowd.answer_files.importing import UNASKED, AnswerBatch, spellings_by_question
from crowd.answers import provenance
from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Campaign, Task
from kataribe.core.db.bulk import by_amount
from kataribe.core.errors import InputError
from kataribe.core.files.exports import Export
from kataribe.core.files.tables import TABLE_SUFFIXES, Column, plain_id, read_table
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import RECORDS_CHECKED, Record
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.sources import NamedPath, Source, table_sources

_SOURCE = Column("source", False, ("出どころ", "出典"))
_COLUMNS = [TASK, WORKER, LABEL, *ABOUT_COLUMNS, COUNTED, _SOURCE, Column("time", False)]
_GOLD_COLUMNS = [TASK, replace(LABEL, aliases=(*LABEL.aliases, "正解")), *ABOUT_COLUMNS, _SOURCE]


def import_answers(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    added = 0
    while True:
        batch = _read(campaign, files, progress)
        if (new := batch.store(progress)) or batch.excluded or batch.marked:
            updates.update_campaign(campaign_id, progress)
        added += new
        # Screening answers in the file may have made the tasks that its other rows answer.
        if not (batch.unasked and new):
            break
    summary = message("Read {read:,} answers; {added:,} were new.", read=batch.rows_read, added=added)
    return Outcome(joined([summary, *batch.notes()]), campaign.get_absolute_url())


def _read(campaign: Campaign, files: Sequence[NamedPath], progress: Progress) -> AnswerBatch:
    batch, finder = AnswerBatch(campaign), TaskFinder(campaign)
    for source in table_sources(files, TABLE_SUFFIXES):
        batch.read(
            read_table(source, _COLUMNS, any_size=True), ["task", *ABOUT], finder.find, progress=progress
        )
    return batch


def import_gold(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    finder, spellings = TaskFinder(campaign), spellings_by_question()
    gold: dict[int, int] = {}
    for source in table_sources(files, TABLE_SUFFIXES):
        for row in read_table(source, _GOLD_COLUMNS):
            task, question = finder.find(row, may_be_unasked=False)
            label = spellings[question].place(row, row["label"])
            if provenance.is_artificial(row["source"]):
                raise row.error(
                    "Gold is an admin's answer, but this is “{value}”. Import it as an ordinary answer.",
                    value=row["source"],
                )
            if gold.setdefault(task, label) != label:
                raise row.error("An earlier row gives this task another label.")
    if not gold:
        raise InputError("The table has no rows under its header.", source=files[0].name)
    with slots.locked(campaign_id) as locked:
        for label, task_ids in by_amount(gold):
            Task.objects.filter(pk__in=task_ids).update(gold=label, changed=locked.changes + 1)
        lifecycle.replan(locked)
    summary = message("Stored the known answers of {count:,} tasks.", count=len(gold))
    return Outcome(summary, campaign.get_absolute_url())


@job("import_answers", gettext_noop("Import answers"))
def import_tables(
    campaign_id: int, gold: bool, files: Sequence[NamedPath], progress: Progress = SILENT
) -> Outcome:
    return (import_gold if gold else import_answers)(campaign_id, files, progress)


def _look(source: Source, campaign_id: int, gold: bool) -> Iterator[Record]:
    if not source.is_among(TABLE_SUFFIXES):
        return
    rows = list(islice(read_table(source, _GOLD_COLUMNS if gold else _COLUMNS), RECORDS_CHECKED))
    finder = TaskFinder(Campaign.objects.get(pk=campaign_id), rows)
    spellings = spellings_by_question()
    for row in rows:
        task, question = finder.find(row, may_be_unasked=not gold)
        wording, label = finder.questions[question].local, spellings[question].place(row, row["label"])
        about = (row["sentence"], "", row["word"]) if task == UNASKED else finder.items[finder.tasks[task][0]]
        standing(row)
        yield {
            gettext("Task"): gettext("Not asked yet") if task == UNASKED else task,
            gettext("Sentence"): about[0],
            gettext("Word"): about[2],
            gettext("Feature"): wording["name"],
            gettext("Worker"): plain_id(row["worker"]),
            gettext("The right answer") if gold else gettext("The answer"): wording["choices"][label],
        }


def _template(campaign_id: int) -> Export:
    tasks = Task.objects.filter(campaign=campaign_id).exclude(status=Task.Status.VOID).order_by("pk")
    first = list(tasks.values_list("pk", "item", "question__key")[:10])
    about = describe(item for _, item, _ in first)
    rows = [(pk, "", "", *about[item], key) for pk, item, key in first]
    return Export("answers", ["task", "worker", "label", *ABOUT], rows)


IMPORTER = Importer(import_tables, _look, _template)
