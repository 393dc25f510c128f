"""Small array helpers that the rankers share."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Sparse = Any


def unit(vectors: Floats) -> Floats:
    result: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return result


def best(scores: Floats, count: int) -> Ints:
    """Positions of the highest scores, highest first; ties keep the order of position."""
    if count <= 0:
        return np.zeros(0, np.intp)
    found = np.arange(len(scores))
    if count < len(scores):
        found = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return found[np.argsort(-scores[found], kind="stable")[:count]]


def count_rows(rows: Iterable[Sequence[int]], width: int) -> Sparse:
    """A sparse matrix that counts the column numbers listed for each row."""
    parts = [np.asarray(row, np.int32) for row in rows]
    ends = np.cumsum([0, *map(len, parts)])
    columns = np.concatenate([np.zeros(0, np.int32), *parts])
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(parts), width))
    matrix.sum_duplicates()
    return matrix


class Vocabulary(dict[str, int]):
    """Terms and their column numbers."""

    def learn(self, documents: Iterable[Iterable[str]]) -> Sparse:
        rows = [np.array([self.setdefault(term, len(self)) for term in each], np.int32) for each in documents]
        return count_rows(rows, len(self))  # type: ignore[arg-type]

    def count(self, documents: Iterable[Iterable[str]]) -> Sparse:
        return count_rows(([self[term] for term in each if term in self] for each in documents), len(self))
