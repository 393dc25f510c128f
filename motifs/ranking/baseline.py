"""The baseline that any method has to beat."""

from collections.abc import Sequence

import numpy as np

from kataribe.core.progress import Progress

from .base import Ranker, Scored
from .index import MotifIndex
from .reading import Reading
from .records import Tale


class CommonestLabels(Ranker):
    """Ranks labels by how many other tales have them, without reading the tale."""

    def __init__(self, index: MotifIndex, *, level: str = "motif") -> None:
        self.index = index
        self.level = level

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        self.counts_ = self.examples_.labels.sum(axis=0)

    def score_labels(self, reading: Reading) -> Scored:
        counts = self.counts_ - self.examples_.labels[self.examples_.own(reading.tale)].sum(axis=0)
        usable = (counts > 0) & bool(reading.spans)
        return Scored(np.where(usable, counts, -np.inf), lambda labels: [(0, ())] * len(labels))
