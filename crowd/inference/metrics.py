"""Score probabilities against reference labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

BINS = 10


class Scores(NamedTuple):
    accuracy: float
    brier: float
    calibration_error: float


def score(probabilities: ArrayLike, truth_indices: ArrayLike) -> Scores:
    """Score one row of probabilities a task against the column of its true class.

    Classes tied for the top share the credit. Brier sums over the classes. Calibration error is the gap
    between the top probability and accuracy in ten equal bins, weighted by the tasks in each.
    """
    table, truth = np.asarray(probabilities, float), np.asarray(truth_indices, np.intp)
    if table.ndim != 2 or truth.shape != table.shape[:1] or not table.size:
        raise ValueError("Scoring needs at least one task, and one true class for each row of probabilities.")
    if truth.min() < 0 or truth.max() >= table.shape[1]:
        raise ValueError(f"True classes must be column numbers from 0 to {table.shape[1] - 1}.")
    rows = np.arange(len(truth))
    top = table.max(axis=1)
    tied = table >= top[:, None] - 1e-9
    credit = tied[rows, truth] / tied.sum(axis=1)
    brier = (table**2).sum(axis=1) - 2 * table[rows, truth] + 1
    gaps = np.bincount(np.minimum((top * BINS).astype(np.intp), BINS - 1), top - credit)
    return Scores(float(credit.mean()), float(brier.mean()), float(np.abs(gaps).sum() / len(truth)))
