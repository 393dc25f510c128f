"""A long result, of which only the part that is shown is read from the database."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Listing(Generic[Item]):
    """A sequence that a paginator can count and slice."""

    length: int
    read: Callable[[slice], list[Item]]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, part: slice) -> list[Item]:
        return self.read(part)

    def __iter__(self) -> Iterator[Item]:
        for start in range(0, self.length, 500):
            yield from self.read(slice(start, start + 500))
