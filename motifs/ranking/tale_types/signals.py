"""How well a tale fits each type of a catalogue."""

import numpy as np
from scipy import sparse

from motifs.ranking.arrays import Floats, Sparse, count_rows, largest, standardised, unit
from motifs.ranking.baselines.bm25 import bm25_weights
from motifs.ranking.examples import LabelledTales
from motifs.ranking.hybrid.neighbour_signals import Neighbourhood
from motifs.ranking.tale_types.catalogue import Catalogue
from motifs.ranking.tale_types.clues import Clues

_MOST_WINDOWS = 300  # A longer text is read in longer steps.
_DISPLACEMENT = 3.0  # What a match loses for lying a whole tale away from its place in the summary.
_STRIKING = 2.0  # In standard deviations.
# Where hardly any type matches at all, one stray match must not stand out as certain.
_LEAST_WORD_SPREAD, _LEAST_COVERAGE_SPREAD = 1.0, 0.1
_USUAL_LOG_WINDOWS = 3.5
_RETOLD = 0.1  # The chance that a variant has a word of its summary for that reason.
_LOCAL_ODDS = 0.2  # A star marks a type that is told in only a few regions.


class TypeSignals:
    """Every signal has a value for each of `clues.types`."""

    def __init__(self, catalogue: Catalogue, clues: Clues, examples: LabelledTales) -> None:
        self._clues = clues
        self._plots = {name: unit(clues.vectors[name] @ blur) for name, blur in clues.blurs.items()}
        counts = clues.words_by_type()
        self._bm25 = sparse.csr_array(bm25_weights(counts, counts.sum(axis=1), 1.5, 0.9))
        self._terms = counts.sign()
        lengths = np.log(counts.sum(axis=1) + 5)
        self._lengths = lengths - lengths[: len(catalogue)].mean()
        self._lengths[len(catalogue) :] = 0
        odds = np.array([each.traditions + 3.0 for each in clues.types]) ** 1.5
        odds[["*" in each.code for each in clues.types]] *= _LOCAL_ODDS
        odds[len(catalogue) :] = odds[: len(catalogue)].mean() / 2
        self._prior = np.log(odds / odds.sum())
        names = [*catalogue.families, *map(" {}".format, range(len(odds) - len(catalogue)))]
        self._families = np.unique(names, return_inverse=True)[1]
        self._is_head = np.array([each.code == name for each, name in zip(clues.types, names, strict=True)])
        self.accepted, self._rejected = (
            sparse.csr_array(count_rows(map(catalogue.locate, codes), len(odds)).T)
            for codes in ([t.types for t in examples.tales], [t.rejected_types for t in examples.tales])
        )

    def words(self, counts: Floats, holders: Floats, windows: int) -> dict[str, Floats]:
        """Score the tale's terms by BM25, and by how many more of a type's it has than chance would give.

        `counts` says how often the tale has each of the clues' terms, and `holders` how many tales do.
        """
        words = _damped(standardised(self._bm25 @ np.log1p(counts), _LEAST_WORD_SPREAD))
        present = counts.clip(max=1)
        usual = (holders - present).clip(min=0) + 0.7 + 0.05 * self._terms.sum(axis=0)
        by_chance = -np.expm1(-usual / usual.sum() * (present.sum() + 1))
        odds = present * np.log(_RETOLD / by_chance + 1 - _RETOLD) + (1 - present) * np.log(1 - _RETOLD)
        surprise = self._terms @ odds / np.sqrt(self._terms.sum(axis=1) + 20)
        return {"words": words, "words_at_length": words * _length(windows), "surprise": surprise}

    def title(self, terms: Sparse) -> dict[str, Floats]:
        """Score the terms of the tale's title by BM25."""
        return {"title": self._bm25 @ terms.toarray()[0] / np.sqrt(terms.sum() + 1)}

    def meaning(self, name: str, windows: Floats) -> dict[str, Floats]:
        """Measure how much of each type is found in the tale, and how much of the tale in the type."""
        clues, starts = self._clues, self._clues.starts[:-1]
        step = -(-len(windows) // _MOST_WINDOWS)
        scenes = unit(np.add.reduceat(windows, np.arange(0, len(windows), step)) @ clues.blurs[name])
        cosines = scenes @ self._plots[name].T
        places = (np.arange(len(scenes), dtype=np.float32)[:, None] + 0.5) / len(scenes)
        displaced = (abs(places - clues.places) - clues.leeways).clip(min=0)
        found = (standardised(cosines) - _DISPLACEMENT * displaced).max(axis=0)
        total = np.add.reduceat((found - found.mean()) * clues.weights, starts)
        episodes = total / np.sqrt(np.add.reduceat(clues.weights, starts) + 2)
        cosines[:-1] += cosines[1:].copy()  # Each scene with the next.
        covered = (np.maximum.reduceat(standardised(cosines), starts, axis=1) - _STRIKING).clip(min=0)
        return {
            "episodes": _damped(standardised(episodes)),
            "coverage": _damped(standardised(covered.mean(axis=0), _LEAST_COVERAGE_SPREAD)),
        }

    def expectations(self, windows: int) -> dict[str, Floats]:
        """Widely recorded types are likelier, and long tales belong to types with long summaries."""
        expected = 0.6 * _length(windows)
        return {"prior": self._prior, "length": -np.square(self._lengths - expected - 0.2)}

    def relatives(self, evidence: Floats) -> dict[str, Floats]:
        """Measure how much better the best type with the same number fits: 510A lifts 510."""
        best = np.full(len(evidence), -np.inf)
        np.maximum.at(best, self._families, evidence)
        return {"subtype": (best[self._families] - evidence) * self._is_head}

    def reviews(self, nearby: Neighbourhood) -> dict[str, Floats]:
        """Measure how near the tales are that were given each type, or refused it."""
        shown = (nearby.weights > 0).astype(np.float32)
        near = largest(self.accepted, nearby.similarity)
        uses, rejections = self.accepted @ shown, self._rejected @ shown
        refused = largest(self._rejected, nearby.similarity)
        return {
            "near": (near - nearby.usual).clip(min=0),
            "scenes": largest(self.accepted, nearby.scene_margins),
            "uses": np.log1p(uses),
            "rejected_share": rejections / (rejections + uses + 2),
            "rejected_near": (refused - np.maximum(near, nearby.usual)).clip(min=0),
        }


def _length(windows: int) -> float:
    """Measure a tale's length from -2 to 2, where 0 is usual."""
    return float(np.clip(np.log(windows) - _USUAL_LOG_WINDOWS, -2, 2))


def _damped(scores: Floats) -> Floats:
    """Draw in the far outliers, so that one signal cannot outvote all the others."""
    return np.asarray(3 * np.arcsinh(scores / 3))
