"""Small simulated crowds."""

import numpy as np


def crowd(accuracies, n_tasks=200, n_classes=4, depth=None, prior=None, seed=0):
    """Return (tasks, workers, labels) and the truth; `depth` random workers, or all, answer each task."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(n_classes, n_tasks, p=prior)
    workers = np.concatenate([rng.permutation(len(accuracies))[:depth] for _ in range(n_tasks)])
    tasks = np.arange(n_tasks).repeat(len(workers) // n_tasks)
    wrong = rng.random(len(tasks)) >= np.array(accuracies)[workers]
    labels = (truth[tasks] + wrong * rng.integers(1, n_classes, len(tasks))) % n_classes
    return (tasks, workers, labels), truth


def ragged(seed):
    """Return answers of a random shape: uneven counts, some agreement, no repeats."""
    rng = np.random.default_rng(seed)
    n_tasks, n_workers, n_classes = rng.integers(1, 40), rng.integers(1, 25), rng.integers(2, 6)
    pairs = np.unique(rng.integers(n_tasks * n_workers, size=rng.integers(1, 300)))
    tasks, workers = np.divmod(pairs, n_workers)
    guesses = rng.integers(n_classes, size=len(pairs))
    return tasks, workers, np.where(rng.random(len(pairs)) < rng.random(), tasks % n_classes, guesses)


def accuracy(model, truth):
    return np.mean(np.array(model.labels_) == truth[model.tasks_])


def by_id(ids, values):
    return values[np.argsort(ids)]
