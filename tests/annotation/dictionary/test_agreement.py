import numpy as np
import pytest

from crowd.inference.agreement import alpha_of_votes


def krippendorff_alpha(tasks, labels):
    (task_ids, task), (classes, label) = (
        np.unique(column, return_inverse=True) for column in (tasks, labels)
    )
    votes = np.zeros((len(task_ids), len(classes)))
    np.add.at(votes, (task, label), 1)
    return alpha_of_votes(votes)


def by_pairs(tasks, labels):
    """The definition itself: disagreement within tasks against disagreement between any two answers."""
    units = [unit for task in set(tasks) if len(unit := labels[tasks == task]) > 1]
    pooled = np.concatenate(units)
    within = sum((unit[:, None] != unit).sum() / (len(unit) - 1) for unit in units)
    return 1 - within / ((pooled[:, None] != pooled).sum() / (len(pooled) - 1))


@pytest.mark.parametrize("seed", range(5))
def test_alpha_follows_its_definition(seed):
    random = np.random.default_rng(seed)
    tasks = random.integers(0, 40, 120) * 1000
    labels = np.where(random.random(120) < 0.6, tasks % 3, random.integers(0, 4, 120))
    assert krippendorff_alpha(tasks, labels) == pytest.approx(by_pairs(tasks, labels))


def test_full_agreement_is_one():
    assert krippendorff_alpha([1, 1, 2, 2, 3], [0, 0, 3, 3, 1]) == 1


@pytest.mark.parametrize(
    ("tasks", "labels"), [([], []), ([1, 2], [0, 1]), ([1, 1, 2, 2, 3], [0, 0, 0, 0, 1])]
)
def test_alpha_is_undefined_without_pairs_or_variety(tasks, labels):
    assert krippendorff_alpha(tasks, labels) is None
