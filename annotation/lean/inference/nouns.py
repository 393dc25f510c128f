"""Which features a noun can have, from its own entries and from nouns of the same kind."""

import numpy as np
from scipy.special import expit, logit, softmax

from annotation.lean.inference.grid import Array, group_sums

_KINDS = 8
_KIND_SMOOTHING = 0.6
_MOST_NOUNS = 400  # The kinds are learnt from the nouns that have most answers.
_SWEEPS = 8
_EXCEPTION_RATES = np.array([0.002, 0.005, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3])


class Nouns:
    """Which features each noun has.

    A noun has a feature or lacks it. In a share of its sentences, the `exception_rate`, it differs.
    """

    def __init__(self, nouns: Array, features: int) -> None:
        self.nouns = nouns
        self.exception_rate = 0.03
        self.evidence = np.zeros((len(nouns), features), np.float32)  # Each entry's log odds for its noun.

    def applicability(self, rows: Array, odds: Array, base_rate: float) -> Array:
        """Return the chance that each feature applies, by all evidence but the entry's own answers.

        `odds` says how much likelier each entry's answers are if its feature applies. Where nothing
        tells of a feature, its chance is `base_rate`.
        """
        rate = self.exception_rate
        own = np.log(((1 - rate) * odds + rate) / (rate * odds + 1 - rate))
        self.evidence[rows] = own
        totals = group_sums(self.evidence, self.nouns, self.nouns.max() + 1).astype(float)
        wanted, places = np.unique(self.nouns[rows], return_inverse=True)
        has = expit((logit(_by_kind(totals, wanted, base_rate)) + totals[wanted])[places] - own)

        def with_exceptions(rate: float) -> Array:
            return np.asarray(has * (1 - rate) + (1 - has) * rate)

        fits = [np.log1p(with_exceptions(rate) * (odds - 1)).sum() for rate in _EXCEPTION_RATES]
        self.exception_rate = _EXCEPTION_RATES[np.argmax(fits + np.log(_EXCEPTION_RATES))]
        return with_exceptions(self.exception_rate)


def _by_kind(totals: Array, wanted: Array, base_rate: float) -> Array:
    """Predict each feature of the wanted nouns from their other features, through a mixture of kinds."""
    known = np.argsort(-np.abs(totals.clip(-3, 3)).sum(axis=1), kind="stable")[:_MOST_NOUNS]
    has = expit(totals[known])[:, None]
    examples = expit(logit(_unlike_ones(has[:, 0])) + logit(base_rate))
    kinds, shares = 0.3 * base_rate + 0.7 * examples, np.full(_KINDS, 1 / _KINDS)
    for _ in range(_SWEEPS):
        fit = kinds * has + (1 - kinds) * (1 - has)
        members = softmax(np.log(fit).sum(axis=2) + np.log(shares), axis=1)[..., None]
        having = members * kinds * has / fit
        overall = (having.sum(axis=(0, 1)) + 2 * base_rate) / (len(known) + 2)
        having_total = having.sum(axis=0) + _KIND_SMOOTHING * (overall + base_rate) / 2
        members_total = members.sum(axis=0) + _KIND_SMOOTHING
        kinds, shares = having_total / members_total, (members.sum(axis=0)[:, 0] + 0.5) / len(known)

    # A noun that helped to define the kinds must not predict itself.
    place = np.full(len(totals), len(known))
    place[known] = np.arange(len(known))
    own_having, own_members = (
        np.concatenate([each, np.zeros_like(each[:1])])[place[wanted]] for each in (having, members)
    )
    kinds = (having_total - own_having) / (members_total - own_members)
    has = expit(totals[wanted])[:, None]
    fit = np.log(kinds * has + (1 - kinds) * (1 - has))
    without_feature = (fit.sum(axis=2) + np.log(shares))[..., None] - fit
    return np.asarray((softmax(without_feature, axis=1) * kinds).sum(axis=1))


def _unlike_ones(has: Array) -> Array:
    """Pick nouns that differ from each other to start the kinds from, as k-means++ does."""
    chance, signs = np.random.default_rng(0), 2 * has - 1
    picked, distance = [0], np.full(len(has), np.inf)
    while len(picked) < _KINDS:
        distance = np.minimum(distance, np.maximum(-signs * signs[picked[-1]], 0).sum(axis=1))
        weights = distance**2 + 1e-9
        picked.append(int(chance.choice(len(has), p=weights / weights.sum())))
    return has[picked]
