"""Compare the answer models on gold that they did not see."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from crowd.inference.base import AnswerModel
from crowd.inference.calibrated import Calibrated
from crowd.inference.dawid_skene import DawidSkene
from crowd.inference.encoding import UNKNOWN, encode
from crowd.inference.glad import GLAD
from crowd.inference.ids import Ids
from crowd.inference.majority import MajorityVote
from crowd.inference.metrics import Scores, score

METHODS: dict[str, type[AnswerModel]] = {
    "glad": GLAD,
    "calibrated": Calibrated,
    "dawid-skene": DawidSkene,
    "majority": MajorityVote,
}


def compare_on_gold(
    tasks: Ids,
    workers: Ids,
    labels: Ids,
    known: Mapping[Any, Any],
    classes: Ids | None = None,
    *,
    folds: int = 3,
) -> dict[str, Scores]:
    """Score every method on each answered gold task, from a fit that knew only the other folds' gold.

    The result is empty when no gold task has an answer.
    """
    if folds < 1:
        raise ValueError(f"There must be at least one fold, not {folds}.")
    encoded = encode(tasks, workers, labels, classes, known)
    answers = encoded.answers
    answered = np.flatnonzero(answers.gold != UNKNOWN).tolist()
    if not answered:
        return {}
    # Dealing out by class and id balances the folds, whatever the order of the rows.
    gold = np.array(sorted(answered, key=lambda task: (answers.gold[task], repr(encoded.tasks[task]))))
    results = {}
    for name, method in METHODS.items():
        probabilities = np.empty((len(gold), answers.n_classes))
        for fold in range(min(folds, len(gold))):
            hidden, visible = gold[fold::folds], answers.gold.copy()
            visible[hidden] = UNKNOWN
            estimate = method().estimate(replace(answers, gold=visible))
            probabilities[fold::folds] = estimate.probabilities[hidden]
        results[name] = score(probabilities, answers.gold[gold])
    return results
