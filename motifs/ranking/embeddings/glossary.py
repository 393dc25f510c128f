"""The commoner words of the index as vectors: near-synonyms in English, and glosses of foreign words."""

import numpy as np
from scipy import sparse

from motifs.ranking.arrays import Sparse, unit
from motifs.ranking.embeddings.encoder import Encoder
from motifs.ranking.index import MotifIndex
from motifs.ranking.text.segmentation import english_term, words
from motifs.ranking.text.tale_windows import TaleWindows

_MOST_REMEMBERED = 300_000
_PARTS = 16  # Keeps the table of all pairs of words out of memory.


class Glossary:
    def __init__(self, index: MotifIndex, encoder: Encoder) -> None:
        self.encoder = encoder
        self._vocabulary = index.term_counts[0]
        self._terms = [english_term(word) for word in index.common_words]
        self._counts = np.array(list(index.common_words.values()))
        vectors = encoder.encode_each(list(index.common_words))
        self._centre = vectors.mean(axis=0)
        self._vectors = unit(vectors - self._centre)
        self._bias = np.zeros(0)
        self._glosses: dict[str, tuple[int, float]] = {}

    def synonyms(self) -> Sparse:
        """How far each of the index's terms can stand in for another, from 0 to 1."""
        first = {term: at for at, term in reversed(list(enumerate(self._terms))) if term in self._vocabulary}
        columns = np.array([self._vocabulary[term] for term in first], int)
        vectors = self._vectors[list(first.values())]
        parts = (((part @ vectors.T - 0.4) / 0.6).clip(min=0) for part in np.array_split(vectors, _PARTS))
        near = sparse.vstack([sparse.coo_array(part) for part in parts], format="coo")
        size = len(self._vocabulary)
        return sparse.csr_array((near.data, (columns[near.row], columns[near.col])), (size, size))

    def gloss(self, windowed: TaleWindows) -> list[list[str]]:
        """English terms for the words of each window, kept where the window as a whole bears them out."""
        found = [words(text) for text in windowed.texts]
        glosses = self._look_up({word for window in found for word in window})
        glossed = []
        for window, vector in zip(found, self.encoder.encode_together(windowed.texts), strict=True):
            support = self._vectors @ vector
            support = ((support - support.mean()) / support.std()).clip(max=3)
            choices = (glosses[word] for word in window)
            sure = (self._terms[at] for at, cosine in choices if cosine + 0.1 * support[at] > 0.95)
            glossed.append(list(filter(None, sure)))
        return glossed

    def _look_up(self, wanted: set[str]) -> dict[str, tuple[int, float]]:
        if not len(self._bias):  # Prefer common words, and not those that lie near every word.
            parts = np.array_split(self._vectors, _PARTS)
            hubs = [np.partition(part @ self._vectors.T, -11)[:, -11:].mean(axis=1) for part in parts]
            self._bias = (0.015 * np.log(self._counts) - 0.3 * np.concatenate(hubs)).astype(np.float32)
        if len(self._glosses) > _MOST_REMEMBERED:
            self._glosses = {}
        glosses = self._glosses
        new = sorted(wanted - glosses.keys())
        for at in range(0, len(new), 1000):
            part = new[at : at + 1000]
            cosines = unit(self.encoder.encode_each(part) - self._centre) @ self._vectors.T
            for word, row, choice in zip(part, cosines, (cosines + self._bias).argmax(axis=1), strict=True):
                glosses[word] = (int(choice), float(row[choice]))
        return glosses
