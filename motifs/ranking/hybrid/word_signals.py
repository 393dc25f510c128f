"""Word matches: between a text and the captions, and between tales."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from motifs.ranking.arrays import Floats, Ints, Sparse, Vocabulary
from motifs.ranking.baselines.bm25 import bm25_weights
from motifs.ranking.index import MotifIndex
from motifs.ranking.text.tale_windows import TaleWindows


class WordSignals:
    """`windows` is always a table of windows by the index's terms, from `vocabulary.count`."""

    def __init__(self, index: MotifIndex, background: Sequence[TaleWindows], synonyms: Sparse = None) -> None:
        self.vocabulary, counts = index.term_counts
        self._synonyms = synonyms
        self._bm25 = sparse.csr_array(bm25_weights(counts, counts.sum(axis=1), 1.2, 0.6))
        present = counts.sign()
        rarity = np.log((len(index) + 1) / (present.sum(axis=0) + 0.5)).astype(np.float32)
        tales = [each.terms for each in background if each.english]
        in_tales = self.vocabulary.count(tales).sign().sum(axis=0)
        # Until there are tales, a word is taken to be as common in them as it is in captions.
        expected = 1 - np.exp(-30 * present.sum(axis=0) / max(len(index), 3000))
        self._surprise = -np.log((in_tales + 20 * expected + 0.5) / (len(tales) + 21)).astype(np.float32)
        self._mass = sparse.csr_array(present * rarity)
        self._total = self._mass.sum(axis=1) + 1e-6
        self._salience = sparse.csr_array(present * self._surprise)
        self._salience_norm = np.sqrt(self._salience.power(2).sum(axis=1) + 10)

    def scan(self, windows: Sparse) -> dict[str, Floats]:
        """Signals for every motif."""
        counts = windows.sum(axis=0)
        soft = present = (counts > 0).astype(np.float32)
        if self._synonyms is not None and present.any():
            soft = np.maximum(present, self._synonyms[np.flatnonzero(present)].max(axis=0).toarray().ravel())
        weights = np.log1p(counts) * self._surprise
        bm25, covered = self._bm25 @ present, self._mass @ soft
        salient = self._salience @ weights / self._salience_norm
        return {
            "bm25": bm25 / max(bm25.max(), 8),
            "soft_cover": covered / self._total,
            "missing": np.sqrt((self._total - covered).clip(min=0)) / 5,
            "salient": salient / max(salient.max(), 1e-6),
            "word_cosine": salient / max(float(np.linalg.norm(weights)), 1e-6),
        }

    def by_window(self, windows: Sparse, motifs: Ints, length: int = 1) -> Floats:
        """The weight of each motif's words (row) in each run of windows (column)."""
        size = windows.shape[0]
        band = sum(sparse.eye_array(size, k=shift, dtype=np.float32) for shift in range(min(length, size)))
        found: Floats = (self._mass[motifs] @ (band @ windows).sign().T).toarray() / 20
        return found


class WordVectors:
    """TF-IDF cosines with a set of tales."""

    def __init__(self, documents: Iterable[tuple[str, Sequence[str]]], at_least: int = 0) -> None:
        """Each document is a language and its terms."""
        languages: list[str] = []
        self._vocabulary = Vocabulary()
        counts = self._vocabulary.learn(languages.append(name) or terms for name, terms in documents)  # type: ignore[func-returns-value]
        # A word is rare or common among the tales of its own language, however few of those there are.
        sizes = Counter(languages)
        peers = np.array([sizes[name] for name in languages], np.float32)
        holders = counts.sign().sum(axis=0)
        among = np.maximum(counts.sign().T @ peers / holders, holders)
        # Among a handful of tales no word is rare, so they are made up with tales that share none.
        made_up = max(at_least - len(languages), 0)
        self._rarity = np.log((among + made_up + 2) / (holders + 1)).astype(np.float32)
        self._unknown = np.log(at_least + 2) ** 2 * made_up / max(at_least, 1)
        self.rows = self._weigh(counts)
        self._columns = sparse.csc_array(self.rows)

    def similarities(self, terms: Sequence[str]) -> Floats:
        unknown = Counter(term for term in terms if term not in self._vocabulary) if self._unknown else {}
        rest = float(self._unknown * np.square(np.log1p(list(unknown.values()))).sum())
        query = self._weigh(self._vocabulary.count([terms]), rest)
        found: Floats = self._columns[:, query.indices] @ query.data
        return found

    def _weigh(self, counts: Sparse, rest: float = 0) -> Sparse:
        """`rest` is the squared length of the words that have no column."""
        weights = sparse.csr_array(counts.log1p() * self._rarity)
        # The constant keeps a text of two words from matching anything perfectly.
        return sparse.csr_array(weights * (1 / np.sqrt(weights.power(2).sum(axis=1) + rest + 50))[:, None])
