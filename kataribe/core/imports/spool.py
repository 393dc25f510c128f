"""Holding records on the disk between checking them and storing them. No Django here."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import TypeVar

from kataribe.core.files.table_writing import batched

T = TypeVar("T")
_IN_MEMORY_BYTES = 2**24


@contextmanager
def spooled(records: Iterable[T], size: int) -> Iterator[tuple[int, Iterator[list[T]]]]:
    """Read all the records, so that any fault comes first, and then give their number and their batches."""
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as file:
        sizes = []
        for batch in batched(records, size):
            pickle.dump(batch, file)
            sizes.append(len(batch))
        file.seek(0)
        yield sum(sizes), (pickle.load(file) for _ in sizes)
