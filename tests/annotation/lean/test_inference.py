import numpy as np
import pytest

from annotation.lean.inference import GridAnswers, LeanModel, Planner
from annotation.lean.inference.grid import DECREASE, INCREASE, NO_CHANGE, NOT_APPLICABLE
from annotation.lean.inference.guesses import Guesses

ROWS, FEATURES, WORKERS = 120, 10, 12
NOUNS, VERBS = np.arange(ROWS) % 7, np.arange(ROWS) // 6
EVERY = np.ones((ROWS, FEATURES), bool)
NO_ROW = np.zeros(ROWS, bool)
IDLER = 0


def true_labels():
    """Each verb changes one feature, and every other noun lacks the last four."""
    truth = np.full((ROWS, FEATURES), NO_CHANGE)
    truth[np.arange(ROWS), VERBS % FEATURES] = np.where(VERBS % 3, INCREASE, DECREASE)
    truth[NOUNS % 2 == 1, -4:] = NOT_APPLICABLE
    return truth


TRUTH = true_labels()


def answers_to(wanted, turn, chance):
    """Workers overlook a fifth of the changes, and the idler always says that nothing changes."""
    rows, features = np.nonzero(wanted)
    workers, labels = (rows + turn[rows]) % WORKERS, TRUTH[rows, features]
    overlooked = (labels < NO_CHANGE) & (chance.random(len(rows)) < 0.2)
    return np.array([rows, features, workers, np.where(overlooked | (workers == IDLER), NO_CHANGE, labels)])


def choose(planner, changed):
    askable = planner.model.counts < 10
    if (wanted := planner.choose(changed, askable, NO_ROW, 30)).any():
        return wanted
    planner.model.fit()
    return planner.choose_among_all(askable, 30)


def collect(**options):
    model, chance = LeanModel(NOUNS, VERBS, FEATURES), np.random.default_rng(0)
    planner = Planner(model, np.arange(ROWS), **options)
    given, turn, changed = np.zeros((4, 0), int), np.zeros(ROWS, int), np.zeros(0, int)
    while (wanted := choose(planner, changed)).any():
        given = np.hstack([given, answers_to(wanted, turn, chance)])
        changed = np.flatnonzero(wanted.any(axis=1))
        turn[changed] += 1
        model.replace_answers(EVERY, GridAnswers(*given))
    return model


def changes_found(model):
    return (model.probabilities.argmax(axis=2) == TRUTH)[TRUTH < NO_CHANGE].mean()


@pytest.fixture(scope="module")
def finished():
    return collect()


def test_few_answers_find_the_changes(finished):
    assert finished.counts.mean() < 2
    assert changes_found(finished) > 0.95
    assert (finished.probabilities.argmax(axis=2) == TRUTH).mean() > 0.97


def test_entries_that_nobody_was_asked_are_estimated(finished):
    unasked = finished.counts == 0
    assert unasked.mean() > 0.05
    assert (finished.probabilities.argmax(axis=2) == TRUTH)[unasked].mean() > 0.97


def test_a_worker_who_never_sees_a_change_is_found(finished):
    overlooking = finished.workers.confusions[:, INCREASE, NO_CHANGE]
    assert overlooking[IDLER] > 0.9
    assert np.delete(overlooking, IDLER).max() < 0.5


def test_less_doubt_allowed_buys_more_answers(finished):
    careful = collect(doubt_a_second=0.003)
    assert careful.counts.sum() > finished.counts.sum()


def test_a_settled_label_outweighs_the_answers(finished):
    model = LeanModel(NOUNS, VERBS, FEATURES)
    model.replace_answers(EVERY, finished.answers)
    model.settled[0, 0] = NOT_APPLICABLE
    assert model.fit().probabilities[0, 0, NOT_APPLICABLE] > 0.99


def test_closed_entries_and_rows_under_way_are_not_asked():
    askable, under_way = EVERY.copy(), VERBS == 0
    askable[:, 3] = False
    planner = Planner(LeanModel(NOUNS, VERBS, FEATURES), np.arange(ROWS))
    wanted = planner.choose(np.zeros(0, int), askable, under_way, 30)
    assert wanted.any()
    assert not wanted[:, 3].any()
    assert not wanted[under_way].any()


def test_only_guesses_that_foretell_changes_spare_answers(finished):
    blind = collect(guesses=Guesses(np.eye(4)[TRUTH.clip(NO_CHANGE)]))
    assert changes_found(blind) >= changes_found(finished)
    assert collect(guesses=Guesses(np.eye(4)[TRUTH])).counts.sum() < 0.95 * finished.counts.sum()
    assert blind.counts.sum() > 0.95 * finished.counts.sum()


def test_bad_guesses_get_no_weight_and_lose_no_change():
    guesses = Guesses(np.eye(4)[np.random.default_rng(1).integers(4, size=TRUTH.shape)])
    assert changes_found(collect(guesses=guesses)) > 0.95
    assert guesses.weight == 0


def test_careless_first_answers_do_not_make_changes_seem_usual():
    """The first worker sees no change at all, and the second guesses."""
    chance, rows, features = np.random.default_rng(0), 40, 47
    model, given = LeanModel(np.arange(rows), np.arange(rows), features), np.zeros((4, 0), int)
    for row in range(rows):
        labels = np.where(np.arange(features) < 30, NO_CHANGE, NOT_APPLICABLE)
        labels[chance.integers(8)] = INCREASE
        labels = {0: np.full(features, NO_CHANGE), 1: chance.integers(4, size=features)}.get(row // 2, labels)
        given = np.hstack([given, np.broadcast_arrays(row, np.arange(features), row // 2, labels)])
        model.replace_answers(np.ones(model.shape, bool), GridAnswers(*given))
        for _ in range(2):
            model.refresh(np.array([row]))
    assert (model.probabilities.argmax(axis=2)[4:, 8:30] == NO_CHANGE).mean() > 0.95
    assert model.is_outgrown


@pytest.mark.parametrize("label", [NO_CHANGE, NOT_APPLICABLE])
@pytest.mark.parametrize("rows", [6, 200])
def test_a_lone_worker_who_always_says_the_same_is_not_contradicted(label, rows):
    model = LeanModel(np.arange(rows) // 2, np.arange(rows) // 2, 47)
    asked = np.random.default_rng(0).random(model.shape) < 0.3
    model.replace_answers(asked, GridAnswers(*np.broadcast_arrays(*np.nonzero(asked), 0, label)))
    assert (model.fit().probabilities.argmax(axis=2) == label).all()
