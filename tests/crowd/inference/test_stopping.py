import numpy as np
import pytest

from crowd.inference import GLAD, StoppingRule, replay
from tests.crowd.inference.crowds import accuracy, crowd

MIXED = np.linspace(0.5, 0.98, 30)


def with_task(columns, labels):
    """Add a last task, answered by the best workers."""
    tasks, workers, given = columns
    return [*tasks, *["new"] * len(labels)], [*workers, *range(29, 29 - len(labels), -1)], [*given, *labels]


@pytest.mark.parametrize(
    ("labels", "total"),
    [([0], 3), ([0, 0], 3), ([0, 0, 0], 3), ([0, 1, 2], 4), ([0, 1] * 5, 10), ([0, 1] * 6, 12)],
)
def test_a_task_gets_the_minimum_then_one_more_while_in_doubt_up_to_the_maximum(labels, total):
    tasks, wanted = StoppingRule().wanted(*with_task(crowd(MIXED, depth=5)[0], labels))
    assert (tasks[-1], wanted[-1]) == ("new", total)


@pytest.mark.parametrize(
    ("labels", "total"), [([0, 0, 0], 3), ([0, 0, 1], 4), ([0, 0, 0, 1], 5), ([0, 1, 0, 2, 0, 0], 6)]
)
def test_before_the_model_has_seen_enough_a_lead_of_three_votes_stops_a_task(labels, total):
    columns, _ = crowd([1] * 3, n_tasks=5)
    assert StoppingRule().wanted(*with_task(columns, labels), classes=range(4))[1][-1] == total


def test_single_answers_alone_stop_nothing():
    columns, _ = crowd([1] * 3, depth=1)
    assert set(StoppingRule(min_answers=1).wanted(*columns)[1]) == {2}


def test_gold_needs_only_the_minimum():
    assert StoppingRule().wanted([1, 1, 1], "abc", "xyz", known={1: "x"})[1].tolist() == [3]


def test_no_answers_want_nothing():
    tasks, wanted = StoppingRule().wanted([], [], [])
    assert len(tasks) == len(wanted) == 0


@pytest.mark.parametrize("settings", [{"min_answers": 0}, {"max_answers": 2}, {"confidence": 1.5}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match="must be"):
        StoppingRule(**settings)


def test_replay_buys_what_the_live_rule_asks_for():
    (tasks, workers, labels), _ = crowd(MIXED, 80, depth=10)
    rule, place, bought = StoppingRule(), np.tile(np.arange(10), 80), np.full(80, 3)
    while True:
        held = place < bought[tasks]
        wanted = rule.wanted(tasks[held], workers[held], labels[held])[1]
        if (wanted == bought).all():
            break
        bought = wanted
    assert replay(tasks, workers, labels, rule).answers.tolist() == bought.tolist()


def test_replay_never_sees_an_answer_that_it_did_not_buy():
    (tasks, workers, labels), _ = crowd(MIXED, 80, depth=10)
    first = replay(tasks, workers, labels, StoppingRule())
    unbought = np.tile(np.arange(10), 80) >= first.answers[tasks]
    second = replay(tasks, workers + 100 * unbought, np.where(unbought, -1, labels), StoppingRule())
    assert second.answers.tolist() == first.answers.tolist()
    assert second.labels == first.labels
    np.testing.assert_allclose(second.probabilities, first.probabilities)


def test_replay_takes_answers_in_the_order_given_and_stops_when_they_run_out():
    rule = StoppingRule(min_answers=2, max_answers=2)
    result = replay(["a", "b", "b", "b", "b"], [1, 2, 2, 3, 1], "xyxyx", rule, classes="zyx")
    assert (result.tasks, result.labels, result.answers.tolist()) == (["a", "b"], ["x", "y"], [1, 2])
    assert (result.classes, result.n_repeated) == (["z", "y", "x"], 1)


@pytest.mark.parametrize("prior", [None, [0.9, 0.05, 0.03, 0.02]])
def test_a_live_campaign_whose_tasks_arrive_in_order_saves_answers_and_stays_accurate(prior):
    (tasks, workers, labels), truth = crowd(MIXED, 300, depth=10, prior=prior)
    place, bought, quota = np.tile(np.arange(10), 300), np.zeros(300, int), np.full(300, 3)
    while (bought < quota).any():
        bought[np.flatnonzero(bought < quota)[:40]] += 1
        held = place < bought[tasks]
        answered, wanted = StoppingRule().wanted(tasks[held], workers[held], labels[held], range(4))
        quota[answered] = wanted
    assert bought.mean() < 5.5
    assert accuracy(GLAD().fit(tasks[held], workers[held], labels[held]), truth) > 0.96
