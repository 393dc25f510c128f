"""Validate answers and hold them as integer arrays, with one answer a worker and task."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from crowd.inference.ids import Ids, Ints, factorize
from kataribe.core.errors import InputError

Floats: TypeAlias = NDArray[np.floating[Any]]

UNKNOWN = -1
KEY_BITS = 63
MAX_PROBABILITIES = 200_000_000
# Small inputs are cheap in double precision; large ones run twice as fast in single.
SINGLE_PRECISION_FROM = 200_000


@dataclass(frozen=True)
class EncodedAnswers:
    """Answers as indices, grouped by task. Every task and worker has at least one."""

    task: Ints
    worker: Ints
    label: Ints
    counts: Ints  # Answers of each task.
    gold: Ints  # The class of each task, or UNKNOWN.
    n_workers: int
    n_classes: int

    @property
    def n_tasks(self) -> int:
        return len(self.counts)

    @property
    def precision(self) -> type[np.floating[Any]]:
        return np.float32 if len(self.task) >= SINGLE_PRECISION_FROM else np.float64

    def cells(self) -> Ints:
        """Return each answer's place in a flattened table of tasks by classes."""
        return self.task.astype(np.intp) * self.n_classes + self.label

    def vote_shares(self) -> Floats:
        """Return the share of each task's answers that chose each class."""
        votes = np.bincount(self.cells(), minlength=self.n_tasks * self.n_classes)
        return votes.reshape(self.n_tasks, -1) / self.counts[:, None]


@dataclass(frozen=True)
class Encoded:
    """Answers with the ids that their indices stand for."""

    answers: EncodedAnswers
    tasks: list[Any]
    workers: list[Any]
    classes: list[Any]
    rows: Ints  # Where each answer stood in the input.
    n_repeated: int


def _class_list(classes: Ids | None, seen: list[Any]) -> list[Any]:
    if classes is None:
        distinct = list(dict.fromkeys(seen))
        with suppress(TypeError):
            return sorted(distinct)
        # Any fixed order will do, as long as it is not the order of the rows.
        return sorted(distinct, key=repr)
    given = list(classes)
    allowed = set(given)
    if len(allowed) != len(given):
        raise ValueError(f"The classes {given!r} hold a duplicate.")
    for label in seen:
        if label not in allowed:
            raise ValueError(f"The label {label!r} is not one of the classes {given!r}.")
    return given


def _first_answers(task: Ints, worker: Ints, n_tasks: int, n_workers: int) -> Ints:
    """Return the row of each worker's first answer to each task, grouped by task."""
    pair = task.astype(np.int64)
    pair *= n_workers
    pair += worker
    row_bits = len(pair).bit_length()
    if (n_tasks * n_workers).bit_length() + row_bits > KEY_BITS:
        return np.unique(pair, return_index=True)[1]
    # Sorting keys that carry their row is many times faster than a stable argsort.
    pair <<= row_bits
    pair |= np.arange(len(pair), dtype=np.int32)
    pair.sort()
    rows = np.bitwise_and(pair, (1 << row_bits) - 1, out=np.empty(len(pair), np.int32), casting="unsafe")
    pair >>= row_bits
    repeated = np.flatnonzero(pair[1:] == pair[:-1]) + 1
    return np.delete(rows, repeated) if len(repeated) else rows


def encode(
    tasks: Ids,
    workers: Ids,
    labels: Ids,
    classes: Ids | None = None,
    known: Mapping[Any, Any] | None = None,
) -> Encoded:
    """Validate and index answers. Gold for a task that nobody answered is ignored."""
    if not len(tasks) == len(workers) == len(labels):
        raise ValueError(
            f"Tasks, workers and labels differ in length: {len(tasks)}, {len(workers)} and {len(labels)}."
        )
    if len(tasks) == 0:
        raise ValueError("There are no answers.")
    task, task_ids = factorize(tasks)
    worker, worker_ids = factorize(workers)
    label, seen = factorize(labels)
    gold_labels = {} if known is None else dict(known.items())
    class_ids = _class_list(classes, [*seen, *gold_labels.values()])
    if len(task_ids) * len(class_ids) > MAX_PROBABILITIES:
        raise InputError(
            "{classes} classes for {tasks} tasks are too many. Labels must be choices, not free text.",
            classes=f"{len(class_ids):,}",
            tasks=f"{len(task_ids):,}",
        )
    position = {name: k for k, name in enumerate(class_ids)}

    gold = np.full(len(task_ids), UNKNOWN, np.int32)
    if gold_labels:
        gold[:] = [position[gold_labels[name]] if name in gold_labels else UNKNOWN for name in task_ids]
    rows = _first_answers(task, worker, len(task_ids), len(worker_ids))
    # Indexing widens the rows a little at a time, where `take` would copy them all.
    task = task[rows]
    worker = worker[rows]
    label = np.array([position[name] for name in seen], np.int32)[label[rows]]
    answers = EncodedAnswers(task, worker, label, np.bincount(task), gold, len(worker_ids), len(class_ids))
    return Encoded(answers, task_ids, worker_ids, class_ids, rows, len(tasks) - len(rows))
