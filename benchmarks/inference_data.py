"""Answers for the inference benchmarks: real sets from a folder, and a simulated crowd."""

import csv
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from crowd.inference import AnswerModel, Scores, score

T = TypeVar("T")
DATA_HELP = (
    "a folder of sets, each a folder with answers.csv (task, worker, label) and truth.csv (task, label)"
)


@dataclass(frozen=True)
class AnswerSet:
    name: str
    columns: NDArray[Any]  # Rows of tasks, workers and labels.
    truth: dict[Any, Any]

    def thinned(self, most: int, seed: int) -> Self:
        """Shuffle each task's answers and keep at most `most` of them."""
        shuffled = self.columns[:, np.random.default_rng(seed).permutation(self.columns.shape[1])]
        grouped = shuffled[:, np.argsort(shuffled[0], kind="stable")]
        place = np.arange(grouped.shape[1]) - np.searchsorted(grouped[0], grouped[0])
        return replace(self, columns=grouped[:, place < most])

    def skewed(self, seed: int) -> Self:
        """Keep the commonest true class, and enough other tasks for it to be 90% of them."""
        tasks, classes = np.array(list(self.truth)), np.array(list(self.truth.values()))
        names, sizes = np.unique(classes, return_counts=True)
        common = classes == names[sizes.argmax()]
        rare = np.random.default_rng(seed).permutation(tasks[~common])[: round(common.sum() / 9)]
        return replace(self, columns=self.columns[:, np.isin(self.columns[0], [*tasks[common], *rare])])

    def scores(self, model: AnswerModel) -> Scores:
        """Score a fitted model on the tasks that have a reference label."""
        rows = [row for row, task in enumerate(model.tasks_) if task in self.truth]
        truth = [model.classes_.index(self.truth[model.tasks_[row]]) for row in rows]
        return score(model.probabilities_[rows], truth)

    def accuracy(self, tasks: list[Any], labels: list[Any]) -> float:
        pairs = zip(tasks, labels, strict=True)
        return float(np.mean([self.truth[task] == label for task, label in pairs if task in self.truth]))


def _read(path: Path, *names: str) -> list[Any]:
    with path.open(newline="", encoding="utf-8") as file:
        return [[row[name] for name in names] for row in csv.DictReader(file)]


def load_sets(folder: Path) -> list[AnswerSet]:
    """Read every set in `folder`. Ids stay the strings that a file holds."""
    sets = [
        AnswerSet(
            path.parent.name,
            np.array(_read(path, "task", "worker", "label"), object).T,
            dict(_read(path.with_name("truth.csv"), "task", "label")),
        )
        for path in sorted(folder.glob("*/answers.csv"))
    ]
    if not sets:
        raise SystemExit(f"{folder} is not {DATA_HELP}.")
    return sets


def simulate(n_tasks: int, n_workers: int, seed: int = 0) -> AnswerSet:
    """Draw ten answers a task, in four classes, from GLAD's own model. Ids are integers."""
    rng = np.random.default_rng(seed)
    task = np.arange(n_tasks).repeat(10)
    # Strides that add up to less than one lap never meet a worker twice.
    strides = rng.integers(1, n_workers // 10 + 1, (n_tasks, 10)).cumsum(axis=1)
    worker = ((rng.integers(n_workers, size=(n_tasks, 1)) + strides) % n_workers).ravel()
    truth = rng.integers(4, size=n_tasks)
    logit = rng.normal(1, 1, n_workers)[worker] * np.exp(rng.normal(0, 1, n_tasks))[task]
    wrong = rng.logistic(size=len(task)) > logit
    label = (truth[task] + wrong * rng.integers(1, 4, len(task))) % 4
    return AnswerSet("simulated", np.array([task, worker, label]), dict(enumerate(truth.tolist())))


def timed(function: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """Return the result of a call and its CPU seconds."""
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start
