"""Answers from a file: all checked first, then stored in short transactions."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

import numpy as np
from django.utils.translation import gettext, gettext_noop

from crowd.answer_files import labels, storing
from crowd.answer_files.reading import Layout, TaskOf, source_of, standing
from crowd.answers import answer_arrays, provenance
from crowd.leasing import slots
from crowd.models import (
    ANSWERED,
    AnswerSource,
    Assignment,
    Campaign,
    Enrollment,
    Reason,
    Worker,
)
from crowd.privacy import erased_ids, pseudonyms
from crowd.quality import exclusion
from kataribe.core.db.bulk import CHUNK_ROWS
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import Row
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.messages import Text, message
from kataribe.core.sources import Source

UNASKED = 0  # In place of a task, for a row that is to be left out.

_MAX_NAME = 200
_MAX_SOURCES = 100
_COUNTED, _SURPLUS = int(Assignment.State.COUNTED), int(Assignment.State.SURPLUS)
_TASK, _WORKER, _LABEL, _STATE, _TIME, _SOURCE, _FILE, _ROW = range(8)  # The first six are what is stored.
_LATEST = 2**32  # In seconds since 1970.


class AnswerBatch:
    """A batch holds the answers read from files until they are stored.

    With a platform, workers' names are its ids, and each gets a pseudonym. A check is a negative task.
    """

    def __init__(self, campaign: Campaign, platform: str = "") -> None:
        self.campaign = campaign
        self.field, self.prefix = ("platform_id", f"{platform}:") if platform else ("name", "")
        self.spellings = labels.spellings_by_question()
        self.workers: dict[str, int] = {}
        self.names = {} if platform else pseudonyms.names()
        self.sources = {provenance.CROWD: 0}
        self.real: set[str] = set()  # The workers with an answer that is not simulated.
        self.excluded: set[str] = set()
        self.rows_read = self.unasked = self.erased = self.marked = 0
        self._files: list[str] = []
        self._unmarked: list[answer_arrays.Ints] = []  # These give stored answers their source.
        self._blocks: list[answer_arrays.Ints] = []

    def read(self, source: Source, layout: Layout, task_of: TaskOf, progress: Progress = SILENT) -> None:
        table = layout.table(source)
        step, time = gettext("Reading answers"), table.positions.get("time")
        places = {pk: spellings.places for pk, spellings in self.spellings.items()}
        for lines, (asked, who, typed) in layout.blocks(table, task_of, self._worker, lambda row, text: text):
            block, questions = np.zeros((_ROW + 1, len(lines)), np.int64), [question for _, question in asked]
            block[_TASK] = [task for task, _ in asked]
            block[[_WORKER, _STATE, _SOURCE]] = answer_arrays.as_array(who, 3).T
            block[_FILE], block[_ROW] = len(self._files), [number for number, _ in lines]
            block[_LABEL] = [places[pk].get(text, -1) for pk, text in zip(questions, typed, strict=True)]
            for at in np.flatnonzero(block[_LABEL] < 0).tolist():
                block[_LABEL, at] = self.spellings[questions[at]].place(Row(table, *lines[at]), typed[at])
            if time is not None:
                times = [cells[time] for _, cells in lines]
                block[_TIME] = list(map({text: _seconds(text) for text in set(times)}.__getitem__, times))
            self._blocks.append(block.T[block[_TASK] != UNASKED])
            self.rows_read += len(lines)
            self.unasked += len(lines) - len(self._blocks[-1])
            progress(step, self.rows_read)
        self._files.append(table.name)

    def _worker(self, row: Row, name: str) -> tuple[int, int, int]:
        """Return the worker's place, the answer's state and its source's place."""
        name, counted, source = self.names.get(name, name), standing(row), source_of(row)
        if len(name) > _MAX_NAME:
            raise row.error("A worker's name has at most {most} characters.", most=_MAX_NAME)
        if source not in self.sources and len(self.sources) > _MAX_SOURCES:
            raise row.error(
                "The column “source” names over {most} kinds of answer. Rename it if it has another use.",
                most=_MAX_SOURCES,
            )
        if source != provenance.SIMULATED:
            self.real.add(name)
        if counted == "excluded":
            self.excluded.add(name)
        place = self.workers.setdefault(name, len(self.workers))
        state = _SURPLUS if counted == "no" else _COUNTED
        return place, state, self.sources.setdefault(source, len(self.sources))

    def new_rows(self, progress: Progress = SILENT) -> list[answer_arrays.Ints]:
        """Return the rows that are neither repeats nor stored already, in chunks of whole tasks."""
        self._blocks = [np.concatenate(self._blocks)]
        (rows,) = self._blocks
        if erased := erased_ids.among(self.campaign.pk if self.prefix else erased_ids.NAMES, self.workers):
            theirs = np.isin(rows[:, _WORKER], [self.workers[name] for name in erased])
            rows, self.erased = rows[~theirs], int(theirs.sum())
        place = {pk: self.workers[name] for name, pk in self._known(list(self.workers)).items()}
        places = np.full(max(place, default=0) + 2, -1)  # The last is for any later worker.
        places[list(place)] = list(place.values())
        checks = answer_arrays.read_check_answers([self.campaign.pk], counted_only=False)
        new, done = [], 0
        for chunk in _by_task(rows):
            progress(gettext("Comparing with the stored answers"), done, len(rows))
            stored, source_ids = answer_arrays.read_with_sources(np.unique(chunk[:, _TASK]), states=ANSWERED)
            if len(stored) and chunk[:, _SOURCE].any():
                crowds = stored.where(provenance.resolve(stored.workers, source_ids)[0] == 0)
                pairs = crowds.tasks * (len(self.workers) + 1) + places.take(crowds.workers, mode="clip")
                given = chunk[:, _TASK] * (len(self.workers) + 1) + chunk[:, _WORKER]
                self._unmarked.append(chunk[(chunk[:, _SOURCE] > 0) & np.isin(given, pairs)])
            stored = stored.joined(checks) if chunk[0, _TASK] < 0 else stored
            stored.workers = places.take(stored.workers, mode="clip")
            stored = stored.where(stored.workers >= 0)
            new.append(self._new_among(chunk, self._not_overruled(chunk, stored, place)))
            done += len(chunk)
        return [chunk for chunk in new if len(chunk)]

    def _not_overruled(
        self, rows: answer_arrays.Ints, stored: answer_arrays.AnswerArrays, place: dict[int, int]
    ) -> answer_arrays.AnswerArrays:
        """Leave out a borrowed answer if its worker gave this campaign another, which takes its place."""
        copies = Assignment.objects.filter(borrowed=True, task__in=np.unique(rows[:, _TASK]).tolist())
        if not (self.campaign.reuses and len(stored) and copies.exists()):
            return stored
        given = {(task, worker): label for task, worker, label in rows[:, :_STATE].tolist()}
        overruled = [
            task * len(self.workers) + place[worker]
            for task, worker, label in copies.values_list("task", "enrollment__worker", "label")
            if given.get((task, place.get(worker)), label) != label
        ]
        return stored.where(~np.isin(stored.tasks * len(self.workers) + stored.workers, overruled))

    def _new_among(self, rows: answer_arrays.Ints, stored: answer_arrays.AnswerArrays) -> answer_arrays.Ints:
        """Return the new rows. Two labels from one worker for one task are refused."""
        every, offset = stored.joined(answer_arrays.AnswerArrays(*rows.T[:_STATE])), len(stored)
        pairs = every.tasks * len(self.workers) + every.workers
        _, firsts, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        # A platform may put one check to a worker again and again; the first answer stands.
        for clash in np.flatnonzero((every.labels != every.labels[firsts][inverse]) & (every.tasks > 0))[:1]:
            earlier = firsts[inverse[clash]] - offset
            self._refuse(rows[clash - offset], rows[earlier] if earlier >= 0 else None)
        return rows[np.sort(firsts[firsts >= offset]) - offset, :_FILE]

    def _refuse(self, row: answer_arrays.Ints, earlier: answer_arrays.Ints | None) -> None:
        source, number, worker = self._files[row[_FILE]], int(row[_ROW]), list(self.workers)[row[_WORKER]]
        if earlier is None:
            raise InputError(
                "“{worker}” already has another answer to this task stored.",
                source=source,
                row=number,
                worker=worker,
            )
        raise InputError(
            "“{worker}” answers this task differently in row {other} of {file}. Keep one.",
            source=source,
            row=number,
            worker=worker,
            other=earlier[_ROW],
            file=self._files[earlier[_FILE]],
        )

    def _known(self, names: list[str]) -> dict[str, int]:
        found = {}
        for batch in batched(names, CHUNK_ROWS):
            stored = {f"{self.field}__in": [self.prefix + name for name in batch], f"{self.field}__gt": ""}
            for name, pk in Worker.objects.filter(**stored).values_list(self.field, "pk"):
                found[name.removeprefix(self.prefix)] = pk
        return found

    def _enrol(self, names: list[str]) -> answer_arrays.Ints:
        """Enrol these workers, and return the enrolments by place. A name is one person everywhere."""
        enrollments = np.zeros(len(self.workers), np.int64)
        for batch in batched(names, CHUNK_ROWS):
            with slots.locked(self.campaign.pk):
                new = [
                    Worker(**{self.field: self.prefix + name}, simulated=name not in self.real)
                    for name in batch
                ]
                Worker.objects.bulk_create(new, ignore_conflicts=True)
                ids = self._known(batch)
                joining = [Enrollment(campaign=self.campaign, worker_id=ids[name]) for name in batch]
                Enrollment.objects.bulk_create(joining, ignore_conflicts=True)
                enrolled = dict(
                    self.campaign.enrollments.filter(worker__in=ids.values()).values_list("worker", "pk")
                )
            enrollments[[self.workers[name] for name in batch]] = [enrolled[ids[name]] for name in batch]
        return enrollments

    def store(self, progress: Progress = SILENT) -> int:
        chunks = self.new_rows(progress)
        answering = np.zeros(len(self.workers), bool)
        for chunk in (*chunks, *self._unmarked):
            answering[chunk[:, _WORKER]] = True
        enrollments = self._enrol([name for name, place in self.workers.items() if answering[place]])
        self._exclude()
        simulated = self.campaign.enrollments.filter(worker__simulated=True).values_list("pk", flat=True)
        # An answer stores its source only where its worker does not tell it.
        usual = np.where(np.isin(enrollments, list(simulated)), self.sources.get(provenance.SIMULATED, -1), 0)
        for chunk in (*chunks, *self._unmarked):
            own = chunk[:, _SOURCE] != usual[chunk[:, _WORKER]]
            chunk[own, _SOURCE], chunk[~own, _SOURCE] = self._source_ids(chunk[own, _SOURCE]), 0
            chunk[:, _WORKER] = enrollments[chunk[:, _WORKER]]
        self.marked = sum(storing.mark(self.campaign.pk, chunk) for chunk in self._unmarked if len(chunk))
        added = 0
        for number, chunk in enumerate(chunks):
            progress(gettext("Storing answers"), number, len(chunks))
            with slots.locked(self.campaign.pk, bulk=len(chunks) > 1) as campaign:
                added += storing.add(campaign, chunk)
        return added

    def _source_ids(self, places: answer_arrays.Ints) -> answer_arrays.Ints:
        names, ids = list(self.sources), np.zeros(len(self.sources), np.int64)
        for place in np.unique(places).tolist():
            ids[place] = AnswerSource.objects.get_or_create(name=names[place])[0].pk
        return ids[places]

    def notes(self) -> list[Text]:
        """Return what else happened, for the message at the end."""
        unasked = gettext_noop("{count:,} were left out: this campaign does not ask their questions.")
        erased = gettext_noop("{count:,} were left out: their workers' identities have been erased.")
        marked = gettext_noop("{count:,} stored answers were given their source.")
        return [
            message(note, count=count)
            for note, count in ((unasked, self.unasked), (erased, self.erased), (marked, self.marked))
            if count
        ]

    def _exclude(self) -> None:
        """Exclude the workers whom the files exclude, unless an admin has reinstated them."""
        for workers in batched(self._known(list(self.excluded)).values(), CHUNK_ROWS):
            for enrollment in self.campaign.enrollments.filter(
                worker__in=workers, cleared=False, excluded=False
            ):
                with slots.locked(self.campaign.pk) as campaign:
                    exclusion.exclude(campaign, enrollment, Reason.ADMIN)
        exclusion.recount(self.campaign.pk)


def _seconds(text: str) -> int:
    """Return the seconds since 1970, or zero unless the cell holds a time with its zone."""
    with suppress(ValueError):
        time = datetime.fromisoformat(text.strip())
        if time.tzinfo and 0 < time.timestamp() < _LATEST:
            return int(time.timestamp())
    return 0


def _by_task(rows: answer_arrays.Ints) -> Iterator[answer_arrays.Ints]:
    """Split the rows into chunks of whole tasks, so that surplus takes no counted answer's slot."""
    order = np.argsort(rows[:, _TASK], kind="stable")
    tasks = rows[order, _TASK]
    starts = np.unique(np.searchsorted(tasks, tasks[::CHUNK_ROWS])).tolist()
    return (rows[order[start:end]] for start, end in pairwise([*starts, len(rows)]))
