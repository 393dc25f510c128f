"""A model's guesses, weighed by how well they predict people's answers. They only steer the spending."""

import numpy as np

from annotation.lean.inference.grid import CHANGE, LABELS, Array, normalised
from annotation.lean.inference.model import LeanModel

_WEIGHTS = np.linspace(0, 1.5, 7)
_DOUBT = 3  # In log likelihood, against each unit of weight.
_FORETOLD, _UNFORETOLD_AT_FIRST = 1.5, 5  # The least lift that foretells a change, and a cautious start.


class Guesses:
    def __init__(self, probabilities: Array) -> None:
        """Take four probabilities for each entry of the grid, or zeros where there is no guess."""
        given = probabilities.sum(axis=2) > 0
        smoothed = 0.9 * probabilities + 0.1 / LABELS
        # A guess says something only where it differs from the guesser's usual one for the feature.
        usual = (smoothed * given[..., None]).sum(axis=0) / np.maximum(given.sum(axis=0), 1)[:, None]
        self.lifts = np.where(given[..., None], smoothed / np.maximum(usual, 1e-3), 1).astype(np.float32)
        self.weight = 0.0
        self.foresight = 0.0  # The share of the changes found by people that the guesses foretold.

    def learn(self, model: LeanModel, rows: Array) -> None:
        """Choose the weight under which the answers in these rows are likeliest."""
        answered = model.counts[rows] > 0
        lifts = self.lifts[rows][answered]
        before, after = model.expectations(rows)[answered], model.probabilities[rows][answered]
        fits = [
            np.log((after * lifts**weight).sum(axis=1) / (before * lifts**weight).sum(axis=1)).sum()
            for weight in _WEIGHTS
        ]
        self.weight = _WEIGHTS[np.argmax(fits - _DOUBT * _WEIGHTS)]
        found = after[:, CHANGE] > 0.5
        foretold = found & (lifts[:, CHANGE] >= _FORETOLD)
        self.foresight = foretold.sum() / (found.sum() + _UNFORETOLD_AT_FIRST)

    def steer(self, rows: Array, probabilities: Array) -> Array:
        return normalised(probabilities * self.lifts[rows] ** self.weight)
