"""How far workers agree beyond chance."""

import numpy as np
from numpy.typing import ArrayLike


def alpha_of_votes(votes: ArrayLike) -> float | None:
    """Return Krippendorff's nominal alpha of a table that counts the answers by task and class.

    Full agreement is 1 and chance is 0. It is None if no task has two answers, or all those hold one label.
    """
    counts = np.asarray(votes, dtype=np.float64)
    counts = counts[counts.sum(axis=1) > 1]
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    if np.count_nonzero(totals) < 2:
        return None
    observed = ((sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)).sum()
    expected = (totals.sum() ** 2 - (totals**2).sum()) / (totals.sum() - 1)
    return float(1 - observed / expected)
