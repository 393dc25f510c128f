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
from motifs.ranking.hybrid.active_learning import ReviewPriority
from motifs.ranking.hybrid.neighbour_signals import Neighbourhood
from motifs.ranking.hybrid.signals import ENGLISH, MULTILINGUAL, Observation, Signals
from motifs.ranking.hybrid.training_data import BlendTrainer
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
        self.priority_ = ReviewPriority(tales, self.examples_)
        self.trainers_: dict[bool, BlendTrainer] = {}
        for foreign in sorted(kinds):
            self._trainer(foreign, progress)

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

    def _trainer(self, foreign: bool, progress: Progress = SILENT) -> BlendTrainer:
        if foreign not in self.trainers_:
            self.trainers_[foreign] = BlendTrainer(self.signals_, self.examples_, foreign, progress)
        return self.trainers_[foreign]

    def score_labels(self, windowed: TaleWindows) -> Scored:
        if not any(map(words, windowed.texts)):
            raise UnreadableError.of(windowed)
        signals, foreign = self.signals_, not windowed.english
        own = self.examples_.own(windowed.tale)
        seen = signals.observe(windowed, foreign)
        found, rough, nearby = signals.candidates(seen, np.array(own, np.intp))
        supported = self._supported(seen, nearby)
        if not supported.any():
            raise UnreadableError.of(windowed)
        blends = self._trainer(foreign).blends(own)
        blended = blends.motifs.score(found.signals, found.context)
        chapters = blends.chapters.score(signals.chapters(found, blended), found.context)
        backed = found.signals.get("sharp_vote", np.zeros(1)) > 0.5  # A near tale really has them all.
        blended -= signals.tree.crowding(blended, found.motifs) * ~backed
        scores = rough.astype(float) - rough.max() + blended.min() - 1
        scores[found.motifs] = blended
        scores[~supported] = -np.inf

        def explain(motifs: Ints) -> Iterator[tuple[int, tuple[Hashable, ...]]]:
            for motif, window in zip(motifs, signals.evidence(seen, nearby, motifs), strict=True):
                yield window, self._lenders(nearby, motif)

        return Scored(scores, explain, chapters=chapters, teaching=self.priority_.score(windowed))

    def _supported(self, seen: Observation, nearby: Neighbourhood | None) -> NDArray[np.bool_]:
        """Without an encoder, a motif needs a shared word or a similar tale, or it would be noise."""
        supported = (seen.overall["bm25"] > 0) | bool(seen.windows)
        if self.signals_.neighbours and nearby:
            supported |= self.signals_.neighbours.holders @ (nearby.similarity > 0) > 0
        return supported

    def _lenders(self, nearby: Neighbourhood | None, motif: int) -> tuple[Hashable, ...]:
        """Return the nearest tales that have the motif."""
        neighbours = self.signals_.neighbours
        if not (neighbours and nearby):
            return ()
        rows = neighbours.holders.indices[
            neighbours.holders.indptr[motif] : neighbours.holders.indptr[motif + 1]
        ]
        rows = rows[nearby.similarity[rows] > nearby.usual]
        return tuple(self.examples_.tales[row].id for row in rows[best(nearby.similarity[rows], 3)])
