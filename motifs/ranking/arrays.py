"""Small array helpers that the rankers share."""

from collections.abc import Iterable, Mapping, Sequence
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


def standardised(values: Floats, least_spread: float = 1e-6) -> Floats:
    """Express each value in standard deviations from the mean of its row."""
    centred = values - values.mean(axis=-1, keepdims=True)
    result: Floats = centred / centred.std(axis=-1, keepdims=True).clip(min=least_spread)
    return result


def whitener(centred: Floats) -> Floats:
    """Return a matrix that evens out the spread of vectors like these, the less so the fewer they are."""
    spread, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    spread += spread.mean() * (0.3 + 2 * centred.shape[1] / len(centred))
    result: Floats = (axes / np.sqrt(spread)).astype(np.float32)
    return result


def largest(holders: Sparse, values: Floats) -> Floats:
    """Return for each row the largest value among the columns that it holds, or zero."""
    found = np.zeros(holders.shape[0], np.float32)
    rows = np.repeat(np.arange(len(found)), np.diff(holders.indptr))
    np.maximum.at(found, rows, values[holders.indices].astype(np.float32))
    return found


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

    def weigh(self, documents: Sequence[Mapping[str, float]]) -> Sparse:
        """Like `count`, for documents that give each of their terms a weight."""
        known = [[term for term in each if term in self] for each in documents]
        weights = [each[term] for each, terms in zip(documents, known, strict=True) for term in terms]
        columns = np.array([self[term] for terms in known for term in terms], np.int32)
        ends = np.cumsum([0, *map(len, known)])
        return sparse.csr_array((np.array(weights, np.float32), columns, ends), (len(known), len(self)))
