import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from kataribe.core.errors import InputError
from motifs.ranking import BM25, METHODS, METRICS, OneVsRest, Tale, evaluate, grid_search, make_ranker
from motifs.ranking.metrics import tale_metrics
from tests.motifs.ranking.samples import ICE, INDEX, TALES


def test_metrics_by_hand():
    found = tale_metrics([1, 3], np.array([0.9, 0.8, 0.5, 0.4, -np.inf]), np.array([0, 1, 2]))
    assert found == pytest.approx(
        {
            "average_precision": (1 / 2 + 2 / 4) / 2,
            "hit_at_10": 1,
            "one_error": 1,
            "coverage": 3,
            "ranking_loss": 3 / 6,
            "hamming_loss": 3 / 5,
            "subset_accuracy": 0,
            "accuracy": 1 / 4,
            "precision": 1 / 3,
            "recall": 1 / 2,
            "f1": 0.4,
        }
    )


def test_every_method_is_reported_beside_the_baseline():
    test = [Tale("race", ICE, accepted=["K1021"]), Tale(2, "熊", accepted=["K1021"]), Tale(3, "No label.")]
    reports = evaluate({name: make_ranker(name, INDEX) for name in METHODS}, TALES, test)
    assert list(reports) == [*METHODS, "baseline"]
    assert (reports["bm25"].tales, reports["bm25"].unreadable) == (2, 1)
    assert reports["hybrid"].motif["hit_at_10"] == 0.5
    assert reports["baseline"].motif["hit_at_10"] == 0
    for report in reports.values():
        assert list(report.motif) == list(report.chapter) == list(METRICS)
        json.dumps(asdict(report), allow_nan=False)


@pytest.mark.parametrize("method", METHODS)
def test_a_tale_never_sees_itself(method):
    odd = [replace(TALES[-1], id=n) for n in range(3)]  # Only its own label could give it away.
    rankers = {method: make_ranker(method, INDEX)}
    assert evaluate(rankers, TALES, odd)[method].motif["hit_at_10"] == 0
    assert evaluate(rankers, [*odd, Tale(9, "A goose.", accepted=["A700"])])[method].motif["hit_at_10"] == 0


def test_cross_validation_scores_each_labelled_tale_once():
    report = evaluate({"bm25": BM25(INDEX)}, [*TALES, Tale(1, "No label.")])["bm25"]
    assert report.tales == len(TALES)
    assert report.motif["average_precision"] > 0.8


def test_too_few_labels_are_refused():
    with pytest.raises(InputError, match="two labelled"):
        evaluate({"bm25": BM25(INDEX)}, TALES[:1])
    with pytest.raises(InputError, match="No test tale"):
        evaluate({"bm25": BM25(INDEX)}, TALES, [Tale(1, ICE, accepted=["Z999"])])


def test_grid_search_returns_the_best_setting():
    chosen, table = grid_search(OneVsRest(INDEX, level="chapter"), TALES, grid={"C": [1e-6, 10]}, metric="f1")
    assert chosen.C == 10
    assert table[0][1]["f1"] < table[1][1]["f1"]
    _, table = grid_search(BM25(INDEX, level="chapter"), TALES[:8], TALES[8:])
    assert len(table) == 25
