"""How far workers agree beyond chance."""

import numpy as np
from numpy.typing import ArrayLike


def krippendorff_alpha(tasks: ArrayLike, labels: ArrayLike) -> float | None:
    """Nominal alpha of one answer a row: 1 is full agreement and 0 is chance.

    None where it is undefined: no task has two answers, or all that do hold one and the same label.
    """
    tasks, labels = np.asarray(tasks), np.asarray(labels)
    if tasks.shape != labels.shape:
        raise ValueError(f"Tasks and labels differ in length: {tasks.size} and {labels.size}.")
    task_ids, task = np.unique(tasks, return_inverse=True)
    classes, label = np.unique(labels, return_inverse=True)
    shape = len(task_ids), len(classes)
    return alpha_of_votes(np.bincount(task * shape[1] + label, minlength=shape[0] * shape[1]).reshape(shape))


def alpha_of_votes(votes: ArrayLike) -> float | None:
    """The same from a table of tasks by classes that counts the answers."""
    counts = np.asarray(votes, dtype=np.float64)
    counts = counts[counts.sum(axis=1) > 1]
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    if np.count_nonzero(totals) < 2:
        return None
    observed = ((sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)).sum()
    expected = (totals.sum() ** 2 - (totals**2).sum()) / (totals.sum() - 1)
    return float(1 - observed / expected)
