"""Any table of answers, read for a model without a database."""

import sys
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from crowd.answer_files import labels
from crowd.inference.ids import Ints
from kataribe.core.errors import InputError
from kataribe.core.files.tables import (
    TABLE_SUFFIXES,
    Column,
    MissingColumnsError,
    Row,
    fold,
    plain_id,
    read_table,
)
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.sources import NamedPath, Source, table_sources

TASK = Column(
    "task",
    aliases=("task_id", "item", "question", "タスク", "タスクID", "タスク番号", "設問", "設問ID"),
    holds_ids=True,
)
WORKER = Column(
    "worker",
    aliases=(
        "worker_id",
        "annotator",
        "performer",
        "ワーカー",
        "ワーカーID",
        "作業者",
        "作業者ID",
        "回答者",
        "回答者ID",
    ),
    holds_ids=True,
)
LABEL = Column("label", aliases=("answer", "ラベル", "回答", "答え"))
COUNTED = Column("counted", required=False)
_STANDINGS = {
    **dict.fromkeys(("", "yes", "true", "1", "はい"), "yes"),
    **dict.fromkeys(("no", "false", "0", "いいえ"), "no"),
    **dict.fromkeys(("excluded", "rejected", "除外"), "excluded"),
}


def standing(row: Row) -> str:
    """Whether the row's answer is counted: yes, no or excluded."""
    if found := _STANDINGS.get(fold(row["counted"])):
        return found
    raise row.error("The column “counted” holds “{value}”, not yes, no or excluded.", value=row["counted"])


@dataclass
class Triples:
    """Tasks and workers are places in the lists of their names."""

    tasks: Ints
    workers: Ints
    labels: list[str]
    classes: list[str]
    task_names: list[str]
    worker_names: list[str]


class _Gatherer:
    def __init__(self) -> None:
        self.tasks, self.workers, self.labels = array("i"), array("i"), list[str]()
        self.task_places: dict[str, int] = {}
        self.worker_places: dict[str, int] = {}
        self.first_seen: dict[str, tuple[str, int]] = {}

    def read(self, source: Source, progress: Progress) -> None:
        try:
            table = read_table(source, [TASK, WORKER, LABEL, COUNTED], any_size=True)
        except MissingColumnsError as error:
            for row, worker, label in _wide_answers(source, error):
                self.tasks.append(self._task(row))
                self.workers.append(self._worker(worker))
                self.labels.append(self._label(row, label))
            return
        for _, (tasks, workers, given) in table.blocks(
            (["task"], self._task),
            (["worker"], lambda row: self._worker(row["worker"])),
            (
                ["label", "counted"],
                lambda row: self._label(row, row["label"]) if standing(row) == "yes" else "",
            ),
        ):
            self.tasks.extend(compress(tasks, given))
            self.workers.extend(compress(workers, given))
            self.labels.extend(filter(None, given))
            progress(source.name, len(self.labels))

    def _task(self, row: Row) -> int:
        return self.task_places.setdefault(plain_id(row["task"]), len(self.task_places))

    def _worker(self, name: str) -> int:
        return self.worker_places.setdefault(plain_id(name), len(self.worker_places))

    def _label(self, row: Row, label: str) -> str:
        label = sys.intern(plain_id(label))
        self.first_seen.setdefault(label, (row.table.name, row.number))
        return label


def read(
    file: NamedPath, classes: Sequence[str], usual: Mapping[str, str], progress: Progress = SILENT
) -> Triples:
    """Read a table. `usual` holds the classes that tables usually have, with their other spellings."""
    found = _Gatherer()
    for source in table_sources([file], TABLE_SUFFIXES):
        found.read(source, progress)
    if not found.labels:
        raise InputError("The table has no rows under its header.", source=file.name)

    seen = list(found.first_seen)
    classes = classes or _classes_of(seen, usual)
    meaning = labels.meanings(seen, classes, usual)
    for label, (name, row) in found.first_seen.items():
        if label not in meaning:
            raise InputError(
                "The label “{label}” is none of: {choices}.",
                source=name,
                row=row,
                label=label,
                choices=", ".join(classes),
            )
    return Triples(
        np.asarray(found.tasks),
        np.asarray(found.workers),
        list(map(meaning.__getitem__, found.labels)),
        list(classes),
        list(found.task_places),
        list(found.worker_places),
    )


def _classes_of(seen: Sequence[str], usual: Mapping[str, str]) -> list[str]:
    """Return all the usual classes if the labels are among them, and otherwise the labels as typed."""
    meant = list(labels.meanings(seen, list(usual), usual).values())
    # Without the second test, one mistyped label would make two spellings of a class into two classes.
    return list(usual) if len(meant) == len(seen) or 1 < len(set(meant)) < len(meant) else sorted(seen)


def _wide_answers(source: Source, not_long: InputError) -> Iterator[tuple[Row, str, str]]:
    """A row a task and a column a worker."""
    try:
        table = read_table(source, [TASK, replace(WORKER, required=False), replace(LABEL, required=False)])
    except MissingColumnsError:
        raise not_long from None
    if len(table.positions) > 1:  # A long table with one misnamed column must not pass for a wide one.
        raise not_long
    columns = [(at, name) for at, name in enumerate(table.header) if name and at != table.positions["task"]]
    seen = set()
    for row in table:
        if row["task"] in seen:
            raise not_long
        seen.add(row["task"])
        yield from ((row, name, row.cells[at]) for at, name in columns if row.cells[at])
