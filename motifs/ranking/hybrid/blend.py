"""The small learned ranker: hand-set weights, plus a correction that grows with the reviews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from motifs.ranking.arrays import Floats

_LEAST_EXAMPLES = 4
_UNITS, _NETWORKS = 16, 3
_STEPS, _BATCH, _RATE = 400, 16, 0.02


@dataclass
class TrainingExample:
    """One text's candidates, and what its reviewers made of them."""

    signals: Mapping[str, Floats]
    context: Sequence[float]
    gains: Floats  # Above zero for an accepted label.
    costs: Floats  # How surely each candidate is wrong: none if accepted, and most if rejected.


class Blend:
    """The correction is linear plus one small hidden layer, which lets the context switch signals on and off.

    It is fitted so that each accepted label wins a softmax against the wrong candidates of its text.
    """

    def __init__(self, weights: Mapping[str, float], examples: Sequence[TrainingExample] = ()) -> None:
        self.weights = weights
        self._networks: list[list[Floats]] = []
        examples = [each for each in examples if each.gains.any() and each.costs.any()]
        if len(examples) >= _LEAST_EXAMPLES:
            self._fit(examples)

    def score(self, signals: Mapping[str, Floats], context: Sequence[float]) -> Floats:
        scores = self._by_hand(signals)
        if self._networks:
            x = (_table(signals, np.clip(context, *self._context_range)) - self._mean) / self._scale
            scores += np.mean([_forward(network, x)[0] for network in self._networks], axis=0)
        return scores

    def _by_hand(self, signals: Mapping[str, Floats]) -> Floats:
        parts = [weight * signals[name] for name, weight in self.weights.items() if name in signals]
        return np.asarray(np.sum(parts, axis=0, dtype=float))

    def _fit(self, examples: Sequence[TrainingExample]) -> None:
        contexts = np.array([each.context for each in examples])
        self._context_range = contexts.min(axis=0), contexts.max(axis=0)
        shape = len(examples), max(len(each.gains) for each in examples)
        x = np.zeros((*shape, len(examples[0].signals) + contexts.shape[1]), np.float32)
        start, gains, costs = np.zeros((3, *shape), np.float32)
        for row, each in enumerate(examples):
            size = len(each.gains)
            x[row, :size] = _table(each.signals, each.context)
            start[row], start[row, :size] = -1e4, self._by_hand(each.signals)
            gains[row, :size], costs[row, :size] = each.gains, each.costs
        sample = x[:: len(x) // 100 + 1][start[:: len(x) // 100 + 1] > -1e4]
        self._mean, self._scale = sample.mean(axis=0), sample.std(axis=0) + 0.02
        x -= self._mean
        x /= self._scale
        gains /= gains.sum(axis=1).mean()
        decay = max(10 / len(examples), 0.03)  # Few examples leave the hand-set weights almost alone.
        self._networks = [_train(x, start, gains, costs, decay, seed) for seed in range(_NETWORKS)]


def _table(signals: Mapping[str, Floats], context: Sequence[float] | Floats) -> Floats:
    columns = np.array(list(signals.values()), np.float32).T
    return np.hstack([columns, np.tile(np.array(context, np.float32), (len(columns), 1))])


def _forward(network: Sequence[Floats], x: Floats) -> tuple[Floats, Floats]:
    linear, inner, bias, outer = network
    hidden = np.tanh(x @ inner + bias)
    return x @ linear + hidden @ outer, hidden


def _train(x: Floats, start: Floats, gains: Floats, costs: Floats, decay: float, seed: int) -> list[Floats]:
    """Train one network by Adam, at a rate that falls to zero. scikit-learn has no listwise loss."""
    random, width = np.random.default_rng(seed), x.shape[2]
    parts = ((width,), 0), ((width, _UNITS), 0.05), ((_UNITS,), 0), ((_UNITS,), 0.1)
    network: list[Floats] = [(random.normal(size=shape) * size).astype(np.float32) for shape, size in parts]
    decays = decay, decay, 0, decay / 10
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    steps = min(_STEPS, 100 + 2 * len(x))
    for step in range(1, steps + 1):
        batch = random.integers(len(x), size=min(_BATCH, len(x)))
        rows = x[batch].reshape(-1, width)
        correction, hidden = _forward(network, rows)
        scores = start[batch] + correction.reshape(len(batch), -1)
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(min=-30))
        wrong = odds * costs[batch]
        against = wrong.sum(axis=1, keepdims=True)
        pull = gains[batch] / (odds + against)
        slope = (wrong * pull.sum(axis=1, keepdims=True) - pull * against).ravel() / len(batch)
        inner = slope[:, None] * network[3] * (1 - hidden * hidden)
        for at, gradient in enumerate((slope @ rows, rows.T @ inner, inner.sum(axis=0), slope @ hidden)):
            gradient = gradient + decays[at] * network[at]
            means[at] += 0.1 * (gradient - means[at])
            squares[at] += 0.01 * (gradient * gradient - squares[at])
            move = means[at] / (1 - 0.9**step) / (np.sqrt(squares[at] / (1 - 0.99**step)) + 1e-8)
            network[at] -= _RATE * (1 - step / steps) * move
    return network
