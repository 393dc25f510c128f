"""Any table of answers, read for a model without a database."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from crowd import labels
from kataribe.core.errors import InputError
from kataribe.core.sources import NamedPath, Source, table_sources
from kataribe.core.tables import TABLE_SUFFIXES, Column, MissingColumnsError, fold, plain_id, read_table

TASK = Column("task", aliases=("task_id", "item", "question", "タスク", "タスクID", "設問ID"))
WORKER = Column("worker", aliases=("worker_id", "annotator", "performer", "ワーカー", "作業者", "回答者"))
LABEL = Column("label", aliases=("answer", "ラベル", "回答"))
COUNTED = Column("counted", required=False)


def says_no(cell: str) -> bool:
    return bool(cell) and fold(cell) in ("no", "false", "0", "excluded")


@dataclass
class Triples:
    tasks: list[str] = field(default_factory=list)
    workers: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    def add(self, task: str, worker: str, label: str) -> None:
        self.tasks.append(sys.intern(task))
        self.workers.append(sys.intern(worker))
        self.labels.append(sys.intern(label))


def read(file: NamedPath, classes: Sequence[str] = ()) -> tuple[Triples, list[str]]:
    """The answers, and their classes: those given, or else those seen."""
    triples, first_seen = Triples(), dict[str, tuple[str, int]]()
    for source in table_sources([file], TABLE_SUFFIXES):
        for task, worker, label, row in _answers(source):
            label = plain_id(label)
            triples.add(plain_id(task), plain_id(worker), label)
            if label not in first_seen:
                first_seen[label] = source.name, row
    if not triples.tasks:
        raise InputError("The table has no rows under its header.", source=file.name)

    meaning = labels.meanings(list(first_seen), classes)
    for label, (name, row) in first_seen.items():
        if label not in meaning:
            raise InputError(
                "The label “{label}” is none of: {choices}.",
                source=name,
                row=row,
                label=label,
                choices=", ".join(classes),
            )
    if any(label != meant for label, meant in meaning.items()):
        triples.labels = [meaning[label] for label in triples.labels]
    return triples, list(classes) or labels.classes_for(set(meaning.values()))


def _answers(source: Source) -> Iterator[tuple[str, str, str, int]]:
    try:
        table = read_table(source, [TASK, WORKER, LABEL, COUNTED])
    except MissingColumnsError as error:
        yield from _wide_answers(source, error)
        return
    task, worker, label = table.required
    counted = table.positions.get("counted")
    for row in table:
        cells = row.cells
        if counted is None or not says_no(cells[counted]):
            yield cells[task], cells[worker], cells[label], row.number


def _wide_answers(source: Source, not_long: InputError) -> Iterator[tuple[str, str, str, int]]:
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
        yield from ((row["task"], name, row.cells[at], row.number) for at, name in columns if row.cells[at])
