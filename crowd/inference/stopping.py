"""Decide how many answers each task needs, live or over recorded answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowd.inference.base import best_classes
from crowd.inference.calibrated import Calibrated
from crowd.inference.encoding import UNKNOWN, EncodedAnswers, Floats, encode
from crowd.inference.guesses import steered
from crowd.inference.ids import Ids, Ints


@dataclass(frozen=True, kw_only=True)
class StoppingRule:
    """Ask for `min_answers`, then one more at a time until the calibrated model reaches `confidence`.

    The model is run with a higher `blend` than its default. Its first opinion says whether more answers
    could change the label; its second mostly sees ambiguity that no further answer would remove.

    The model is not used before `warm_up` tasks have been answered twice, since only agreement between
    workers tells it anything about them. Until then a task stops once one label is `lead` votes ahead.
    """

    min_answers: int = 3
    max_answers: int = 10
    confidence: float = 0.9
    blend: float = 0.75
    warm_up: int = 30
    lead: int = 3

    def __post_init__(self) -> None:
        if not 1 <= self.min_answers <= self.max_answers:
            raise ValueError(
                f"min_answers ({self.min_answers}) must be from 1 to max_answers ({self.max_answers})."
            )
        if not 0 < self.confidence <= 1:
            raise ValueError(f"The confidence ({self.confidence}) must be above 0 and at most 1.")

    def fewest(self, n_tasks: int) -> int:
        """Return the fewest answers that a task can stop at, in a campaign of this size."""
        if n_tasks >= self.warm_up:
            return self.min_answers
        return min(max(self.min_answers, self.lead), self.max_answers)

    def wanted(
        self,
        tasks: Ids,
        workers: Ids,
        labels: Ids,
        classes: Ids | None = None,
        known: Mapping[Any, Any] | None = None,
        guesses: Mapping[Any, Sequence[float]] | None = None,
    ) -> tuple[list[Any], Ints]:
        """Return the answered tasks and the total of answers that each should have now.

        A total equal to the task's count means stop. A later call may want more for a stopped task.
        `guesses` gives some tasks a model's probability for each of the `classes`.
        """
        if len(tasks) == len(workers) == len(labels) == 0:
            return [], np.zeros(0, np.intp)
        encoded = encode(tasks, workers, labels, classes, known)
        none = [0.0] * len(encoded.classes)
        table = np.array([guesses.get(task, none) for task in encoded.tasks]) if guesses else None
        return encoded.tasks, self.totals(encoded.answers, table)

    def totals(self, answers: EncodedAnswers, guesses: Floats | None = None) -> Ints:
        """Return the totals wanted for encoded answers."""
        counts = answers.counts
        if np.count_nonzero(counts > 1) >= self.warm_up:
            own = Calibrated(blend=self.blend).estimate(answers).probabilities
            weighed = own if guesses is None else steered(own, guesses)
            # A guess never reaches the result, so it can only confirm the label that people chose.
            sure = weighed[np.arange(len(own)), own.argmax(axis=1)] >= self.confidence
        else:
            sure = _leads(answers) >= self.lead
        sure |= answers.gold != UNKNOWN
        totals = np.where(sure | (counts >= self.max_answers), counts, counts + 1)
        return totals.clip(min=self.min_answers)


def _leads(answers: EncodedAnswers) -> Ints:
    """Return how many votes each task's commonest label has over the next."""
    votes = np.zeros((len(answers.counts), max(2, answers.n_classes)), np.intp)
    np.add.at(votes, (answers.task, answers.label), 1)
    votes.sort(axis=1)
    return votes[:, -1] - votes[:, -2]


@dataclass(frozen=True)
class Replay:
    """What a rule would have bought, and what the calibrated model concludes from that."""

    tasks: list[Any]
    labels: list[Any]
    answers: Ints  # Bought for each task.
    classes: list[Any]
    probabilities: Floats
    rounds: int
    n_repeated: int


def replay(
    tasks: Ids,
    workers: Ids,
    labels: Ids,
    rule: StoppingRule,
    classes: Ids | None = None,
    *,
    on_round: Callable[[int], object] = lambda bought: None,
) -> Replay:
    """Run `rule` in rounds over recorded answers, buying each task's in the order given."""
    recorded = encode(tasks, workers, labels, classes)
    everything = recorded.answers
    # Each answer's place in its task's queue.
    queue = np.lexsort((recorded.rows, everything.task))
    place = np.empty_like(queue)
    place[queue] = np.arange(len(queue)) - (np.cumsum(everything.counts) - everything.counts)[everything.task]

    bought, rounds = np.minimum(everything.counts, rule.min_answers), 0
    while True:
        on_round(int(bought.sum()))
        held = place < bought[everything.task]
        # Encoding afresh hides the workers, and unless they were given the classes, that are yet to be seen.
        seen = encode(
            everything.task[held],
            everything.worker[held],
            everything.label[held],
            None if classes is None else range(everything.n_classes),
        )
        totals, rounds = np.minimum(rule.totals(seen.answers), everything.counts), rounds + 1
        if np.array_equal(totals, bought):
            break
        bought = totals

    probabilities = Calibrated().estimate(seen.answers).probabilities
    names = [recorded.classes[k] for k in seen.classes]
    best = [names[k] for k in best_classes(probabilities).tolist()]
    return Replay(recorded.tasks, best, bought, names, probabilities, rounds, recorded.n_repeated)
