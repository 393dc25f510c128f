"""Finds the tales whose review would improve the ranker most."""

from collections.abc import Sequence

import numpy as np

from motifs.ranking.examples import LabelledTales, shuffled
from motifs.ranking.hybrid.word_signals import WordVectors
from motifs.ranking.records import Tale
from motifs.ranking.text.segmentation import language_of, tale_terms
from motifs.ranking.text.tale_windows import TaleWindows

_MOST_WAITING, _MOST_LABELLED = 1000, 2000
_CHANCE = 0.1  # Unrelated tales are about this similar.


class ReviewPriority:
    """A review helps the waiting tales that are nearer to this tale than to any labelled one."""

    def __init__(self, tales: Sequence[Tale], examples: LabelledTales) -> None:
        waiting = [tales[at] for at in shuffled(tales) if not tales[at].labels][:_MOST_WAITING]
        labelled = [examples.tales[at] for at in shuffled(examples.tales) if examples.tales[at].labels]
        self._texts = np.array([hash(tale.text) for tale in waiting], np.int64)
        sample = waiting + labelled[:_MOST_LABELLED] if waiting else []
        self._words = WordVectors(
            (language_of(tale.text, tale.language), tale_terms(tale)) for tale in sample
        )
        rows = self._words.rows
        self._covered = (rows[: len(waiting)] @ rows[len(waiting) :].T).toarray().max(axis=1, initial=_CHANCE)

    def score(self, windowed: TaleWindows) -> float:
        similarities = self._words.similarities(windowed.terms)
        waiting, labelled = similarities[: len(self._texts)], similarities[len(self._texts) :]
        gain = (waiting - self._covered)[self._texts != hash(windowed.tale.text)].clip(min=0).sum()
        novelty = 1 - min(2 * labelled.max(initial=0), 1)
        return float(1 - np.exp(-(gain + 0.1 * novelty)))
