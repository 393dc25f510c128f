"""The baseline that any method has to beat."""

from collections.abc import Sequence

import numpy as np

from kataribe.core.jobs.progress import Progress
from motifs.ranking.base import Ranker, Scored
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Tale
from motifs.ranking.text.tale_windows import TaleWindows


class CommonestLabels(Ranker):
    """Ranks labels by how many other tales have them, without reading the tale."""

    def __init__(self, index: MotifIndex, *, level: str = "motif") -> None:
        self.index = index
        self.level = level

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        self.counts_ = self.examples_.labels.sum(axis=0)

    def score_labels(self, windowed: TaleWindows) -> Scored:
        counts = self.counts_ - self.examples_.labels[self.examples_.own(windowed.tale)].sum(axis=0)
        usable = (counts > 0) & bool(windowed.spans)
        return Scored(np.where(usable, counts, -np.inf), lambda labels: [(0, ())] * len(labels))
