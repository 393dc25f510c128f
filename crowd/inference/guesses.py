"""Weigh a model's guesses by how well they foretell people's answers."""

import numpy as np

from crowd.inference.encoding import Floats

_WEIGHTS = np.linspace(0, 1, 5)
_DOUBT = 6  # In log likelihood, against each unit of weight, so that luck earns none.
_SMOOTHING = 0.1


def steered(probabilities: Floats, guesses: Floats) -> Floats:
    """Return the tasks' probabilities in the light of the guesses. A row of zeros is no guess.

    The guesses get the weight under which the answers are likeliest, which is 0 if they foretell nothing.
    """
    given = guesses.any(axis=1)
    if not given.any():
        return probabilities
    smoothed = (1 - _SMOOTHING) * guesses[given] + _SMOOTHING / guesses.shape[1]
    lifts = smoothed / smoothed.mean(axis=0)  # The guesser's usual guess says nothing of one task.
    own = probabilities[given]
    usual = own.mean(axis=0)
    fits = [np.log((own * lifts**w).sum(axis=1) / (lifts**w @ usual)).sum() - _DOUBT * w for w in _WEIGHTS]
    weighed = own * lifts ** _WEIGHTS[np.argmax(fits)]
    result = probabilities.copy()
    result[given] = weighed / weighed.sum(axis=1, keepdims=True)
    return result
