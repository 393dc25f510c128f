"""Search the index for a passage, and a collection for tales like one."""

from collections.abc import Hashable, Iterable
from typing import Self

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from kataribe.core.progress import SILENT, Progress

from .arrays import Vocabulary, best
from .encoder import Encoders
from .hybrid import Hybrid
from .index import MotifIndex
from .records import Ranking, Tale
from .text import tale_terms


class PassageSearch:
    def __init__(self, index: MotifIndex, encoders: Encoders | None = None) -> None:
        self._ranker = Hybrid(index, encoders).fit([])

    def search(self, text: str, language: str = "", top: int = 20) -> Ranking:
        return self._ranker.suggest(Tale(None, text, language), top)


class SimilarTales:
    def __init__(self, encoders: Encoders | None = None) -> None:
        self.encoders = encoders

    def fit(self, tales: Iterable[Tale], progress: Progress = SILENT) -> Self:
        self._tales, self._vocabulary = list(tales), Vocabulary({"": 0})
        counts = self._vocabulary.learn([*map(tale_terms, self._tales), []])
        self._tfidf = TfidfTransformer(sublinear_tf=True).fit(counts)
        self._rows = self._tfidf.transform(counts)
        return self

    def similar(self, tale: Tale, top: int = 10) -> list[tuple[Hashable, float]]:
        query = self._tfidf.transform(self._vocabulary.count([tale_terms(tale)]))
        scores = np.ravel((self._rows @ query.T).toarray())
        found = [(self._tales[at].id, float(scores[at])) for at in best(scores, top + 1) if scores[at] > 0]
        return [pair for pair in found if pair[0] != tale.id][:top]
