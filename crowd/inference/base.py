"""What every answer model shares: its input, its fitted attributes and its parameters."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from crowd.inference.encoding import UNKNOWN, EncodedAnswers, Floats, encode
from crowd.inference.ids import Ids, Ints

_ANSWERS_AT_ONCE = 2**18


@dataclass(frozen=True)
class Estimate:
    """A model's result. Abilities and difficulties left out are derived from the probabilities."""

    probabilities: Floats
    converged: bool = True
    n_iter: int = 0
    abilities: Floats | None = None
    difficulties: Floats | None = None


def best_classes(probabilities: Floats) -> Ints:
    """Return each row's most probable class; a tie, even up to rounding, goes to the first."""
    columns = np.ascontiguousarray(probabilities.T)
    best: Ints = np.argmax(columns >= columns.max(axis=0) - 1e-9, axis=0)
    return best


def softmax(scores: Floats) -> Floats:
    """Turn each column of log scores into probabilities, in place."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def _hits_by_worker(answers: EncodedAnswers, probabilities: Floats) -> tuple[Floats, Floats]:
    """Return how many answers each worker gave, and how many of them are expected to be right."""
    given, hits = np.zeros((2, answers.n_workers))
    for start in range(0, len(answers.task), _ANSWERS_AT_ONCE):
        part = slice(start, start + _ANSWERS_AT_ONCE)
        workers, right = answers.worker[part], probabilities[answers.task[part], answers.label[part]]
        given += np.bincount(workers, minlength=answers.n_workers)
        hits += np.bincount(workers, right, answers.n_workers)
    return given, hits


@dataclass(eq=False)
class AnswerModel(ABC):
    """Infers each task's class from several workers' answers."""

    classes: Ids | None = None

    def get_params(self) -> dict[str, Any]:
        """Return the constructor's keywords, fit for JSON when the classes are."""
        params = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        if self.classes is not None:
            params["classes"] = [c.item() if isinstance(c, np.generic) else c for c in self.classes]
        return params

    def fit(self, tasks: Ids, workers: Ids, labels: Ids, known: Mapping[Any, Any] | None = None) -> Self:
        """Fit to one answer a row. `known` maps a task to its gold label, which is taken as certain."""
        # The input's rows are not needed, and would take a tenth of the fit's memory.
        encoded = replace(encode(tasks, workers, labels, self.classes, known), rows=np.empty(0, int))
        answers = encoded.answers
        estimate = self.estimate(answers)
        given, hits = _hits_by_worker(answers, estimate.probabilities)

        self.tasks_ = encoded.tasks
        self.workers_ = encoded.workers
        self.classes_ = encoded.classes
        self.n_repeated_ = encoded.n_repeated
        self.answer_counts_ = answers.counts
        self.probabilities_ = estimate.probabilities
        self.labels_ = [self.classes_[k] for k in best_classes(estimate.probabilities).tolist()]
        self.converged_ = estimate.converged
        self.n_iter_ = estimate.n_iter
        self.reliabilities_ = hits / given
        self.abilities_ = (
            np.log((hits + 1) / (given - hits + 1)) if estimate.abilities is None else estimate.abilities
        )
        self.difficulties_ = (
            1 - (answers.vote_shares() * estimate.probabilities).sum(axis=1)
            if estimate.difficulties is None
            else estimate.difficulties
        )
        return self

    def estimate(self, answers: EncodedAnswers) -> Estimate:
        """Run the model on encoded answers, storing nothing."""
        if answers.n_classes == 1:
            return Estimate(np.ones((answers.n_tasks, 1)))
        estimate = self._estimate(answers)
        known = np.flatnonzero(answers.gold != UNKNOWN)
        estimate.probabilities[known] = 0
        estimate.probabilities[known, answers.gold[known]] = 1
        return estimate

    @abstractmethod
    def _estimate(self, answers: EncodedAnswers) -> Estimate:
        """Run the model on answers with at least two classes."""
