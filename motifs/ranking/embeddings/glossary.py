"""The commoner words of the index as vectors: near-synonyms in English, and glosses of foreign words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from motifs.ranking.arrays import Floats, Sparse, Vocabulary, standardised, unit, whitener
from motifs.ranking.embeddings.space import Space
from motifs.ranking.text.segmentation import english_term, words
from motifs.ranking.text.tale_windows import TaleWindows

_PARTS = 16  # Keeps the table of all pairs of words out of memory.
_MEANINGS = 3
_BLOCK = 256
_REMEMBERED = 50_000


class Glossary:
    def __init__(self, english: Sequence[str], space: Space) -> None:
        self._english, self._space = english, space
        self._terms = [english_term(word) for word in english]
        self._vectors = space.encoder.encode_each(english)
        self._centre = self._vectors.mean(axis=0)
        self._meanings: dict[str, list[tuple[int, float]]] = {}

    def synonyms(self, vocabulary: Vocabulary) -> Sparse:
        """How far each of the index's terms can stand in for another, from 0 to 1."""
        first = {term: at for at, term in reversed(list(enumerate(self._terms))) if term in vocabulary}
        columns = np.array([vocabulary[term] for term in first], int)
        vectors = unit(self._vectors[list(first.values())] - self._centre)
        parts = (((part @ vectors.T - 0.4) / 0.6).clip(min=0) for part in np.array_split(vectors, _PARTS))
        near = sparse.vstack([sparse.coo_array(part) for part in parts], format="coo")
        size = len(vocabulary)
        return sparse.csr_array((near.data, (columns[near.row], columns[near.col])), (size, size))

    def gloss(self, windowed: TaleWindows) -> list[dict[str, float]]:
        """Weigh the likely English meanings of each window's words by how far the window bears them out."""
        found = [words(text) for text in windowed.texts]
        meanings = self._meanings if len(self._meanings) < _REMEMBERED else {}
        meanings |= self._look_up(sorted({word for part in found for word in part if word not in meanings}))
        self._meanings = meanings
        glossed = []
        vectors = self._space.read(windowed)
        for start in range(0, len(found), _BLOCK):
            supports = (standardised(vectors[start : start + _BLOCK] @ self._in_context.T) - 1.5).clip(0, 3)
            for window, support in zip(found[start : start + _BLOCK], supports, strict=True):
                weights: dict[str, float] = defaultdict(float)
                for at, likeness in (meaning for word in window for meaning in meanings[word]):
                    if support[at] and self._terms[at]:
                        weights[self._terms[at]] += likeness * float(support[at])
                glossed.append(weights)
        return glossed

    def _look_up(self, wanted: Sequence[str]) -> dict[str, list[tuple[int, float]]]:
        """Find the nearest English words to each word, and how like it they are, from 0 to 1."""
        meanings: dict[str, list[tuple[int, float]]] = {}
        evener, english = self._among_words
        for start in range(0, len(wanted), _BLOCK):
            part = wanted[start : start + _BLOCK]
            cosines = unit((self._space.encoder.encode_each(part) - self._centre) @ evener) @ english.T
            meanings |= {word: [] for word in part}
            for _ in range(_MEANINGS):
                nearest = np.arange(len(part)), cosines.argmax(axis=1)
                for word, at, cosine in zip(
                    part, nearest[1].tolist(), cosines[nearest].tolist(), strict=True
                ):
                    if cosine > 0.3:
                        meanings[word].append((at, (cosine - 0.3) / 0.7))
                cosines[nearest] = -1
        return meanings

    @cached_property
    def _among_words(self) -> tuple[Floats, Floats]:
        evener = whitener(self._vectors - self._centre)
        return evener, unit((self._vectors - self._centre) @ evener)

    @cached_property
    def _in_context(self) -> Floats:
        return self._space.read_entries(self._english)
