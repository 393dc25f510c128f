"""A model's predictions from tables: probabilities, or labels with a confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import isclose

from django.urls import reverse_lazy
from django.utils.translation import gettext, gettext_noop

from annotation.campaigns import task_files
from annotation.campaigns.task_files import ABOUT_COLUMNS, TaskFinder
from annotation.changes import CHANGES
from crowd.answer_files.importing import UNASKED
from crowd.answer_files.labels import Spellings, spellings_by_question
from crowd.answer_files.reading import LABEL
from crowd.campaigns import predictions
from crowd.models import Campaign, Task
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import (
    TABLE_SUFFIXES,
    Column,
    MissingColumnsError,
    Row,
    parse_number,
    read_table,
)
from kataribe.core.files.table_writing import Export
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import RECORDS_CHECKED, Record
from kataribe.core.jobs.progress import SILENT, Link, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.sources import NamedPath, Source, table_sources

_COLUMNS = [
    Column("task", False, ("task_id", "タスク")),
    *ABOUT_COLUMNS,
    replace(LABEL, required=False, aliases=(*LABEL.aliases, "prediction", "予測")),
    Column("confidence", False, ("probability", "score", "確信度")),
    *(Column(change, False, (f"p_{change}", f"prob_{change}")) for change in CHANGES),
]
_ROUNDING = 0.03

Guess = tuple[int, int, list[float]]  # The task, its question and the probabilities.


def from_label(place: int, confidence: float) -> list[float]:
    """Give the label its confidence, and share the rest evenly. It never falls below the other labels."""
    confidence = max(confidence, 1 / len(CHANGES))
    return [
        confidence if at == place else (1 - confidence) / (len(CHANGES) - 1) for at in range(len(CHANGES))
    ]


def _probability(row: Row, column: str) -> float:
    text = row[column].rstrip("%％")
    number = parse_number(text)
    if number is not None and text != row[column]:
        number /= 100
    if number is None or not 0 <= number <= 1:
        raise row.error("“{value}” is not a probability from 0 to 1.", value=row[column])
    return number


def _probabilities(row: Row, spellings: Spellings) -> list[float]:
    if not any(row[change] for change in CHANGES):
        confidence = _probability(row, "confidence") if row["confidence"] else 1
        return from_label(spellings.place(row, row["label"]), confidence)
    given = [_probability(row, change) if row[change] else 0 for change in CHANGES]
    if not isclose(total := sum(given), 1, abs_tol=_ROUNDING):
        raise row.error("The probabilities add up to {total}, not to 1.", total=f"{total:g}")
    return [each / total for each in given]


def _rows(source: Source) -> Iterator[Row]:
    """Yield the rows that hold a prediction, so that a table of tasks may be filled in only in part."""
    by_number = [replace(_COLUMNS[0], required=True, may_be_empty=True), *_COLUMNS[1:]]
    by_sentence = [replace(column, required=column.name in ("sentence", "feature")) for column in _COLUMNS]
    try:
        table = read_table(source, by_number, any_size=True)
    except MissingColumnsError:
        table = read_table(source, by_sentence, any_size=True)
    if not table.positions.keys() & {"label", *CHANGES}:
        raise InputError(
            "The table needs the column label, or the columns {columns}.",
            source=source.name,
            columns=", ".join(CHANGES),
        )
    return (row for row in table if any(row[name] for name in ("label", "confidence", *CHANGES)))


def _guesses(rows: Iterator[Row], finder: TaskFinder) -> Iterator[tuple[Row, Guess]]:
    spellings = spellings_by_question()
    for row in rows:
        task, question = finder.find(row)
        if tuple(spellings[question].choices) == CHANGES:  # Screening is left to people.
            yield row, (task, question, _probabilities(row, spellings[question]))


@job("import_predictions", gettext_noop("Import predictions"))
def import_predictions(campaign_id: int, files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    campaign = Campaign.objects.get(pk=campaign_id)
    finder, unasked = TaskFinder(campaign), 0
    found: dict[int, list[float]] = {}
    for source in table_sources(files, TABLE_SUFFIXES):
        for row, (task, _, guess) in _guesses(_rows(source), finder):
            progress(gettext("Import predictions"), len(found))
            if task == UNASKED:
                unasked += 1
            elif found.setdefault(task, guess) != guess:
                raise row.error("An earlier row gives this task another prediction.")
    predictions.store(campaign_id, found)
    notes = [message("Stored predictions for {count:,} tasks.", count=len(found))]
    if unasked:
        notes.append(
            message("{count:,} rows have no task yet. Import the file again after screening.", count=unasked)
        )
    return Outcome(joined(notes), page_of(campaign_id))


def page_of(campaign_id: int) -> Link:
    return reverse_lazy("predictions", args=[campaign_id])


def _read(source: Source, campaign_id: int) -> Iterator[tuple[Guess, TaskFinder]]:
    rows = list(islice(_rows(source), RECORDS_CHECKED))
    finder = TaskFinder(Campaign.objects.get(pk=campaign_id), rows)
    return ((guess, finder) for _, guess in _guesses(iter(rows), finder))


def _describe(found: tuple[Guess, TaskFinder]) -> Record:
    (task, question, guess), finder = found
    wording = finder.questions[question].local
    sentence, _, word = (gettext("Not asked yet"), "", "") if task == UNASKED else finder.about(task)
    return {
        gettext("Sentence"): sentence,
        gettext("Word"): word,
        gettext("Feature"): wording["name"],
        **{label: f"{share:.2f}" for label, share in zip(wording["choices"], guess, strict=True)},
    }


def _template(campaign_id: int) -> Export:
    tasks = Task.objects.filter(campaign=campaign_id, question__feature__isnull=False)
    return task_files.template("predictions", tasks, ["label", "confidence"])


IMPORTER = Importer(import_predictions, _read, _describe, _template)
