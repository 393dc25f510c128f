"""The labelled tales that a ranker learns from."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from kataribe.core.hashing import content_key
from motifs.ranking.arrays import count_rows
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Tale


def identities(tale: Tale) -> Iterator[Hashable]:
    """Tales that share one of these are the same tale: a second import, or its translation."""
    yield ("id", tale.id)
    for text in (tale.text, tale.translation):
        if letters := "".join(text.casefold().split()):
            yield content_key(letters)


class LabelledTales:
    """`rejections` also keeps the tales whose review has so far only rejected motifs."""

    def __init__(self, tales: Iterable[Tale], index: MotifIndex, level: str, rejections: bool) -> None:
        self.tales = [
            tale
            for tale in tales
            if index.locate(tale.labels, level) or (rejections and index.locate(tale.rejected))
        ]
        rows = [index.locate(tale.labels, level) for tale in self.tales]
        self.labels = count_rows(rows, len(index.labels(level)))
        kinds: dict[frozenset[str], int] = {}
        #: Tales with the very same labels share a number.
        self.kinds = np.array([kinds.setdefault(tale.labels, len(kinds)) for tale in self.tales], int)
        self._rows: dict[Hashable, list[int]] = defaultdict(list)
        for row, tale in enumerate(self.tales):
            for identity in identities(tale):
                self._rows[identity].append(row)

    def __len__(self) -> int:
        return len(self.tales)

    def own(self, tale: Tale) -> list[int]:
        """Return the rows that must not be used to label this tale."""
        return sorted({row for identity in identities(tale) for row in self._rows.get(identity, ())})


def shuffled(tales: Sequence[Tale]) -> list[int]:
    """Order the positions by the texts, so that a sample barely changes when a tale is added."""
    return sorted(range(len(tales)), key=lambda at: content_key(tales[at].text))
