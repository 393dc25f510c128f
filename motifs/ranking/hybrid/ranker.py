"""The default ranker: text encoders, BM25, labelled tales and the tree, blended by a small learned model."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Floats, Ints
from motifs.ranking.base import Ranker, Scored, UnreadableError
from motifs.ranking.embeddings.encoder import Encoder, Encoders
from motifs.ranking.hybrid.active_learning import ReviewPriority
from motifs.ranking.hybrid.neighbour_signals import Neighbourhood
from motifs.ranking.hybrid.signals import ENGLISH, MULTILINGUAL, Observation, Signals
from motifs.ranking.hybrid.training_data import BlendTrainer
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import GOOD_MOTIF, Alignment, Tale
from motifs.ranking.tale_types.catalogue import Catalogue
from motifs.ranking.tale_types.ranker import Loan, TypeRanker
from motifs.ranking.text.segmentation import words
from motifs.ranking.text.tale_windows import Kind, TaleWindows

_FEW = 0.01  # New local motifs are read in a moment, and must not turn a model off.
_FEW_TEXTS = 300  # So is a small catalogue.
#: A motif's lead over the candidate in this place gives the log of the odds that it is right.
_ALSO_RAN, _SLOPE, _INTERCEPT = 30, 0.85, -4.5


class Hybrid(Ranker):
    """With no `encoders`, or none that can be had, it works on words alone.

    With `download` off it uses only the models that are here and have already read the index. With a
    `catalogue` it also suggests tale types, and the likely types lend their motifs.
    """

    USES_REJECTIONS = True

    def __init__(
        self,
        index: MotifIndex,
        encoders: Encoders | None = None,
        *,
        catalogue: Catalogue | None = None,
        download: bool = True,
    ) -> None:
        self.index = index
        self.encoders = encoders
        self.catalogue = catalogue
        self.download = download

    def for_chapters(self) -> None:
        return None

    def read(self, tale: Tale) -> TaleWindows:
        return self.signals_.read(tale)

    def align(self, tale: Tale, code: str) -> Alignment | None:
        """Find a type's episodes and motifs in a tale. Return None for a type that the catalogue lacks."""
        if not self.types_ or (position := self.types_.catalogue.positions.get(code)) is None:
            return None
        windowed = self.read(tale)
        match = self.types_.read(windowed, self.signals_.terms(windowed)[1]) if windowed.spans else None
        return self.types_.align(match, position)

    def score_labels(self, windowed: TaleWindows) -> Scored:
        signals, own = self.signals_, self.examples_.own(windowed.tale)
        if not any(map(words, windowed.texts)):
            raise UnreadableError.of(windowed)
        seen = signals.observe(windowed, windowed.kind)
        found, rough, nearby = signals.candidates(seen, self._hidden(windowed, own))
        blends = self._trainer(windowed.kind).blends(own)
        blended = blends.motifs.score(found.signals, found.context)
        chapters = blends.chapters.score(signals.chapters(found, blended), found.context)
        backed = found.signals.get("sharp_vote", np.zeros(1)) > 0.5  # A near tale really has them all.
        blended -= signals.tree.crowding(blended, found.motifs) * ~backed
        scores = rough.astype(float) - rough.max() + blended.min() - 1
        scores[found.motifs] = blended
        scores = _SLOPE * (scores - np.sort(blended)[-min(_ALSO_RAN, len(blended) // 2 + 1)]) + _INTERCEPT
        scores[~self._supported(seen, nearby)] = -np.inf
        match = self.types_.match(windowed, seen.term_weights, nearby) if self.types_ else None
        loans = self.types_.loans(match) if self.types_ and match else {}
        if not (np.isfinite(scores).any() or (match and np.isfinite(match.scores).any())):
            raise UnreadableError.of(windowed)

        def explain(motifs: Ints) -> Iterator[tuple[int, tuple[Hashable, ...]]]:
            for motif, window in zip(motifs, signals.evidence(seen, nearby, motifs), strict=True):
                placed = loans[motif].window if motif in scored.tale_types else None
                yield window if placed is None else placed, self._lenders(nearby, motif)

        priority = self.priority_.score(windowed)
        scored = Scored(scores, explain, chapters=chapters, teaching=priority, confidences=expit(scores))
        if self.types_ and match:
            scored.suggest_types = partial(self.types_.suggest, match)
            self._lend(scored, loans, nearby)
        return scored

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        #: Each model that is left out for want of `download`, with the texts that it has yet to read.
        self.waiting_: list[tuple[Encoder, Sequence[str]]] = []
        self.encoders_ = self._usable_encoders(progress)
        more_words = list(self.catalogue.common_words) if self.catalogue and self.encoders_ else []
        self.signals_ = Signals(self.index, self.encoders_, self.examples_, tales, more_words, progress)
        self.types_ = None
        if catalogue := self.catalogue:
            spaces = {
                name: space
                for name, space in self.signals_.spaces.items()
                if self._may_read(space.encoder, catalogue.texts, _FEW + _FEW_TEXTS / len(catalogue.texts))
            }
            self.types_ = TypeRanker(catalogue, self.index, spaces, self.examples_, progress)
            self.types_.learn_background(self.signals_.background, self.signals_.terms, progress)
        self.priority_ = ReviewPriority(tales, self.examples_)
        self.trainers_: dict[Kind, BlendTrainer] = {}
        for kind in sorted(self.signals_.kinds):
            self._trainer(kind, progress)

    def _usable_encoders(self, progress: Progress) -> dict[str, Encoder]:
        usable = {}
        for name in (ENGLISH, MULTILINGUAL):
            encoder: Encoder | None = getattr(self.encoders, name, None)
            if encoder and self._may_read(encoder, self.index.descriptions, _FEW):
                try:
                    encoder.prepare(progress)
                    usable[name] = encoder
                except InputError as error:
                    self.warnings_.append(error)
        return usable

    def _may_read(self, encoder: Encoder, texts: Sequence[str], all_but: float) -> bool:
        if self.download or encoder.has_read(texts, all_but):
            return True
        self.waiting_.append((encoder, texts))
        self.warnings_.append(InputError("The model {model} has not been set up yet.", model=encoder.model))
        return False

    def _trainer(self, kind: Kind, progress: Progress = SILENT) -> BlendTrainer:
        if kind not in self.trainers_:
            self.trainers_[kind] = BlendTrainer(self.signals_, self.examples_, kind, progress)
        return self.trainers_[kind]

    def _hidden(self, windowed: TaleWindows, own: Sequence[int]) -> Ints:
        """List the labelled tales not to use. An unreadable tale learns only from others in its language."""
        if windowed.readable:
            return np.array(own, np.intp)
        peers = {row for row, language in self.signals_.unreadable.items() if language == windowed.language}
        if not peers.difference(own):
            raise UnreadableError.of(windowed)
        return np.setdiff1d(np.arange(len(self.examples_)), list(peers.difference(own)))

    def _lend(self, scored: Scored, loans: Mapping[int, Loan], nearby: Neighbourhood | None) -> None:
        """Add the odds that the likely types give their motifs, less what reviewers have rejected."""
        assert scored.confidences is not None and scored.chapters is not None
        motifs = np.array(list(loans), np.intp)
        trust: Floats = np.ones(len(motifs))
        if self.signals_.neighbours and nearby:
            trust -= self.signals_.neighbours.rejected_share(nearby, motifs)
        chances = trust * [each.probability for each in loans.values()]
        priorities = trust * [each.priority for each in loans.values()]
        own = scored.scores[motifs]
        scored.scores[motifs] = np.logaddexp(own, logit(priorities))
        scored.confidences[motifs] = expit(np.logaddexp(own, logit(chances)))
        leaning = motifs[chances > np.minimum(0.5 * expit(own), GOOD_MOTIF)].tolist()
        scored.tale_types = {motif: loans[motif].tale_type for motif in leaning}
        lent = np.bincount(self.index.chapter_of[motifs], chances, len(scored.chapters))
        scored.chapters = np.log(softmax(scored.chapters) + lent)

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
        return tuple(self.examples_.tales[row].id for row in nearby.closest(neighbours.holders, motif))
