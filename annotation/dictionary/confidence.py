"""Judging how far an entry can be trusted. Its probability misleads: GLAD gives a 6 to 4 split 0.98."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SURE_FROM = 0.9  # The paper's bar for screening.
FEWEST_ANSWERS = 3
_MOST_WHEN_UNSURE = 0.89


def confidences(
    probabilities: NDArray[Any],
    votes: NDArray[Any],
    answers: NDArray[Any],
    doubted: NDArray[Any],
    given: NDArray[Any],
    lean: NDArray[Any],
) -> NDArray[Any]:
    """Return each top probability, lowered to below `SURE_FROM` where the answers do not bear it out.

    They do not if they are too few, or if the likeliest leads the next by less than half of the votes.
    Unknown counts are NaN. `given` marks labels that were given outright, and so rest on no votes.
    A `lean` entry rests on other entries too, so it needs only that no other answer has as many votes.
    """
    top = probabilities.max(axis=1)
    chosen = np.arange(probabilities.shape[1]) == probabilities.argmax(axis=1)[:, None]
    support, rival = (votes * chosen).sum(axis=1), (votes * ~chosen).max(axis=1)
    few_or_split = (answers < FEWEST_ANSWERS) | (support - rival < answers / 2)
    thin = ~given & (answers != 0) & np.where(lean, support <= rival, few_or_split)
    # The second is the rule of succession: the most that so many answers can show.
    borne_out = np.fmin(support / np.maximum(answers, 1), (answers + 1) / (answers + 2))
    lowered = np.fmin(borne_out, top).clip(1 / probabilities.shape[1], _MOST_WHEN_UNSURE)
    return np.asarray(np.where(thin | doubted, lowered, top).round(6))
