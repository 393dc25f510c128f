"""The paper's one-vs-rest: a liblinear classifier for each label."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Floats, Ints, Sparse, Vocabulary, best, count_rows
from motifs.ranking.base import LEARNING, NO_LABELS, Ranker, Scored, UnreadableError
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Tale
from motifs.ranking.text.segmentation import tale_terms
from motifs.ranking.text.tale_windows import TaleWindows

_FOLDS = 5
_MOST_WORDS = 30_000  # The weights are a dense table of labels by words.


@dataclass
class _Model:
    labels: Ints
    columns: Ints
    tfidf: Any
    weights: Floats
    intercepts: Floats

    def features(self, counts: Sparse) -> Sparse:
        values = self.tfidf.transform(counts) if self.tfidf else counts.sign()
        return sparse.csr_array(normalize(values[:, self.columns]))


class OneVsRest(Ranker):
    """`features` is "bow", or the words whose TF-IDF reaches the overall mean ("tfidf1") or their label's
    mean ("tfidf2"). At the motif level only motifs that have a labelled tale get a classifier.
    """

    GRID = {"C": (0.1, 1.0, 10.0, 100.0)}

    def __init__(
        self,
        index: MotifIndex,
        *,
        level: str = "motif",
        features: str = "bow",
        penalty: str = "l2",
        C: float = 1.0,
        descriptions: bool = True,
    ) -> None:
        self.index = index
        self.level = level
        self.features = features
        self.penalty = penalty
        self.C = C
        self.descriptions = descriptions

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        if self.features not in ("bow", "tfidf1", "tfidf2"):
            raise ValueError(f"features must be 'bow', 'tfidf1' or 'tfidf2', not {self.features!r}")
        self.vocabulary_ = Vocabulary(self.index.term_counts[0])
        self.tale_counts_ = self.vocabulary_.learn(map(tale_terms, self.examples_.tales))
        self.models_ = {frozenset[int](): self._train(frozenset(), progress)}

    def _train(self, without: frozenset[int], progress: Progress = SILENT) -> _Model | None:
        rows = [row for row in range(len(self.examples_)) if row % _FOLDS not in without]
        counts, truth = self.tale_counts_[rows], self.examples_.labels[rows]
        if self.descriptions:
            by_chapter = self.level == "chapter"
            motifs = np.arange(len(self.index)) if by_chapter else np.unique(truth.indices)
            captions = self.index.term_counts[1][motifs]
            captions.resize(len(motifs), len(self.vocabulary_))
            labels = self.index.chapter_of if by_chapter else motifs
            counts = sparse.vstack([counts, captions], format="csr")
            truth = sparse.vstack([truth, count_rows(labels[:, None], truth.shape[1])], format="csr")
        if not counts.nnz:
            return None
        tfidf = None if self.features == "bow" else TfidfTransformer(sublinear_tf=True).fit(counts)
        labels, columns = np.unique(truth.indices), self._select(counts, truth, tfidf)
        weights = np.zeros((len(labels), len(columns)), np.float32)
        model = _Model(labels, columns, tfidf, weights, np.ones(len(labels)))
        x, truth = model.features(counts).astype(np.float64), truth.tocsc()
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)  # All liblinear takes.
        svm = LinearSVC(penalty=self.penalty, C=self.C, tol=0.01, max_iter=200, random_state=0)
        for at, label in enumerate(labels):
            progress(LEARNING, at, len(labels))
            y = truth[:, [label]].toarray()[:, 0] > 0
            if not y.all():
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    svm.fit(x, y)
                weights[at], model.intercepts[at] = svm.coef_[0], svm.intercept_[0]
        return model

    def _select(self, counts: Sparse, truth: Sparse, tfidf: Any) -> Ints:
        used = counts.indices
        if tfidf:
            values = sparse.csr_array(tfidf.transform(counts))
            sizes = np.diff(values.indptr)
            bar = values.data.mean()
            if self.features == "tfidf2":  # A word stays if it reaches the mean of any label of its text.
                means = (truth.T @ values.sum(axis=1)) / (truth.T @ sizes).clip(min=1)
                bar = np.repeat(np.minimum.reduceat(means[truth.indices], truth.indptr[:-1]), sizes)
            used = values.indices[values.data >= bar - 1e-6]
        holders = np.bincount(used)
        return np.sort(best(holders.astype(float), min(_MOST_WORDS, len(holders.nonzero()[0]))))

    def score_labels(self, windowed: TaleWindows) -> Scored:
        # A labelled tale is scored by classifiers trained without its fifth of the tales.
        own = self.examples_.own(windowed.tale)
        without = frozenset(row % _FOLDS for row in own)
        if without not in self.models_:
            self.models_[without] = self._train(without)
        model = self.models_[without]
        if model is None:
            raise UnreadableError(NO_LABELS)
        x = model.features(self.vocabulary_.count([windowed.terms]))
        if not x.nnz:
            raise UnreadableError.of(windowed)
        scores = np.full(len(self.labels_), -np.inf)
        scores[model.labels] = model.weights[:, x.indices] @ x.data + model.intercepts

        def explain(labels: Ints) -> Iterator[tuple[int, tuple[Hashable, ...]]]:
            windows = self.vocabulary_.count(windowed.window_terms)[:, model.columns].sign()
            for label in labels:
                rows = [
                    r for r in self.examples_.labels[:, [label]].nonzero()[0] if r % _FOLDS not in without
                ]
                near = (
                    (model.features(self.tale_counts_[rows]) @ x.T).toarray()[:, 0] if rows else np.zeros(0)
                )
                window = (windows @ model.weights[np.searchsorted(model.labels, label)]).argmax()
                yield window, tuple(self.examples_.tales[rows[at]].id for at in best(near, 3))

        return Scored(scores, explain, chosen=np.flatnonzero(scores > 0))
