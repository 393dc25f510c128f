import json

import numpy as np
import pytest

from crowd.inference import GLAD, METHODS, Calibrated, MajorityVote, encoding
from tests.crowd.inference.crowds import crowd


def test_ids_may_be_any_hashables_and_come_back_in_order_of_first_appearance():
    model = GLAD().fit([("s", 1), 7, "7", 7], [None, "w", 2.5, None], ["b", 1, "b", 1])
    assert model.tasks_ == [("s", 1), 7, "7"]
    assert model.workers_ == [None, "w", 2.5]
    assert model.labels_ == ["b", 1, "b"]
    assert model.answer_counts_.tolist() == [1, 2, 1]


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        lambda ids: tuple(ids.tolist()),
        lambda ids: ids.astype(np.uint16),
        lambda ids: ids - 2**62,
        lambda ids: ids.astype(np.uint64) + np.uint64(2**63),
        lambda ids: ids.astype(float),
        lambda ids: ids.astype(str),
        lambda ids: ids.astype(object),
    ],
)
def test_every_kind_of_column_gives_the_same_fit(convert):
    columns, _ = crowd([0.8] * 300, n_tasks=300, depth=3)
    expected = GLAD().fit(*columns).probabilities_
    np.testing.assert_array_equal(GLAD().fit(*map(convert, columns)).probabilities_, expected)


def test_a_column_that_factorizes_itself_is_trusted_unless_a_value_is_missing():
    class Series(list):
        def factorize(self):
            return np.array(self), np.array(["x", "y"], object)

    assert MajorityVote().fit(Series([0, 1]), "ab", "nn").tasks_ == ["x", "y"]
    with pytest.raises(ValueError, match="missing"):
        MajorityVote().fit(Series([0, -1]), "ab", "nn")


def test_classes_keep_the_given_order_or_else_are_sorted():
    assert GLAD(classes="zyx").fit([1, 2], [1, 1], "xy").classes_ == ["z", "y", "x"]
    assert GLAD().fit([1, 2], [1, 1], "yx", known={1: "a"}).classes_ == ["a", "x", "y"]
    assert GLAD().fit([1, 2], [1, 1], ["a", 1]).classes_ == GLAD().fit([1, 2], [1, 1], [1, "a"]).classes_


@pytest.mark.parametrize("key_bits", [63, 0])
def test_only_a_workers_first_answer_to_a_task_counts(monkeypatch, key_bits):
    monkeypatch.setattr(encoding, "KEY_BITS", key_bits)
    model = MajorityVote().fit([1, 1, 2, 1, 1], "aaaab", "xyxyy")
    assert model.n_repeated_ == 2
    assert model.answer_counts_.tolist() == [2, 1]
    assert model.probabilities_.tolist() == [[0.5, 0.5], [1, 0]]


@pytest.mark.parametrize(
    ("model", "arguments", "message"),
    [
        (GLAD(), ([], [], []), "no answers"),
        (GLAD(), ([1], [1, 2], [1]), "differ in length"),
        (GLAD(), (np.zeros((1, 2), int), [1], [1]), "one-dimensional"),
        (GLAD(), ([1, 2], [1, 1], np.array([1, np.nan])), "missing"),
        (GLAD(classes="ab"), ([1], [1], "c"), "'c' is not one of"),
        (GLAD(classes="ab"), ([1], [1], "a", {1: "c"}), "'c' is not one of"),
        (GLAD(classes="aa"), ([1], [1], "a"), "duplicate"),
        (GLAD(), (range(20_000), range(20_000), range(20_000)), "free text"),
        (Calibrated(), (range(1000), range(1000), range(1000)), "too many for confusion"),
        (Calibrated(blend=2), ([1, 2], [1, 1], "ab"), "blend"),
        (Calibrated(subtypes=0), ([1, 2], [1, 1], "ab"), "subtypes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(model, arguments, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*arguments)


@pytest.mark.parametrize("method", METHODS.values())
def test_parameters_survive_json_and_rebuild_the_model(method):
    columns, _ = crowd([0.8] * 4, n_tasks=20)
    model = method(classes=np.arange(4)).fit(*columns)
    clone = method(**json.loads(json.dumps(model.get_params())))
    np.testing.assert_array_equal(clone.fit(*columns).probabilities_, model.probabilities_)
