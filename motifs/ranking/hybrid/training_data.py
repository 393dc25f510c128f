"""Turns reviewed tales into training examples for the blends."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kataribe.core.jobs.progress import Progress
from motifs.ranking.arrays import Floats, Ints
from motifs.ranking.base import LEARNING
from motifs.ranking.examples import LabelledTales, shuffled
from motifs.ranking.hybrid.blend import Blend, TrainingExample
from motifs.ranking.hybrid.signals import Candidates, Signals
from motifs.ranking.records import Tale
from motifs.ranking.text.tale_windows import Kind, TaleWindows

_MOST_TALES, _MOST_FOREIGN, _MOST_PASSAGES = 220, 120, 80  # In each half, so fitting takes a bounded time.
_REJECTED_COST = 3.0  # Against 1 for a candidate that nobody has looked at.
_CHAPTER_WEIGHTS = {"share_1": 1.0, "uses": 0.2}

#: The weights before any review, and the point that learning starts from.
_WEIGHTS = {
    "bm25": 3.0, "passage_words": 1.5, "word_cosine": 2.0, "missing": -0.5,
    "depth": -0.8, "late": -0.5, "aside": -0.5, "child_lead": 0.2, "ten_match": 0.4,
    "overall_margin": 12.0, "broad_vote": 2.0, "ten_vote": 1.0, "company": 1.0,
    "rejected_share": -2.0, "rejected_near": -6.0,
}  # fmt: skip
_SPACE_WEIGHTS = {"whole": 5.0, "rival": 5.0, "hub": -18.0, "passage": 1.0}  # Shared among the encoders.


def hand_weights(spaces: Sequence[str]) -> dict[str, float]:
    shares = {
        f"{space}_{name}": weight / len(spaces) for space in spaces for name, weight in _SPACE_WEIGHTS.items()
    }
    return _WEIGHTS | shares


@dataclass
class Blends:
    motifs: Blend
    chapters: Blend


@dataclass
class _Case:
    tale: Tale
    found: Candidates
    kind: tuple[frozenset[str], bool]


class BlendTrainer:
    """Fits the blends for one kind of tale.

    A tale is met twice: with its known variants, and as if it were of a new type. The reviewed tales are also
    split in halves, each with blends that have never seen it, so no tale's decisions weigh its own signals.
    """

    def __init__(self, signals: Signals, examples: LabelledTales, kind: Kind, progress: Progress) -> None:
        self._signals, self._examples = signals, examples
        self._weights = hand_weights(list(signals.spaces_for(kind)))
        self._halves = np.array([examples.own(tale)[0] % 2 for tale in examples.tales], int)
        cases: dict[frozenset[int], list[_Case]] = {frozenset(each): [] for each in ((), (0,), (1,), (0, 1))}
        texts = [text for half in (0, 1) for text in self._texts(half, kind)]
        for done, (row, tale, whole) in enumerate(texts):
            progress(LEARNING, done, len(texts))
            seen = signals.observe(signals.read(tale), kind)
            for unseen, hidden, new in self._settings(row, whole):
                found = signals.candidates(seen, hidden)[0]
                cases[unseen].append(_Case(tale, found, (tale.labels, new)))
        self._blends = {unseen: self._fit(each) for unseen, each in cases.items()}

    def blends(self, own: Sequence[int]) -> Blends:
        return self._blends[frozenset(self._halves[list(own)].tolist())]

    def _texts(self, half: int, kind: Kind) -> list[tuple[int, Tale, bool]]:
        tales, index = self._examples.tales, self._signals.index
        rows = [
            row for row in shuffled(tales) if self._halves[row] == half and index.locate(tales[row].labels)
        ]
        cut = ((row, self._signals.read(tales[row])) for row in rows[: 3 * _MOST_TALES])
        foreign = kind != "english"
        kinds = ("english", "foreign") if kind == "foreign" else (kind,)
        usable = [(row, each) for row, each in cut if each.spans and each.kind in kinds]
        # Where tales are in other languages, those are the truer examples for other languages.
        usable.sort(key=lambda pair: foreign and bool(pair[1].english))
        wholes = [(row, tales[row], True) for row, _ in usable[: _MOST_FOREIGN if foreign else _MOST_TALES]]
        passages = [
            (row, Tale(None, text, windowed.language, accepted=passage.motifs), False)
            for row, windowed in usable
            for passage in tales[row].passages[:3]
            if (text := tales[row].text[passage.start : passage.end].strip())
            and windowed.language == "en"
            and not windowed.stand_in
            and len(text) < len(tales[row].text) * 0.9
            and index.locate(passage.motifs)
        ]
        return (
            wholes
            + [each for each in passages if not foreign and TaleWindows(each[1]).english][:_MOST_PASSAGES]
        )

    def _settings(self, row: int, whole: bool) -> Iterator[tuple[frozenset[int], Ints, bool]]:
        """Yield each way to train on a tale: the half left out, the tales to hide, and whether it is new."""
        assert self._signals.neighbours
        own = np.array(self._examples.own(self._examples.tales[row]))
        variants = np.union1d(own, self._signals.neighbours.variants(row))
        yield frozenset(), variants, True
        if whole and len(variants) > len(own):
            yield frozenset(), own, False
        if whole:
            other, new = 1 - int(self._halves[row]), row % 4 < 2
            hidden = np.union1d(variants if new else own, np.flatnonzero(self._halves == other))
            yield frozenset([other]), hidden, new

    def _fit(self, cases: Sequence[_Case]) -> Blends:
        repeats = Counter(case.kind for case in cases)
        motifs = Blend(
            self._weights, [self._example(case, repeats, case.found.signals, "motif") for case in cases]
        )
        examples = []
        for case in cases:
            signals = self._signals.chapters(case.found, motifs.score(case.found.signals, case.found.context))
            examples.append(self._example(case, repeats, signals, "chapter"))
        return Blends(motifs, Blend(_CHAPTER_WEIGHTS, examples))

    def _example(
        self,
        case: _Case,
        repeats: Counter[tuple[frozenset[str], bool]],
        signals: Mapping[str, Floats],
        level: str,
    ) -> TrainingExample:
        index = self._signals.index
        labels = case.found.motifs if level == "motif" else np.arange(len(index.chapters))
        truth = index.locate(case.tale.labels, level)
        accepted = np.isin(labels, truth)
        rejected = np.isin(labels, index.locate(case.tale.rejected)) & (level == "motif")
        # Neither a tale with many labels nor a type with many tales may drown the rest.
        gains = accepted / (len(truth) ** 0.75 * repeats[case.kind] ** 0.5)
        return TrainingExample(
            signals, case.found.context, gains, np.select([accepted, rejected], [0, _REJECTED_COST], 1.0)
        )
