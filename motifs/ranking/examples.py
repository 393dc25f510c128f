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
    for text in (tale.text, tale.translation, *(each.text for each in tale.translations)):
        if letters := "".join(text.casefold().split()):
            yield content_key(letters)


class LabelledTales:
    """`all_decisions` also keeps the tales that have so far only rejections or types."""

    def __init__(self, tales: Iterable[Tale], index: MotifIndex, level: str, all_decisions: bool) -> None:
        self.tales = [
            tale
            for tale in tales
            if index.locate(tale.labels, level)
            or (all_decisions and (index.locate(tale.rejected) or tale.types or tale.rejected_types))
        ]
        rows = [index.locate(tale.labels, level) for tale in self.tales]
        self.labels = count_rows(rows, len(index.labels(level)))
        labels = [tale.labels or frozenset(tale.types) for tale in self.tales]
        kinds: dict[frozenset[str], int] = {}
        #: Tales with the very same labels share a number.
        self.kinds = np.array([kinds.setdefault(each, len(kinds)) for each in labels], int)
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
