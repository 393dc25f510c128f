"""The labels, the answers and the small array helpers that the parts of the model share."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]

INCREASE, DECREASE, NO_CHANGE, NOT_APPLICABLE = range(4)
LABELS = 4
CHANGE = slice(INCREASE, NO_CHANGE)
EFFECT = slice(INCREASE, NOT_APPLICABLE)
UNKNOWN = -1


class GridAnswers(NamedTuple):
    """Answers as arrays, with one element for each answer. Workers are numbered from 0."""

    rows: Array
    features: Array
    workers: Array
    labels: Array

    @classmethod
    def none(cls) -> "GridAnswers":
        return cls(*np.zeros((4, 0), np.int32))

    def where(self, chosen: Array) -> "GridAnswers":
        return GridAnswers(*(column[chosen] for column in self))


def normalised(weights: Array) -> Array:
    """Scale the last axis to a sum of one."""
    return np.asarray(weights / (weights @ np.ones(weights.shape[-1], weights.dtype))[..., None])


def group_sums(values: Array, groups: Array, size: int) -> Array:
    """Add up the rows of each group."""
    members = csr_array(
        (np.ones(len(groups), values.dtype), (groups, np.arange(len(groups)))), (size, len(groups))
    )
    return np.asarray(members @ values.reshape(len(groups), math.prod(values.shape[1:]))).reshape(
        size, *values.shape[1:]
    )
