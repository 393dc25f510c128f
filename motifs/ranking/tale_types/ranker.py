"""Rank the types of a catalogue for a tale, and say what they imply about its motifs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import logsumexp

from kataribe.core.jobs.progress import Progress
from motifs.ranking.arrays import Floats, Sparse, best, unit
from motifs.ranking.embeddings.space import READING, Space
from motifs.ranking.examples import LabelledTales
from motifs.ranking.hybrid.neighbour_signals import Neighbourhood
from motifs.ranking.hybrid.signals import ENGLISH, MULTILINGUAL
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Alignment, ChecklistItem, EpisodeMatch, TypeSuggestion
from motifs.ranking.tale_types.alignment import Aligner, Placement
from motifs.ranking.tale_types.catalogue import Catalogue
from motifs.ranking.tale_types.clues import Clues
from motifs.ranking.tale_types.signals import TypeSignals
from motifs.ranking.text.segmentation import terms, words
from motifs.ranking.text.tale_windows import TaleWindows

TermWeights = Sequence[Mapping[str, float]]

#: What the text says for a type, by the encoder that reads it.
_TEXT_WEIGHTS = {
    ENGLISH: {"words": 1.0, "words_at_length": 0.4, "surprise": 1.2, "episodes": 0.7, "coverage": 0.6},
    MULTILINGUAL: {"words": 0.6, "words_at_length": 0.4, "surprise": 2.7, "episodes": 0.5, "coverage": 1.3},
    "": {"words": 1.5, "surprise": 1.2},
}
_WEIGHTS = {
    "subtype": 0.7, "hub": -0.7, "prior": 1.2, "length": 0.4, "title": 0.25,
    "near": 7.0, "scenes": 15.0, "uses": 0.7, "rejected_share": -2.0, "rejected_near": -12.0,
}  # fmt: skip
_NO_TYPE = -1.0  # The score of "none of these".
_FEW_TALES, _BACKGROUND = 10, 100
_LENDING_TYPES = 12
_SUPPORTED, _UNSUPPORTED = 0.9, 0.45  # The chance that a tale has a motif of its type.
# A type's further motifs give way to the first motifs of the next types, the more so the less likely it is.
_FADING, _FLATTENING, _CERTAIN = 0.3, 0.5, 0.99
_TEMPERING = 0.7  # The power of the best type's odds that fits how often it is right.


@dataclass
class TypeMatch:
    """A tale as the catalogue sees it."""

    windowed: TaleWindows
    words: Sparse  # Windows by the clues' terms.
    space: str  # The encoder that reads it, if any does.
    vectors: Floats
    nearby: Neighbourhood | None = None
    scores: Floats = field(default_factory=lambda: np.zeros(0))  # The log of each type's probability.
    placements: dict[int, Placement] = field(default_factory=dict)


@dataclass
class Loan:
    """What types say for a motif."""

    probability: float
    priority: float  # The probability, adjusted to let several types share the top of the list.
    tale_type: str
    window: int | None


class TypeRanker:
    def __init__(
        self,
        catalogue: Catalogue,
        index: MotifIndex,
        spaces: Mapping[str, Space],
        examples: LabelledTales,
        progress: Progress,
    ) -> None:
        self.catalogue, self._index, self._examples = catalogue, index, examples
        self._spaces = {
            name: each for name, each in spaces.items() if catalogue.is_english or name != ENGLISH
        }
        self._clues = Clues(catalogue, index, self._spaces, progress)
        self._signals = TypeSignals(catalogue, self._clues, examples)
        self._aligner = Aligner(self._clues)
        #: By encoder: how many background tales have each term, and how well each type fits any tale.
        self._holders: dict[str, Floats] = {}
        self._hubs: dict[str, Floats] = {}

    def learn_background(
        self,
        tales: Sequence[TaleWindows],
        terms_of: Callable[[TaleWindows], tuple[object, TermWeights]],
        progress: Progress,
    ) -> None:
        """Note which terms and types turn up in the collection's tales, whatever those are about."""
        for space in (*self._spaces, ""):
            usable = (each for each in tales if each.spans and each.readable)
            sample = [each for each in usable if self._space_for(each) == space][:_BACKGROUND]
            variants = defaultdict(list)
            for done, windowed in enumerate(sample if len(sample) >= _FEW_TALES else ()):
                progress(READING, done, len(sample))
                match = self.read(windowed, terms_of(windowed)[1])
                variants[self._text_signals(match)[1].argmax()].append(match)
            # A type must not lose by having many variants in the collection.
            matches = [each for some in variants.values() for each in some[:2]]
            if len(variants) < _FEW_TALES:
                continue
            self._holders[space] = np.sum([each.words.sum(axis=0).clip(max=1) for each in matches], axis=0)
            evidence = [self._text_signals(each)[1] for each in matches]
            hubs = np.quantile(evidence, 0.85, axis=0, method="lower")
            self._hubs[space] = (hubs - hubs.mean()) * len(matches) / (len(matches) + _FEW_TALES)

    def read(self, windowed: TaleWindows, weights: TermWeights) -> TypeMatch:
        """Prepare a tale for `align`, given the weights of the terms in each of its windows."""
        if not self.catalogue.is_english:
            pairs = zip(weights, windowed.texts, strict=True)
            weights = [dict.fromkeys(words(text), 1.0) | dict(own) for own, text in pairs]
        space = self._space_for(windowed)
        vectors = self._spaces[space].read(windowed) if space else np.zeros(0)
        return TypeMatch(windowed, self._clues.vocabulary.weigh(weights), space, vectors)

    def match(self, windowed: TaleWindows, weights: TermWeights, nearby: Neighbourhood | None) -> TypeMatch:
        """Read a tale and score every type for it."""
        match = replace(self.read(windowed, weights), nearby=nearby)
        signals, evidence = self._text_signals(match)
        measure, title = self._signals, windowed.tale.title
        signals |= measure.title(self._clues.vocabulary.count([{*terms(title), *words(title)}]))
        signals |= measure.relatives(evidence) | measure.expectations(len(windowed.spans))
        if match.space in self._hubs:
            signals["hub"] = self._hubs[match.space]
        if nearby:
            signals |= measure.reviews(nearby)
        scores = evidence + _weighted(signals, _WEIGHTS)
        if not match.space:  # A type then needs a shared word or a similar tale, or it would be noise.
            scores[(signals["words"] <= 0) & (signals.get("near", 0) <= 0)] = -np.inf
        match.scores = (scores - logsumexp([*scores, _NO_TYPE]))[: len(self.catalogue)]
        return match

    def suggest(self, match: TypeMatch, top: int, skip: Collection[str]) -> tuple[TypeSuggestion, ...]:
        scores = match.scores.copy()
        scores[self.catalogue.locate(skip)] = -np.inf
        confidences, found = _calibrated(np.exp(match.scores)), []
        for at in best(scores, min(top, int(np.isfinite(scores).sum()))):
            placement = self._place(match, at)
            start, end = match.windowed.spans[placement.windows[placement.fits.argmax()]]
            rows = match.nearby.closest(self._signals.accepted, at) if match.nearby else ()
            neighbours = tuple(self._examples.tales[row].id for row in rows)
            score, code = float(scores[at]), self.catalogue.codes[at]
            found.append(
                TypeSuggestion(
                    code, score, float(confidences[at]), start, end, neighbours, self.align(match, at)
                )
            )
        return tuple(found)

    def align(self, match: TypeMatch | None, position: int) -> Alignment:
        """Lay a type beside a tale. Nothing is known of a tale that cannot be read."""
        if match and not (match.space or match.windowed.english or match.words.nnz):
            match = None

        def evidence(row: int) -> tuple[int, int, bool | None]:
            if match is None:
                return 0, 0, None
            placement = self._place(match, position)
            if not placement.supported[row]:
                return 0, 0, False
            start, end = match.windowed.spans[placement.windows[row]]
            return start, end, True

        def confidence(row: int) -> float | None:
            """Shared words alone say too little for a probability."""
            return float(self._place(match, position).chances[row]) if match and match.space else None

        rows = self._clues.of(position)
        episodes = (
            EpisodeMatch(each.text, *evidence(row), each.optional)
            for row, each in enumerate(self.catalogue.types[position].episodes, 1)
        )
        cited = zip(self._clues.motifs[rows].tolist(), self._clues.episodes[rows].tolist(), strict=True)
        checklist = (
            ChecklistItem(
                self._index.codes[motif], episode if episode >= 0 else None, *evidence(row), confidence(row)
            )
            for row, (motif, episode) in enumerate(cited)
            if motif >= 0
        )
        return Alignment(tuple(episodes), tuple(checklist))

    def loans(self, match: TypeMatch) -> dict[int, Loan]:
        """Lend the motifs of the likely types. An accepted type is certain, and a rejected one is out."""
        tale, chances = match.windowed.tale, np.exp(match.scores)
        if accepted := self.catalogue.locate(tale.types):
            chances *= 0.3  # A tale can join several types.
            chances[accepted] = 1
        chances[self.catalogue.locate(set(tale.rejected_types) - set(tale.types))] = 0
        loans: dict[int, Loan] = {}
        for at in best(chances, min(_LENDING_TYPES + len(accepted), int(np.count_nonzero(chances)))):
            placement, motifs = self._place(match, at), self._clues.motifs[self._clues.of(at)]
            rows = [row for row in np.lexsort((-placement.fits, ~placement.supported)) if motifs[row] >= 0]
            for rank, row in enumerate(rows):
                supported = placement.supported[row]
                chance = float(chances[at]) * (_SUPPORTED if supported else _UNSUPPORTED)
                window = int(placement.windows[row]) if supported else None
                loan = loans.setdefault(int(motifs[row]), Loan(0, 0, self.catalogue.codes[at], window))
                loan.probability = min(loan.probability + chance, _SUPPORTED)
                fading = 1 if chances[at] > _CERTAIN else max(_FADING**rank, chances[at] / 2)
                loan.priority = min(loan.priority + chance**_FLATTENING * fading, _SUPPORTED)
        return loans

    def _space_for(self, windowed: TaleWindows) -> str:
        return next((name for name, each in self._spaces.items() if each.can_read(windowed)), "")

    def _text_signals(self, match: TypeMatch) -> tuple[dict[str, Floats], Floats]:
        """Return what the text alone says for each type: the signals, and their weighted sum."""
        counts = match.words.sum(axis=0)
        holders = self._holders.get(match.space, np.zeros_like(counts))
        signals = self._signals.words(counts, holders, len(match.windowed.spans))
        if match.space:
            signals |= self._signals.meaning(match.space, match.vectors)
        return signals, _weighted(signals, _TEXT_WEIGHTS[match.space])

    def _place(self, match: TypeMatch, position: int) -> Placement:
        if position not in match.placements:
            meaning = None
            if name := match.space:
                vectors = np.zeros((len(match.windowed.spans), self._spaces[name].width), np.float32)
                np.add.at(vectors, self._spaces[name].origins(match.windowed), match.vectors)
                meaning = name, unit(vectors)
            fits = self._aligner.fits(position, match.words, meaning)
            match.placements[position] = self._aligner.place(position, fits)
        return match.placements[position]


def _weighted(signals: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    parts = [weight * signals[name] for name, weight in weights.items() if name in signals]
    return np.asarray(np.sum(parts, axis=0, dtype=float))


def _calibrated(chances: Floats) -> Floats:
    """Temper the best type's odds, which are too extreme either way. The others share the rest."""
    top = chances.argmax()
    yes, no = chances[top], max(1 - chances[top], 1e-9)
    confidence = yes**_TEMPERING / (yes**_TEMPERING + no**_TEMPERING)
    confidences: Floats = chances * (1 - confidence) / no
    confidences[top] = confidence
    return confidences
