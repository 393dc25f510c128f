import numpy as np

from benchmarks.inference_data import load_sets
from benchmarks.inference_replay import QUOTA, SETS, with_quota, with_rule
from crowd.inference import GLAD, Calibrated, StoppingRule


def mean_scores(method, folder):
    fits = [(data, method().fit(*data.columns)) for data in load_sets(folder / "crowd")]
    assert all(model.converged_ for _, model in fits)
    return np.mean([data.scores(model) for data, model in fits], axis=0)


def test_glad_converges_and_is_accurate(shared_data):
    assert mean_scores(GLAD, shared_data)[0] >= 0.825


def test_the_calibrated_model_is_accurate_and_calibrated(shared_data):
    accuracy, brier, calibration_error = mean_scores(Calibrated, shared_data)
    assert accuracy >= 0.858
    assert brier <= 0.22
    assert calibration_error <= 0.045


def test_half_the_answers_match_glad_with_all(shared_data):
    chosen = [data for data in load_sets(shared_data / "crowd") if data.name in SETS]
    sets = [[data.thinned(QUOTA, seed) for seed in range(3)] for data in chosen]
    share, accuracy = with_rule(StoppingRule(), sets).mean(axis=(0, 1))
    assert share <= 0.5
    assert accuracy >= with_quota(GLAD, QUOTA, sets)[..., 1].mean()
