"""The default ranker: text encoders, BM25, labelled tales and the tree, blended by a small learned model."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Ints, best
from motifs.ranking.base import Ranker, Scored, UnreadableError
from motifs.ranking.embeddings.encoder import Encoder, Encoders
from motifs.ranking.examples import shuffled
from motifs.ranking.hybrid.active_learning import Teaching
from motifs.ranking.hybrid.neighbour_signals import Recall
from motifs.ranking.hybrid.signals import ENGLISH, MULTILINGUAL, Observation, Signals
from motifs.ranking.hybrid.training_data import Teacher
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Tale
from motifs.ranking.text.segmentation import english_text, words
from motifs.ranking.text.tale_windows import TaleWindows

_BACKGROUND = 400
_FEW = 0.01  # New local motifs are read in a moment, and must not turn a model off.


class Hybrid(Ranker):
    """With no `encoders`, or none that can be had, it works on words alone.

    With `download` off it uses only the models that are here and have already read the index.
    """

    USES_REJECTIONS = True

    def __init__(self, index: MotifIndex, encoders: Encoders | None = None, *, download: bool = True) -> None:
        self.index = index
        self.encoders = encoders
        self.download = download

    def for_chapters(self) -> None:
        return None

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        kinds = {not english_text(tale) for tale in tales}
        background = [TaleWindows(tales[at]) for at in shuffled(tales)[:_BACKGROUND]]
        self.encoders_ = self._usable_encoders(progress)
        self.signals_ = Signals(self.index, self.encoders_, self.examples_, background, progress)
        self.teaching_ = Teaching(tales, self.examples_)
        self.teachers_: dict[bool, Teacher] = {}
        for foreign in sorted(kinds):
            self._teacher(foreign, progress)

    def _usable_encoders(self, progress: Progress) -> dict[str, Encoder]:
        usable = {}
        for name in (ENGLISH, MULTILINGUAL):
            encoder: Encoder | None = getattr(self.encoders, name, None)
            if encoder is None:
                continue
            try:
                if not self.download and not encoder.has_read(self.index.descriptions, _FEW):
                    raise InputError("The model {model} has not been set up yet.", model=encoder.model)
                encoder.prepare(progress)
                usable[name] = encoder
            except InputError as error:
                self.warnings_.append(error)
        return usable

    def _teacher(self, foreign: bool, progress: Progress = SILENT) -> Teacher:
        if foreign not in self.teachers_:
            self.teachers_[foreign] = Teacher(self.signals_, self.examples_, foreign, progress)
        return self.teachers_[foreign]

    def score_labels(self, reading: TaleWindows) -> Scored:
        if not any(map(words, reading.texts)):
            raise UnreadableError.of(reading)
        signals, foreign = self.signals_, not reading.english
        own = self.examples_.own(reading.tale)
        seen = signals.observe(reading, foreign)
        found, rough, recall = signals.candidates(seen, np.array(own, np.intp))
        supported = self._supported(seen, recall)
        if not supported.any():
            raise UnreadableError.of(reading)
        blends = self._teacher(foreign).blends(own)
        blended = blends.motifs.score(found.signals, found.context)
        chapters = blends.chapters.score(signals.chapters(found, blended), found.context)
        backed = found.signals.get("sharp_vote", np.zeros(1)) > 0.5  # A near tale really has them all.
        blended -= signals.tree.crowding(blended, found.motifs) * ~backed
        scores = rough.astype(float) - rough.max() + blended.min() - 1
        scores[found.motifs] = blended
        scores[~supported] = -np.inf

        def explain(motifs: Ints) -> Iterator[tuple[int, tuple[Hashable, ...]]]:
            for motif, window in zip(motifs, signals.evidence(seen, recall, motifs), strict=True):
                yield window, self._lenders(recall, motif)

        return Scored(scores, explain, chapters=chapters, teaching=self.teaching_.score(reading))

    def _supported(self, seen: Observation, recall: Recall | None) -> NDArray[np.bool_]:
        """Without an encoder, a motif needs a shared word or a similar tale, or it would be noise."""
        supported = (seen.overall["bm25"] > 0) | bool(seen.windows)
        if self.signals_.memory and recall:
            supported |= self.signals_.memory.holders @ (recall.similarity > 0) > 0
        return supported

    def _lenders(self, recall: Recall | None, motif: int) -> tuple[Hashable, ...]:
        """The nearest tales that have the motif."""
        memory = self.signals_.memory
        if not (memory and recall):
            return ()
        rows = memory.holders.indices[memory.holders.indptr[motif] : memory.holders.indptr[motif + 1]]
        rows = rows[recall.similarity[rows] > recall.usual]
        return tuple(self.examples_.tales[row].id for row in rows[best(recall.similarity[rows], 3)])
