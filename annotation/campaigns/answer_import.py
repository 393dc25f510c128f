"""Answers collected elsewhere, and gold answers, from tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from django.utils.translation import gettext, gettext_noop

from annotation.campaigns import task_files, updates
from annotation.campaigns.task_files import ABOUT_COLUMNS, TaskFinder
from crowd.answer_files.importing import UNASKED, AnswerBatch
from crowd.answer_files.reading import COUNTED, LABEL, SOURCE, TIME, Answer, Layout
from crowd.answers import provenance
from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Campaign, Task
from kataribe.core.db.bulk import by_amount
from kataribe.core.files.table_reading import TABLE_SUFFIXES, Column
from kataribe.core.files.table_writing import Export
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import RECORDS_CHECKED, Record
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.sources import NamedPath, Source, table_sources

_ANSWERS = Layout(about=ABOUT_COLUMNS, others=[COUNTED, SOURCE, TIME])
_GOLD = Layout(
    worker=Column("worker", required=False),
    label=replace(LABEL, aliases=(*LABEL.aliases, "正解")),
    about=ABOUT_COLUMNS,
    others=[SOURCE],
)


def import_answers(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    added = 0
    while True:
        batch, finder = AnswerBatch(campaign), TaskFinder(campaign)
        for source in table_sources(files, TABLE_SUFFIXES):
            batch.read(source, _ANSWERS, finder.find, progress)
        if (new := batch.store(progress)) or batch.excluded or batch.marked:
            updates.catch_up(campaign_id, progress)
        added += new
        # Screening answers in the file may have made the tasks that its other rows answer.
        if not (batch.unasked and new):
            break
    summary = message("Read {read:,} answers; {added:,} were new.", read=batch.rows_read, added=added)
    return Outcome(joined([summary, *batch.notes()]), campaign)


def import_gold(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    task_of = partial(TaskFinder(campaign).find, may_be_unasked=False)
    gold: dict[int, int] = {}
    for source in table_sources(files, TABLE_SUFFIXES):
        for row, task, _, _, label in _GOLD.answers(source, task_of):
            if provenance.is_artificial(row["source"]):
                raise row.error(
                    "Gold is an admin's answer, but this is “{value}”. Import it as an ordinary answer.",
                    value=row["source"],
                )
            if gold.setdefault(task, label) != label:
                raise row.error("An earlier row gives this task another label.")
    with slots.locked(campaign_id) as locked:
        for label, task_ids in by_amount(gold):
            Task.objects.filter(pk__in=task_ids).update(gold=label, changed=locked.changes + 1)
        lifecycle.replan(locked)
    summary = message("Stored the known answers of {count:,} tasks.", count=len(gold))
    return Outcome(summary, campaign)


@job("import_answers", gettext_noop("Import answers"))
def import_tables(
    campaign_id: int, gold: bool, files: Sequence[NamedPath], progress: Progress = SILENT
) -> Outcome:
    return (import_gold if gold else import_answers)(campaign_id, files, progress)


def _read(source: Source, campaign_id: int, gold: bool) -> Iterator[tuple[Answer, TaskFinder]]:
    """Yield the first answers, loading only the tasks that they may mean."""
    layout = _GOLD if gold else _ANSWERS
    rows = list(islice(layout.table(source), RECORDS_CHECKED))
    finder = TaskFinder(Campaign.objects.get(pk=campaign_id), rows)
    for answer in islice(layout.answers(source, partial(finder.find, may_be_unasked=not gold)), len(rows)):
        yield answer, finder


def _describe(found: tuple[Answer, TaskFinder]) -> Record:
    (row, task, question, worker, label), finder = found
    wording = finder.questions[question].local
    sentence, _, word = (row["sentence"], "", row["word"]) if task == UNASKED else finder.about(task)
    return {
        gettext("Task"): gettext("Not asked yet") if task == UNASKED else task,
        gettext("Sentence"): sentence,
        gettext("Word"): word,
        gettext("Feature"): wording["name"],
        gettext("Worker"): worker,
        gettext("The answer") if worker else gettext("The right answer"): wording["choices"][label],
    }


def _template(campaign_id: int) -> Export:
    return task_files.template("answers", Task.objects.filter(campaign=campaign_id), ["worker", "label"])


IMPORTER = Importer(import_tables, _read, _describe, _template)
