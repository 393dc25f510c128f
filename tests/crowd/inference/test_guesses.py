import numpy as np
import pytest

from crowd.inference import Calibrated, StoppingRule

TASKS, DEPTH = 600, 10


def campaign(guess):
    """Return the answers bought and their accuracy, when `guess` maps true labels to guessed ones."""
    random = np.random.default_rng(0)
    truth = random.integers(4, size=TASKS)
    tasks, place = np.divmod(np.arange(TASKS * DEPTH), DEPTH)
    workers = (tasks * 7 + place) % 30
    labels = np.where(random.random(len(tasks)) < 0.65, truth[tasks], random.integers(4, size=len(tasks)))
    guesses = guess and dict(enumerate(np.eye(4)[guess(truth, random)]))
    bought = np.full(TASKS, 3)
    for _ in range(DEPTH):
        held = place < bought[tasks]
        bought = StoppingRule().wanted(tasks[held], workers[held], labels[held], range(4), None, guesses)[1]
    model = Calibrated(classes=range(4)).fit(tasks[held], workers[held], labels[held])
    return held.sum(), (model.probabilities_.argmax(axis=1) == truth).mean()


@pytest.fixture(scope="module")
def unguided():
    return campaign(None)


def test_good_guesses_save_answers(unguided):
    answers, accuracy = campaign(lambda truth, random: np.where(random.random(TASKS) < 0.9, truth, 0))
    assert answers < 0.95 * unguided[0]
    assert accuracy >= unguided[1] - 0.005


@pytest.mark.parametrize(
    "guess",
    [lambda truth, _: (truth + 1) % 4, lambda truth, _: truth * 0, lambda truth, r: r.permutation(truth)],
)
def test_bad_guesses_get_no_weight(unguided, guess):
    assert campaign(guess) == unguided
