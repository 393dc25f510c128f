"""Nakamura and Kawahara's resolver: FC, W2V or BOTH vectors and an SVM with a degree-2 kernel."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from annotation.anaphora.dictionary import Dictionary, vector_of
from annotation.anaphora.parsing import parser
from annotation.anaphora.parsing.parser import Vector
from annotation.anaphora.parsing.voice import Event
from annotation.anaphora.resolving.mentions import Mention, ParsedProblem
from annotation.language.cases import CASES

CONDITIONS = ("fc", "w2v", "both")


def is_covered(reading: ParsedProblem, dictionary: Dictionary) -> bool:
    """Return whether the paper would keep a problem.

    The paper keeps problems of two sentences whose three nearest predicates have FC and W2V vectors.
    """
    return reading.analysis.words[-1].sentence == 1 and all(
        mention.event and dictionary.find(mention.event) and vector_of(mention.event.predicate.normal).any()
        for mention in reading.mentions
    )


def describe(reading: ParsedProblem, dictionary: Dictionary, condition: str) -> Vector:
    """Return a row for each candidate: what describes the problem, then the candidate under test."""
    fc = [_feature_changes(reading, dictionary)] if condition != "w2v" else []
    return np.hstack([*fc, *([_word_vectors(reading)] if condition != "fc" else [])])


def _rows(
    mentions: list[Vector],
    predicates: list[Vector],
    sentences: list[Vector],
    scale: Callable[[Vector], Vector],
) -> Vector:
    pronoun, *candidates = mentions
    differences = [scale(pronoun - candidate) for candidate in candidates]
    shared = np.concatenate([*mentions, *predicates, *sentences, *differences])
    return np.stack([np.concatenate([shared, candidate]) for candidate in candidates])


def _feature_changes(reading: ParsedProblem, dictionary: Dictionary) -> Vector:
    nothing = np.zeros((len(CASES), len(dictionary.features), 3), np.float32)

    def of_predicate(event: Event | None) -> Vector:
        frame = event and dictionary.find(event)
        return (frame.values if frame else nothing).ravel()

    def of_mention(mention: Mention) -> Vector:
        frame = mention.event and dictionary.find(mention.event)
        return (
            frame.of(mention.event, mention.participant) if frame and mention.event else nothing[0]
        ).ravel()

    analysis = reading.analysis
    sentences = []
    for later in (False, True):
        events = [e for e in analysis.events if bool(analysis.words[e.predicate.first].sentence) == later]
        known = [vector for vector in map(of_predicate, events) if vector.any()]
        sentences.append(np.mean(known, axis=0) if known else nothing.ravel())
    predicates = [of_predicate(mention.event) for mention in reading.mentions]
    return _rows([of_mention(mention) for mention in reading.mentions], predicates, sentences, np.asarray)


def _word_vectors(reading: ParsedProblem) -> Vector:
    words = reading.analysis.words
    mentions = [parser.mean_vector(word.normal for word in reading.words(m)) for m in reading.mentions]
    predicates = [
        parser.raw_vector(words[m.event.predicate.first].normal) if m.event else parser.mean_vector([])
        for m in reading.mentions
    ]
    sentences = [
        parser.mean_vector(word.normal for word in words if bool(word.sentence) == later)
        for later in (False, True)
    ]
    return _rows(mentions, predicates, sentences, parser.unit)


class PairSVM:
    """An SVM that learns whether a candidate is right. The candidate with the larger margin wins."""

    def fit(self, described: Sequence[Vector], answers: Sequence[int]) -> Self:
        from sklearn.svm import SVC

        self.rows_ = np.concatenate(described)
        self.gamma_ = 1 / max(self.rows_.shape[1] * float(self.rows_.var()), 1e-9)  # As gamma="scale".
        labels = [candidate == answer for answer in answers for candidate in (0, 1)]
        self.svm_ = SVC(kernel="precomputed").fit(self._kernel(self.rows_), labels)
        return self

    def _kernel(self, rows: Vector) -> Any:
        # One matrix product is many times quicker than libsvm's own polynomial kernel.
        return (self.gamma_ * (rows @ self.rows_.T).astype(float) + 1) ** 2

    def margins(self, described: Sequence[Vector]) -> list[float]:
        """Return how far the first candidate leads in each problem."""
        scores = self.svm_.decision_function(self._kernel(np.concatenate(described)))
        # Equal rows must tie, whatever the rounding of the product.
        differ = [bool((rows[0] != rows[1]).any()) for rows in described]
        return list(map(float, (scores[::2] - scores[1::2]) * differ))
