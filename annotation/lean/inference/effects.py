"""What happens to a feature that applies: which features move together, and what a verb usually does."""

import numpy as np
from scipy.special import expit, logit, softmax

from annotation.lean.inference.grid import CHANGE, NO_CHANGE, Array, group_sums, normalised

FIRST_RATES = np.array([0.04, 0.04, 0.92])
_FOLDS = 10
_PAIR_SMOOTHING = 2
_SIGNALS = 6
_MOST_SHARPENING = 0.3  # Of the features' own rates. With more, a high rate raises itself without end.
_STRAY_RATE = 0.02  # Of single features, in a sentence that otherwise has its verb's usual effect.
_LOYALTIES = np.linspace(0.02, 0.94, 24)


class Effects:
    """The expected change of each entry.

    A participant has its verb's usual effect with the chance `loyalty`, and otherwise one of its own.
    """

    def __init__(self, verbs: Array, features: int) -> None:
        self.verbs = verbs
        self.loyalty = 0.5
        self.weights = np.zeros(_SIGNALS)
        self.expected = np.tile(FIRST_RATES.astype(np.float32), (len(verbs), features, 1))
        self.usual = np.full((len(verbs), features), 0.5, np.float32)  # By the row's other features.
        self.said = np.zeros((len(verbs), features, 3), np.float32)  # Each row's word on its verb's effect.
        # How much the answers tell of each entry, and the changes that they show.
        self.seen = np.zeros((len(verbs), features), np.float32)
        self.changes = np.zeros((len(verbs), features, 2), np.float32)
        # A verb with many sentences repeats one effect, so each of them counts for less.
        self.row_weights = (np.bincount(verbs)[verbs] ** -0.5).astype(np.float32)[:, None]

    def expect(self, rows: Array, likelihoods: Array) -> Array:
        """Return the chances of increase, decrease and no change, by all but each entry's own answers."""
        seen = 1 - likelihoods.min(axis=2) / likelihoods.max(axis=2)
        self.seen[rows] = seen
        self.changes[rows] = normalised(self.expected[rows] * likelihoods)[..., CHANGE] * seen[..., None]
        alone = self._from_other_features(rows, likelihoods, self._rates())
        self.expected[rows] = expected = self._from_verb(rows, likelihoods, alone)
        return expected

    def _rates(self) -> Array:
        changes = self.changes.sum(axis=0, dtype=float)
        counts = np.column_stack([changes, self.seen.sum(axis=0, dtype=float) - changes.sum(axis=1)])
        return normalised(counts + 4 * normalised(counts.sum(axis=0) + 44 * FIRST_RATES))

    def _from_other_features(self, rows: Array, likelihoods: Array, rates: Array) -> Array:
        """Predict with a logistic regression, which takes one Newton step towards the answers."""
        usual_odds = np.log(rates[:, CHANGE] / rates[:, NO_CHANGE, None])
        # Only a row's own answers count as signals, or a guess would confirm itself.
        surprises = normalised(rates * likelihoods)[..., CHANGE] - rates[:, CHANGE]
        lift, gain = self._companions(rows, surprises, rates[:, CHANGE])
        elsewhere = surprises.sum(axis=(1, 2), keepdims=True) - surprises.sum(axis=2, keepdims=True)
        parts = (1, usual_odds + 3, lift, gain, np.sqrt(gain.clip(0)), np.tanh(elsewhere / 2))
        signals = np.stack(np.broadcast_arrays(*parts), axis=-1)

        def predict() -> Array:
            odds = np.exp((usual_odds + signals @ self.weights).clip(-12, 6))
            return normalised(np.concatenate([odds, np.ones_like(odds[..., :1])], axis=2))

        before, weight = predict(), self.row_weights[rows, None]
        errors = (normalised(before * likelihoods) - before)[..., CHANGE] * weight
        spread = (before * (1 - before))[..., CHANGE] * self.seen[rows, :, None] * weight
        flat = signals.reshape(-1, _SIGNALS)
        curvature = (flat.T * spread.ravel()) @ flat + np.eye(_SIGNALS)
        self.weights = self.weights + np.linalg.solve(curvature, errors.ravel() @ flat - self.weights)
        self.weights[1] = min(self.weights[1], _MOST_SHARPENING)
        return predict()

    def _companions(self, rows: Array, surprises: Array, rates: Array) -> tuple[Array, Array]:
        """Return how much likelier a row's changes make each other change: as a log ratio, and as a sum.

        Pairs are counted among other verbs only, since a row's own verb is evidence of another kind.
        """
        changes, rates = self.changes.reshape(len(self.verbs), -1), rates.ravel()
        folds, together, chances = self.verbs % _FOLDS, [], []
        for fold in range(_FOLDS):
            own = folds == fold
            weighted = (changes[own] * self.row_weights[own]).T
            together.append(weighted @ changes[own])
            chances.append(np.repeat(weighted @ self.seen[own], 2, axis=1))
        all_together, all_chances = np.sum(together, axis=0), np.sum(chances, axis=0)
        other_feature = 1 - np.kron(np.eye(len(rates) // 2), np.ones((2, 2)))
        flat = surprises.reshape(len(rows), -1)
        lift, gain = np.empty_like(flat), np.empty_like(flat)
        for fold in range(_FOLDS):
            own = folds[rows] == fold
            given = (all_together - together[fold]).clip(0) + _PAIR_SMOOTHING * rates
            given /= (all_chances - chances[fold]).clip(0) + _PAIR_SMOOTHING
            lift[own] = flat[own] @ (np.log(given / rates) * other_feature)
            gain[own] = flat[own] @ ((given - rates) * other_feature)
        return lift.reshape(surprises.shape), gain.reshape(surprises.shape)

    def _from_verb(self, rows: Array, likelihoods: Array, alone: Array) -> Array:
        """Pass messages between each verb's usual effect and its participants."""
        verbs, places = np.unique(self.verbs[rows], return_inverse=True)
        absent = np.setdiff1d(np.flatnonzero(np.isin(self.verbs, verbs)), rows)
        by_absent = group_sums(self.said[absent], np.searchsorted(verbs, self.verbs[absent]), len(verbs))
        support = likelihoods / (alone * likelihoods).sum(axis=2, keepdims=True)
        support = (1 - _STRAY_RATE) * support + _STRAY_RATE
        usual = self.usual[rows, :, None].astype(float)
        for _ in range(2):
            said = np.log(usual * support + 1 - usual)
            by_all = group_sums(said, places, len(verbs)) + by_absent
            by_others = softmax(np.log(alone) + by_all[places] - said, axis=2)
            fit = np.log((by_others * support).sum(axis=2, keepdims=True))
            row_fit = fit.sum(axis=1, keepdims=True)
            scores = np.logaddexp(np.log(_LOYALTIES) + row_fit[:, 0], np.log1p(-_LOYALTIES)).sum(axis=0)
            self.loyalty = _LOYALTIES[np.argmax(scores + np.log(_LOYALTIES * (1 - _LOYALTIES)))]
            usual = (usual + expit(logit(self.loyalty) + row_fit - fit)) / 2
        self.usual[rows], self.said[rows] = usual[..., 0], said
        followed = usual * (1 - _STRAY_RATE)
        return np.asarray(followed * by_others + (1 - followed) * alone)
