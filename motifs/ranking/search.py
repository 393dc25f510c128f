"""Search the index for a passage, and a collection for tales like one."""

import math
import threading
import time
from collections.abc import Hashable, Iterable
from typing import Self

import numpy as np

from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Floats, best, unit
from motifs.ranking.embeddings.encoder import Encoders
from motifs.ranking.embeddings.space import READING, Space
from motifs.ranking.examples import shuffled
from motifs.ranking.hybrid.ranker import Hybrid
from motifs.ranking.hybrid.word_signals import WordVectors
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Ranking, Tale
from motifs.ranking.text.segmentation import language_of, tale_terms
from motifs.ranking.text.tale_windows import TaleWindows

_RECHECK_SECONDS = 20
_BACKGROUND = 400


class PassageSearch:
    """The hybrid ranker with no tales. Threads may share it.

    With `in_background`, a model that has become ready is taken up without making a search wait for it.
    """

    def __init__(
        self, index: MotifIndex, encoders: Encoders | None = None, *, in_background: bool = False
    ) -> None:
        self._index, self._encoders, self._in_background = index, encoders, in_background
        self._lock = threading.Lock()
        self._ranker = Hybrid(index, encoders, download=False).fit([])
        self._checked = time.monotonic()

    def search(self, text: str, language: str = "", top: int = 20) -> Ranking:
        with self._lock:
            if self._ranker.warnings_ and time.monotonic() - self._checked > _RECHECK_SECONDS:
                self._checked = math.inf
                if self._in_background:
                    threading.Thread(target=self._take_up_models, daemon=True).start()
                else:
                    self._take_up_models()
            return self._ranker.suggest(Tale(None, text, language), top)

    def _take_up_models(self) -> None:
        try:
            missing = set(self._encoders or ()) - set(self._ranker.encoders_.values())
            if any(each.has_read(self._index.descriptions) for each in missing):
                self._ranker = Hybrid(self._index, self._encoders, download=False).fit([])
        finally:
            self._checked = time.monotonic()


class SimilarTales:
    """By words and, where a model is here already, by meaning and across languages. Downloads nothing."""

    def __init__(self, encoders: Encoders | None = None) -> None:
        self.encoders = encoders

    def fit(self, tales: Iterable[Tale], progress: Progress = SILENT) -> Self:
        tales = list(tales)
        self._ids = [tale.id for tale in tales]
        self._words = WordVectors((language_of(tale.text, tale.language), tale_terms(tale)) for tale in tales)
        self._space = None
        background = [TaleWindows(tales[at]) for at in shuffled(tales)[:_BACKGROUND]]
        # English tales are read faster, and better, by the English model.
        encoders = [each for each in self.encoders or () if each.is_ready()]
        if self.encoders and encoders:
            encoder = encoders[0 if all(each.english for each in background) else -1]
            english = encoder is self.encoders.english
            if any(each.english if english else each.texts for each in background):
                self._space = Space(encoder, english, (), background, progress)
                self._wholes = np.zeros((len(tales), self._space.width), np.float32)
                for row, tale in enumerate(tales):
                    progress(READING, row, len(tales))
                    self._wholes[row] = _whole(self._space, tale)
        return self

    def similar(self, tale: Tale, top: int = 10) -> list[tuple[Hashable, float]]:
        """Other tales, nearest first, with similarities from 0 to 1."""
        scores = self._words.similarities(tale_terms(tale))
        if self._space:
            scores = (2 * scores + self._wholes @ _whole(self._space, tale)) / 3
        found = [(self._ids[at], float(scores[at])) for at in best(scores, top + 1) if scores[at] > 0]
        return [pair for pair in found if pair[0] != tale.id][:top]


def _whole(space: Space, tale: Tale) -> Floats:
    reading = TaleWindows(tale)
    return (
        unit(space.read(reading).sum(axis=0))
        if space.can_read(reading)
        else np.zeros(space.width, np.float32)
    )
