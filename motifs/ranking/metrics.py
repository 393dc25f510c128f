"""The paper's ten metrics for one tale, so that 46,000 labels never have to be held for many tales."""

import numpy as np
import sklearn
from sklearn import metrics

from motifs.ranking.arrays import Floats, Ints, best


def tale_metrics(truth: list[int], scores: Floats, chosen: Ints) -> dict[str, float]:
    """`truth` and `chosen` list labels. Ties count against the method, and unscored labels tie for last."""
    scored = np.isfinite(scores)
    filled = np.where(scored, scores, scores[scored].min(initial=0) - 1)
    wanted = np.zeros(len(scores), bool)
    wanted[truth] = True
    first = [bool(wanted[label] and scored[label]) for label in best(filled, 10)]
    # The set metrics need only the labels that are true or chosen; two spare columns keep it multilabel.
    involved = np.append(np.union1d(truth, chosen), [-1, -1])
    sets = np.isin(involved, truth)[None], np.isin(involved, chosen)[None]
    ranked = np.append(wanted, False)[None], np.append(filled, filled.min() - 1)[None]
    if len(scores) > 1:
        ranked = wanted[None], filled[None]
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            *sets, average="samples", zero_division=0
        )
        found = {
            "average_precision": metrics.label_ranking_average_precision_score(*ranked),
            "hit_at_10": any(first),
            "one_error": not first[0],
            "coverage": metrics.coverage_error(*ranked) - 1,  # The papers count steps below the top.
            "ranking_loss": metrics.label_ranking_loss(*ranked),
            "hamming_loss": metrics.hamming_loss(*sets) * len(involved) / len(scores),
            "subset_accuracy": metrics.accuracy_score(*sets),
            "accuracy": metrics.jaccard_score(*sets, average="samples", zero_division=0),
            "precision": precision,
            "recall": recall,
            "f1": f1,
        }
    return {name: float(value) for name, value in found.items()}
