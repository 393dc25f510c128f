import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp, softmax

from crowd.inference import GLAD, glad
from tests.crowd.inference.crowds import by_id, crowd, ragged


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_fit_is_the_maximum_of_the_published_posterior(n_classes):
    (tasks, workers, labels), _ = crowd([0.9, 0.8, 0.8, 0.7, 0.6, 0.3], 25, n_classes, depth=5)

    def log_likelihoods(values):
        logit = (values[:6][workers] * np.exp(values[6:])[tasks])[:, None]
        chosen = labels[:, None] == np.arange(n_classes)
        each = np.where(chosen, log_expit(logit), log_expit(-logit) - np.log(n_classes - 1))
        return each.reshape(25, 5, n_classes).sum(axis=1)

    def loss(values):
        return ((values - 1) ** 2).sum() / 2 - logsumexp(log_likelihoods(values), axis=1).sum()

    best = minimize(loss, np.ones(31)).x
    model = GLAD(classes=range(n_classes)).fit(tasks, workers, labels)
    np.testing.assert_allclose(by_id(model.workers_, model.abilities_), best[:6], atol=0.01)
    np.testing.assert_allclose(-model.difficulties_, best[6:], atol=0.01)
    np.testing.assert_allclose(model.probabilities_, softmax(log_likelihoods(best), axis=1), atol=0.005)


def test_the_size_of_blocks_changes_nothing(monkeypatch):
    expected = GLAD().fit(*ragged(3)).probabilities_
    monkeypatch.setattr(glad, "BLOCK_ANSWERS", 4)
    np.testing.assert_allclose(GLAD().fit(*ragged(3)).probabilities_, expected, atol=1e-12)


def test_running_out_of_sweeps_is_reported():
    model = GLAD(max_iter=2).fit(*crowd([0.7] * 5)[0])
    assert (model.converged_, model.n_iter_) == (False, 2)


@pytest.mark.parametrize("quota", [1, 2, 3])
def test_in_a_screening_every_unanimous_yes_passes_and_no_unanimous_no(quota):
    (tasks, workers, labels), _ = crowd([0.92] * 20, 400, 2, quota, prior=[0.1, 0.9])
    yes = GLAD(classes=[0, 1]).fit(tasks, workers, labels).probabilities_[:, 1]
    votes = np.bincount(tasks, labels)
    assert yes[votes == quota].min() >= 0.9
    assert yes[votes == 0].max() <= 0.1
