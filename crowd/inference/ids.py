"""Number the distinct values of a column. With a million ids this can cost more than fitting them.

Lists go through a hash table in NumPy. With a dictionary instead, GLAD on a million answers takes 1.2 times
as long for integer ids, 1.3 times for strings, and 2.1 times for strings in shuffled rows.
"""

import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = Collection[Any]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Words: TypeAlias = list[NDArray[np.uint64]]

MISSING = "A task, worker or label is missing (NaN)."
LONGEST_PACKED = 24  # Bytes. Beyond this a dictionary is as quick as packing.
BYTE_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
GOLDEN_RATIO = 0x9E3779B97F4A7C15


def factorize(values: Ids) -> tuple[Ints, list[Any]]:
    """Return each value's index, and the distinct values in order of first appearance."""
    if hasattr(values, "factorize"):
        # pandas is quicker on its own columns, whose strings may not be Python objects yet.
        codes, distinct = values.factorize()
        if codes.min() < 0:
            raise ValueError(MISSING)
        return codes.astype(np.int32), distinct.tolist()
    if not hasattr(values, "dtype"):
        return _factorize_objects(values if isinstance(values, list | tuple) else list(values))
    column = np.asarray(values)
    if column.ndim != 1:
        raise ValueError(f"Ids must be one-dimensional, not of shape {column.shape}.")
    if column.dtype.kind not in "iu":
        return _factorize_objects(column.tolist())
    codes, rows = _number(_first_rows_of_integers(column))
    return codes, column[rows].tolist()


def _factorize_objects(values: Sequence[Any]) -> tuple[Ints, list[Any]]:
    index: defaultdict[Any, int] = defaultdict(count().__next__)
    codes: Ints
    try:
        # The quickest way for labels. It gives up at the 257th distinct value.
        codes = np.frombuffer(bytes(map(index.__getitem__, values)), np.uint8).astype(np.int32)
    except ValueError:
        # A large dictionary misses the processor's cache on every row, so arrays come first.
        first_rows = _first_rows_of_objects(values)
        if first_rows is not None:
            codes, rows = _number(first_rows)
            return codes, [values[row] for row in rows.tolist()]
        codes = np.fromiter(map(index.__getitem__, values), np.int32, len(values))
    # NaN equals nothing, so each one would pass for a new id.
    has_floats = any(issubclass(kind, float | np.floating) for kind in set(map(type, index)))
    if has_floats and any(value != value for value in index):
        raise ValueError(MISSING)
    return codes, list(index)


def _number(first_rows: Ints) -> tuple[Ints, Ints]:
    """Given the row where each row's value first appears, return the indices and those first rows."""
    rows = np.flatnonzero(first_rows == np.arange(len(first_rows), dtype=np.int32))
    numbers = np.empty(len(first_rows), np.int32)
    numbers[rows] = np.arange(len(rows))
    return numbers.take(first_rows), rows


def _first_rows_by_slot(slots: Ints, n_slots: int) -> Ints:
    first = np.full(n_slots, len(slots), np.int32)
    np.minimum.at(first, slots, np.arange(len(slots), dtype=np.int32))
    return first.take(slots)


def _first_rows_of_integers(column: Ints) -> Ints:
    if column.min() >= 0 and (largest := int(column.max())) < 4 * len(column):
        return _first_rows_by_slot(column.astype(np.intp, copy=False), largest + 1)
    return _first_rows_of_words([column.astype(np.uint64)])


def _first_rows_of_objects(values: Sequence[Any]) -> Ints | None:
    """Return None unless the values are all short strings or all 64-bit integers."""
    with suppress(TypeError, OverflowError):
        if not isinstance(values[0], str):
            return _first_rows_of_integers(np.frombuffer(array.array("q", values), np.int64))
        if len(values[0]) <= LONGEST_PACKED and (words := _pack(values)):
            return _first_rows_of_words(words)
    return None


def _pack(strings: Sequence[str]) -> Words:
    """Return the strings' bytes as columns of zero-padded words, or none if that cannot be done."""
    text = ("\0".join(strings) + "\0" * 8).encode("utf-8", "surrogatepass")
    sizes = np.flatnonzero(np.frombuffer(text, np.uint8)[:-7] == 0)
    if len(sizes) != len(strings):  # One of them holds the separator.
        return []
    starts = np.append(0, sizes[:-1] + 1)
    sizes -= starts
    if sizes.max() > LONGEST_PACKED:
        return []
    word_at = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    words = []
    while sizes.max() > 0:
        words.append(word_at[starts] & BYTE_MASKS.take(sizes, mode="clip"))
        sizes -= 8
        starts += 8
        starts.clip(max=len(word_at) - 1, out=starts)
    return words


def _first_rows_of_words(words: Words, attempt: int = 0) -> Ints:
    """Hash the rows into a table. Rows that differ from the first in their slot go round again."""
    multiplier = np.uint64(GOLDEN_RATIO * (2 * attempt + 1) % 2**64)
    hashes = words[0] * multiplier
    for word in words[1:]:
        hashes ^= hashes >> 29
        hashes += word
        hashes *= multiplier
    bits = len(hashes).bit_length()
    hashes >>= 64 - bits
    first_rows = _first_rows_by_slot(hashes.view(np.int64), 1 << bits)
    del hashes
    strays = np.flatnonzero(np.any([word.take(first_rows) != word for word in words], axis=0))
    if len(strays):
        first_rows[strays] = strays[_first_rows_of_words([word[strays] for word in words], attempt + 1)]
    return first_rows
