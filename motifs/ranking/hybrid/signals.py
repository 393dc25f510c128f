"""Gather every signal for the motifs that could fit a tale."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kataribe.core.jobs.progress import Progress
from motifs.ranking.arrays import Floats, Ints, Sparse, best
from motifs.ranking.embeddings.encoder import Encoder
from motifs.ranking.embeddings.glossary import Glossary
from motifs.ranking.embeddings.reader import Reader
from motifs.ranking.embeddings.space import READING, Space
from motifs.ranking.embeddings.tale_embeddings import TaleEmbeddings
from motifs.ranking.examples import LabelledTales, shuffled
from motifs.ranking.hybrid.neighbour_signals import Neighbourhood, NeighbourSignals
from motifs.ranking.hybrid.tree_signals import TreeSignals
from motifs.ranking.hybrid.word_signals import WordSignals, WordVectors
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Tale
from motifs.ranking.text.tale_windows import Kind, TaleWindows

ENGLISH, MULTILINGUAL = "english", "multilingual"
_CANDIDATES, _LENDERS = 300, 12
_FEW_TALES, _BACKGROUND = 10, 400
_SURE_GLOSS = 0.5


@dataclass
class Observation:
    """What can be said of a tale without any labels."""

    windowed: TaleWindows
    terms: list[str]
    term_weights: Sequence[Mapping[str, float]]  # By window, with doubtful glosses too.
    term_windows: Sparse
    windows: dict[str, Floats]  # By space.
    rivals: dict[str, Floats]
    overall: dict[str, Floats]  # For every motif.
    first: Floats  # A rough score for every motif.
    match: Floats  # The same, flattened to nothing below the best few hundred.
    relatives: Callable[[Ints], dict[str, Floats]]


@dataclass
class Candidates:
    motifs: Ints
    signals: dict[str, Floats]
    context: list[float]  # The same for every candidate: it tells the blend which signals to trust.
    chapter_signals: dict[str, Floats]


class Signals:
    def __init__(
        self,
        index: MotifIndex,
        encoders: Mapping[str, Encoder],
        examples: LabelledTales,
        tales: Sequence[Tale],
        more_words: Sequence[str],
        progress: Progress,
    ) -> None:
        """`tales` is the whole collection. `more_words` join the index's words in glossing foreign ones."""
        self.index = index
        self.tree = TreeSignals(index)
        self.read = Reader(encoders.get(MULTILINGUAL))
        sample = shuffled(tales)[:_BACKGROUND]
        background: list[TaleWindows] = []
        for at in sample:
            progress(READING, len(background), len(sample))
            background.append(self.read(tales[at]))
        self.background = background
        self.kinds = {each.kind for each in background}
        # The multilingual model is the slower one. It helps with English tales only once there are labels.
        self._has_examples = bool(len(examples))
        needed = [each for each in background if self._has_examples or not each.english]
        self.spaces = {
            name: Space(
                encoder,
                name == ENGLISH,
                index.descriptions,
                needed if name == MULTILINGUAL and ENGLISH in encoders else background,
                progress,
            )
            for name, encoder in encoders.items()
        }
        english = list(dict.fromkeys([*index.common_words, *more_words])) if encoders else []
        glossaries = {name: Glossary(english, space) for name, space in self.spaces.items()}
        self._glossary = glossaries.get(MULTILINGUAL)
        synonyms = next(iter(glossaries.values())).synonyms(index.term_counts[0]) if glossaries else None
        self.word_signals = WordSignals(index, background, synonyms)
        self.neighbours = None
        self.unreadable: dict[int, str] = {}  # The language of each labelled tale that no model reads.
        if len(examples):
            embeddings = {
                name: TaleEmbeddings(space, examples, map(self.read, examples.tales), index, progress)
                for name, space in self.spaces.items()
            }

            def document(row: int) -> tuple[str, list[str]]:
                progress(READING, row, len(examples))
                windowed = self.read(examples.tales[row])
                if not windowed.readable and windowed.tale.labels | set(windowed.tale.types):
                    self.unreadable[row] = windowed.language
                return windowed.language, [term for window in self.terms(windowed)[0] for term in window]

            words = WordVectors(map(document, range(len(examples))), _FEW_TALES)
            self.neighbours = NeighbourSignals(examples, index, self.tree, words, embeddings)

    def spaces_for(self, kind: Kind) -> dict[str, Space]:
        """Return the spaces in which a tale of that kind is measured."""
        if kind == "unreadable":
            return {}
        if kind == "english" and ENGLISH in self.spaces and not self._has_examples:
            return {ENGLISH: self.spaces[ENGLISH]}
        return {name: space for name, space in self.spaces.items() if kind == "english" or not space.english}

    def observe(self, windowed: TaleWindows, kind: Kind) -> Observation:
        """Measure a tale. An English one can be measured as if it were foreign, to train for those."""
        terms, weights = self.terms(windowed)
        if kind != windowed.kind:  # A gloss finds about half of the words.
            salt = zlib.crc32(windowed.texts[0].encode(errors="replace"))
            terms = [
                [term for term in window if zlib.crc32(term.encode(), salt) % 101 < 50] for window in terms
            ]
        term_windows = self.word_signals.vocabulary.count(terms)
        overall = self.word_signals.scan(term_windows) | self.tree.shape
        first = (1.5 * (overall["soft_cover"] + overall["salient"]) - 0.8 * overall["depth"]).astype(
            np.float32
        )
        spaces = self.spaces_for(kind)
        windows, rivals = {}, {}
        for name, space in spaces.items():
            windows[name] = space.read(windowed)
            peak, whole, rivals[name] = space.scan(windows[name])
            overall |= {f"{name}_whole": whole, f"{name}_hub": space.hubness}
            share = 1 if len(spaces) == 1 else 0.7 if space.english else 0.4
            first += share * (9 * (peak + whole) - 15 * space.hubness)
        if not spaces:
            first += 6 * overall["bm25"] + 4 * overall["word_cosine"]
        flat = [term for window in terms for term in window]
        place = min(len(first) // 10 + 1, 200)
        match = np.log1p(np.exp((first - np.partition(first, -place)[-place]).clip(max=30)))
        relatives = self.tree.relatives(first)
        return Observation(
            windowed, flat, weights, term_windows, windows, rivals, overall, first, match, relatives
        )

    def candidates(self, seen: Observation, hidden: Ints) -> tuple[Candidates, Floats, Neighbourhood | None]:
        """Return the candidates, every motif's rough score and the near tales, which leave out `hidden`."""
        neighbours, rough = self.neighbours, seen.first
        nearby = neighbours.find(seen.terms, seen.windows, hidden) if neighbours else None
        context = [float(np.log(len(seen.windowed.spans)))]
        lent = np.zeros(0, np.intp)
        if neighbours and nearby:
            rough = rough + neighbours.favour(nearby)
            lent = neighbours.labels[nearby.nearest[:_LENDERS]].indices
            context += [float(nearby.similarity.max()), float(nearby.similarity.max()) - nearby.usual]
        motifs = np.union1d(best(rough, _CANDIDATES), lent)
        signals = {name: values[motifs] for name, values in seen.overall.items()}
        signals["first"] = (seen.first[motifs] - seen.first.max()) / 4
        signals["passage_words"] = self.word_signals.by_window(seen.term_windows, motifs, 3).max(axis=1)
        signals |= seen.relatives(motifs)
        for name, windows in seen.windows.items():
            # A window that another motif fits much better is weak evidence.
            cosines = self.spaces[name].motifs[motifs] @ windows.T
            signals[f"{name}_rival"] = (cosines - 0.6 * seen.rivals[name]).max(axis=1)
            if neighbours and nearby:
                signals |= neighbours.likeness(nearby, name, windows, motifs)
        if neighbours and nearby:
            signals |= neighbours.usage(nearby, motifs) | neighbours.closeness(nearby, motifs)
            signals |= neighbours.company(nearby, seen.match, motifs)
        signals = {name: values.astype(np.float32) for name, values in signals.items()}
        chapter_signals = neighbours.chapters(nearby) if neighbours and nearby else {}
        return Candidates(motifs, signals, context, chapter_signals), rough, nearby

    def chapters(self, found: Candidates, scores: Floats) -> dict[str, Floats]:
        """Return signals for each chapter, given the candidates' scores."""

        def share(values: Floats, chapters: Ints) -> Floats:
            mass = np.bincount(chapters, np.exp(values - values.max()), len(self.index.chapters))
            return np.asarray(np.log(mass / mass.sum() + 1e-3))

        chapters = self.index.chapter_of[found.motifs]
        return {
            f"share_{temperature}": share(scores / temperature, chapters) for temperature in (0.5, 1, 2)
        } | found.chapter_signals

    def evidence(self, seen: Observation, nearby: Neighbourhood | None, motifs: Ints) -> Ints:
        """Return the window of the original that shows each motif best."""
        fit = 0.3 * self.word_signals.by_window(seen.term_windows, motifs)
        for name, windows in seen.windows.items():
            space = self.spaces[name]
            cosines = space.motifs[motifs] @ windows.T
            if self.neighbours and nearby:
                cosines += 0.5 * self.neighbours.passages(nearby, name, windows, motifs)
            placed = np.zeros_like(fit)
            np.maximum.at(placed.T, space.origins(seen.windowed), cosines.T.astype(fit.dtype))
            fit += placed
        return np.asarray(fit.argmax(axis=1))

    def terms(self, windowed: TaleWindows) -> tuple[list[list[str]], Sequence[Mapping[str, float]]]:
        """Return each window's terms with its sure glosses, and the weights of its terms and all glosses."""
        own = windowed.window_terms
        if windowed.kind != "foreign" or not self._glossary or not windowed.texts:
            return own, list(map(Counter, own))
        glosses = self._glossary.gloss(windowed)
        sure = ([term for term, weight in each.items() if weight > _SURE_GLOSS] for each in glosses)
        return [terms + more for terms, more in zip(own, sure, strict=True)], glosses
