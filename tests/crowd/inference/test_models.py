import numpy as np
import pytest

from crowd.inference import GLAD, METHODS, Calibrated, DawidSkene, MajorityVote, encoding
from tests.crowd.inference.crowds import accuracy, by_id, crowd, ragged

every_model = pytest.mark.parametrize("method", METHODS.values())
weighing_models = pytest.mark.parametrize("method", [GLAD, Calibrated, DawidSkene])
confusion_models = pytest.mark.parametrize("method", [Calibrated, DawidSkene])


@every_model
def test_any_input_converges_to_finite_probabilities_that_sum_to_one(method):
    for seed in range(40):
        model = method().fit(*ragged(seed))
        assert model.converged_
        assert model.probabilities_.min() >= 0
        np.testing.assert_allclose(model.probabilities_.sum(axis=1), 1, atol=1e-12)
        assert np.isfinite([*model.abilities_, *model.difficulties_]).all()
        assert ((model.reliabilities_ >= 0) & (model.reliabilities_ <= 1)).all()


@every_model
def test_row_order_and_renaming_change_nothing(method):
    for seed in range(25):
        tasks, workers, labels = ragged(seed)
        order = np.random.default_rng(seed).permutation(len(tasks))
        first = method().fit(tasks, workers, labels)
        second = method().fit(-tasks[order], -workers[order], -labels[order])
        np.testing.assert_allclose(
            by_id(second.tasks_, second.probabilities_)[::-1, ::-1],
            by_id(first.tasks_, first.probabilities_),
            atol=1e-9,
        )
        np.testing.assert_allclose(
            by_id(second.workers_, second.abilities_)[::-1],
            by_id(first.workers_, first.abilities_),
            atol=1e-9,
        )


@every_model
def test_single_precision_gives_the_same_probabilities(method, monkeypatch):
    columns, _ = crowd(np.linspace(0.4, 0.95, 20), depth=6)
    expected = method().fit(*columns, known={0: 1}).probabilities_
    monkeypatch.setattr(encoding, "SINGLE_PRECISION_FROM", 0)
    actual = method().fit(*columns, known={0: 1}).probabilities_
    np.testing.assert_allclose(actual, expected, atol=1e-3)
    np.testing.assert_allclose(actual.sum(axis=1), 1, atol=1e-12)


@every_model
def test_one_answer_wins_and_classes_nobody_chose_share_the_rest(method):
    model = method(classes="abcd").fit(["task"], ["worker"], "c")
    assert model.labels_ == ["c"]
    assert np.ptp(model.probabilities_[0, [0, 1, 3]]) < 1e-12


@every_model
def test_a_single_class_is_certain(method):
    assert method().fit([1, 2], [1, 1], "yy").probabilities_.tolist() == [[1], [1]]


@every_model
def test_a_tie_goes_to_the_first_class(method):
    assert method(classes="yx").fit([1, 1], "ab", "xy").labels_ == ["y"]


@every_model
@pytest.mark.parametrize(("n_workers", "depth"), [(1, 1), (10, 1), (3000, 1), (2, 2), (3000, 2), (3000, 3)])
@pytest.mark.parametrize("prior", [[1, 0], [0.98, 0.02], [0.25] * 4, [0.94, 0.03, 0.03, 0]])
def test_unanimous_answers_win_however_rare_their_class(method, n_workers, depth, prior):
    columns, truth = crowd([1] * n_workers, 300, len(prior), depth, prior)
    model = method(classes=range(len(prior))).fit(*columns)
    assert accuracy(model, truth) == 1
    if method is GLAD:
        assert model.probabilities_.max(axis=1).min() >= 0.9


@weighing_models
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_liar_is_found_and_outvoted(method, n_classes):
    columns, truth = crowd([0.95, 0.95, 0.95, 0], n_classes=n_classes)
    model = method().fit(*columns)
    assert accuracy(model, truth) > 0.98
    assert by_id(model.workers_, model.reliabilities_) == pytest.approx([0.95, 0.95, 0.95, 0], abs=0.08)
    assert by_id(model.workers_, model.abilities_)[3] < 0


@weighing_models
def test_a_proven_liar_alone_on_a_task_means_the_opposite(method):
    (tasks, workers, labels), _ = crowd([0.95, 0.95, 0.95, 0], n_classes=2)
    assert method().fit([*tasks, "alone"], [*workers, 3], [*labels, 0]).labels_[-1] == 1


@weighing_models
@pytest.mark.parametrize("n_classes", [2, 4])
def test_three_good_workers_are_heard_over_seven_who_guess(method, n_classes):
    columns, truth = crowd([0.95] * 3 + [1 / n_classes] * 7, 300, n_classes)
    assert accuracy(method().fit(*columns), truth) > 0.97
    assert accuracy(MajorityVote().fit(*columns), truth) < 0.9


@confusion_models
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_majority_that_always_presses_one_key_is_ignored(method, n_classes):
    (tasks, workers, labels), truth = crowd([0.9] * 10, n_classes=n_classes)
    assert accuracy(method().fit(tasks, workers, np.where(workers < 6, 0, labels)), truth) > 0.94


@pytest.mark.parametrize("n_workers", [12, 3000])
def test_the_calibrated_model_keeps_rare_classes_rare(n_workers):
    columns, truth = crowd(np.linspace(0.4, 0.95, n_workers), 1500, depth=10, prior=[0.9, 0.05, 0.03, 0.02])
    assert accuracy(Calibrated().fit(*columns), truth) > 0.98


@every_model
def test_gold_is_certain_even_against_every_worker(method):
    model = method().fit([1, 1, 2, 2], "abab", "xxxx", known={1: "y", "unanswered": "x"})
    assert model.tasks_ == [1, 2]
    assert model.probabilities_[0].tolist() == [0, 1]


@weighing_models
def test_gold_settles_which_of_two_camps_is_right(method):
    columns, truth = crowd([0.95, 0.95, 0.05, 0.05], 100, n_classes=2)
    assert accuracy(method().fit(*columns, known=dict(enumerate(truth[:15]))), truth) > 0.95


@every_model
def test_a_disputed_task_is_harder(method):
    (tasks, workers, labels), _ = crowd([1] * 6, 30)
    labels[:6] = [0, 0, 0, 1, 2, 3]
    assert method().fit(tasks, workers, labels).difficulties_.argmax() == 0
