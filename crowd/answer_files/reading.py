"""The one reader of tables of answers: a campaign's own, a platform's, gold, and those given to `infer`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from crowd.answer_files.labels import spellings_by_question
from crowd.answers import provenance
from kataribe.core.files.table_lines import Lines
from kataribe.core.files.table_reading import (
    Block,
    Column,
    MissingColumnsError,
    Row,
    Table,
    fold,
    plain_id,
    read_table,
)
from kataribe.core.files.table_writing import guard
from kataribe.core.sources import Source, located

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
SOURCE = Column("source", False, ("出どころ", "出典"))
TIME = Column("time", required=False)
_STANDINGS = {
    **dict.fromkeys(("", "yes", "true", "1", "はい"), "yes"),
    **dict.fromkeys(("no", "false", "0", "いいえ"), "no"),
    **dict.fromkeys(("excluded", "rejected", "除外"), "excluded"),
}

TaskOf = Callable[[Row], tuple[int, int]]  # The task that a row answers, and its question.


def standing(row: Row) -> str:
    """Return whether the row's answer is counted: yes, no or excluded."""
    if found := _STANDINGS.get(fold(row["counted"])):
        return found
    raise row.error("The column “counted” holds “{value}”, not yes, no or excluded.", value=row["counted"])


def source_of(row: Row) -> str:
    with located(row.table.name, row.number):
        source = provenance.parse(row["source"]) or provenance.CROWD
    if source == provenance.SETTLED:
        raise row.error("A settled answer is no worker's. Import it as gold.")
    return source


class Answer(NamedTuple):
    row: Row
    task: int
    question: int
    worker: str
    label: int


@dataclass(frozen=True)
class Layout:
    """A layout names the columns of a table of answers. Those in `about` help to find a row's task."""

    task: Column = TASK
    worker: Column = WORKER
    label: Column = LABEL
    about: Sequence[Column] = ()
    others: Sequence[Column] = ()
    may_be_wide: bool = False  # With a row for each task and a column for each worker.

    def table(self, source: Source) -> Table:
        columns = [self.task, self.worker, self.label, *self.about, *self.others]
        try:
            return read_table(source, columns, any_size=True)
        except MissingColumnsError as not_long:
            if not self.may_be_wide:
                raise
            return _made_long(source, not_long)

    def answers(self, source: Source, task_of: TaskOf) -> Iterator[Answer]:
        """Yield the answers one by one, for a preview or a small table."""
        spellings = spellings_by_question()
        for row in self.table(source):
            task, question = task_of(row)
            standing(row)
            label = spellings[question].place(row, row[self.label.name])
            yield Answer(row, task, question, plain_id(row[self.worker.name]), label)

    def blocks(
        self,
        table: Table,
        task_of: Callable[[Row], object],
        worker_of: Callable[[Row, str], object],
        label_of: Callable[[Row, str], object],
    ) -> Iterator[Block]:
        """Yield millions of answers as columns. Each function is called once for each distinct value."""
        worker, label = self.worker.name, self.label.name
        return table.blocks(
            ([column.name for column in (self.task, *self.about)], task_of),
            ([worker, "counted", "source"], lambda row: worker_of(row, plain_id(row[worker]))),
            ([label, "counted"], lambda row: label_of(row, row[label])),
        )


def _made_long(source: Source, not_long: MissingColumnsError) -> Table:
    """Return a wide table with a row for each answer."""
    try:
        wide = read_table(source, [TASK, replace(WORKER, required=False), replace(LABEL, required=False)])
    except MissingColumnsError:
        raise not_long from None
    if len(wide.positions) > 1:  # A long table with one misnamed column must not pass for a wide one.
        raise not_long
    workers = [
        (at, guard(name)) for at, name in enumerate(wide.header) if name and at != wide.positions["task"]
    ]

    def lines() -> Lines:
        seen = set()
        for row in wide:
            if row["task"] in seen:
                raise not_long
            seen.add(row["task"])
            task = guard(row["task"])
            yield from (
                (row.number, [task, name, guard(row.cells[at])]) for at, name in workers if row.cells[at]
            )

    positions = {"task": 0, "worker": 1, "label": 2}
    return Table(source.name, list(positions), positions, [], lines(), {}, [])
