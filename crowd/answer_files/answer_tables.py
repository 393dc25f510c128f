"""Any table of answers, read for a model without a database."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from crowd.answer_files import labels
from crowd.answer_files.reading import COUNTED, Layout, standing
from crowd.inference.ids import Ints
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES, Row, plain_id
from kataribe.core.jobs.progress import SILENT, Progress
from kataribe.core.sources import NamedPath, table_sources

_LAYOUT = Layout(others=[COUNTED], may_be_wide=True)


@dataclass
class Triples:
    """Tasks and workers are places in the lists of their names."""

    tasks: Ints
    workers: Ints
    labels: list[str]
    classes: list[str]
    task_names: list[str]
    worker_names: list[str]


def read(
    file: NamedPath, classes: Sequence[str], usual: Mapping[str, str], progress: Progress = SILENT
) -> Triples:
    """Read a table. `usual` holds the classes that tables usually have, with their other spellings."""
    tasks, workers, given = array("i"), array("i"), list[str]()
    task_places: dict[str, int] = {}
    worker_places: dict[str, int] = {}
    first_rows: dict[str, Row] = {}

    def task_of(row: Row) -> int:
        return task_places.setdefault(plain_id(row["task"]), len(task_places))

    def worker_of(row: Row, name: str) -> int:
        return worker_places.setdefault(name, len(worker_places))

    def label_of(row: Row, typed: str) -> str:
        if standing(row) != "yes":
            return ""
        first_rows.setdefault(label := plain_id(typed), row)
        return label

    for source in table_sources([file], TABLE_SUFFIXES):
        for _, (asked, who, counted) in _LAYOUT.blocks(_LAYOUT.table(source), task_of, worker_of, label_of):
            tasks.extend(compress(asked, counted))
            workers.extend(compress(who, counted))
            given.extend(filter(None, counted))
            progress(source.name, len(given))
    if not given:
        raise InputError("No answer in the table is counted.", source=file.name)

    seen = list(first_rows)
    classes = classes or _classes_of(seen, usual)
    meaning = labels.meanings(seen, classes, usual)
    for label, row in first_rows.items():
        if label not in meaning:
            raise row.error(
                "The label “{label}” is none of: {choices}.", label=label, choices=", ".join(classes)
            )
    meant = list(map(meaning.__getitem__, given))
    return Triples(
        np.asarray(tasks), np.asarray(workers), meant, list(classes), list(task_places), list(worker_places)
    )


def _classes_of(seen: Sequence[str], usual: Mapping[str, str]) -> list[str]:
    """Return all the usual classes if the labels are among them, and otherwise the labels as typed."""
    meant = list(labels.meanings(seen, list(usual), usual).values())
    # Without the second test, one mistyped label would make two spellings of a class into two classes.
    return list(usual) if len(meant) == len(seen) or 1 < len(set(meant)) < len(meant) else sorted(seen)
