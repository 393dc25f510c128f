import numpy as np
import pytest

from crowd.inference import METHODS, compare_on_gold, score
from tests.crowd.inference.crowds import crowd


def test_scores_match_a_worked_example():
    scores = score([[0.5, 0.5], [1, 0], [0.95, 0.05], [0.25, 0.75]], [0, 0, 1, 1])
    assert scores.accuracy == 2.5 / 4
    assert scores.brier == pytest.approx((0.5 + 0 + 2 * 0.95**2 + 0.125) / 4)
    assert scores.calibration_error == pytest.approx((0 + 0.95 + 0.25) / 4)


@pytest.mark.parametrize(
    ("table", "truth"), [([], []), ([[1, 0]], [0, 1]), ([[1, 0]], [2]), ([[1, 0]], [-1])]
)
def test_scores_refuse_truth_that_does_not_fit(table, truth):
    with pytest.raises(ValueError, match="class"):
        score(table, truth)


def test_gold_is_scored_by_fits_that_did_not_see_it():
    columns, truth = crowd([1] * 5, 100)
    wrong = {task: (truth[task] + 1) % 4 for task in range(6)}
    results = compare_on_gold(*columns, wrong)
    assert {name: scores.accuracy for name, scores in results.items()} == dict.fromkeys(METHODS, 0)


def test_the_comparison_ignores_row_order():
    columns, truth = crowd([0.9, 0.7, 0.5, 0.3], 60)
    known = dict(enumerate(truth[:20]))
    first = compare_on_gold(*columns, known)
    second = compare_on_gold(*(column[::-1] for column in columns), known)
    np.testing.assert_allclose(list(first.values()), list(second.values()), atol=1e-9)


def test_one_gold_task_can_be_compared_and_none_gives_nothing():
    assert compare_on_gold([1, 2], "aa", "xy", {1: "x"})["majority"].accuracy == 1
    assert compare_on_gold([1, 2], "aa", "xy", {3: "x"}) == {}
