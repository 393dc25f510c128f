"""The paper's BM25: all texts with one label form a pseudo-document, which is ranked against the tale."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from kataribe.core.jobs.progress import Progress
from motifs.ranking.arrays import Floats, Ints, Sparse, Vocabulary, best, count_rows
from motifs.ranking.base import LEARNING, Ranker, Scored, UnreadableError
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Tale
from motifs.ranking.text.segmentation import english_text, tale_terms
from motifs.ranking.text.tale_windows import TaleWindows
from motifs.ranking.text.wordnet import WordNet

_TALE_SHARE = 0.1


def bm25_weights(counts: Sparse, lengths: Floats, k: float, b: float, printed_idf: bool = False) -> Sparse:
    """The weight of each term (column) in each document (row), given the documents' whole lengths."""
    counts = sparse.csc_array(counts)
    holders = np.diff(counts.indptr)
    odds = (np.count_nonzero(lengths) - holders + 0.5) / (holders + 0.5)
    idf = np.log(odds) if printed_idf else np.log1p(odds)
    mean_length = lengths.sum() / max(np.count_nonzero(lengths), 1)
    saturation = k * (1 - b + b * lengths[counts.indices] / max(mean_length, 1e-9))
    data = np.repeat(idf, holders) * counts.data * (k + 1) / (counts.data + saturation)
    return sparse.csc_array((data.astype(np.float32), counts.indices, counts.indptr), counts.shape)


class BM25(Ranker):
    """`descriptions` adds the index's captions to the pseudo-documents, and `wordnet` their words' synonyms
    and hypernyms. `printed_idf` uses the paper's formula, which is negative for common words.

    `pooled` puts a label's caption and tales in one document, as the paper does. That buries the motifs that
    have only a caption, so by default motifs are pooled only where most labelled tales have a twin with the
    same labels. Otherwise captions and tales are scored apart, and the tales count for a tenth.
    """

    GRID = {"k": (0.01, 0.5, 1.2, 2.0, 4.0), "b": (0.01, 0.25, 0.5, 0.75, 1.0)}
    NO_REFIT = frozenset({"k", "b", "printed_idf", "pooled"})

    def __init__(
        self,
        index: MotifIndex,
        *,
        level: str = "motif",
        k: float = 1.2,
        b: float = 0.75,
        descriptions: bool = True,
        wordnet: WordNet | None = None,
        printed_idf: bool = False,
        pooled: bool | None = None,
    ) -> None:
        self.index = index
        self.level = level
        self.k = k
        self.b = b
        self.descriptions = descriptions
        self.wordnet = wordnet
        self.printed_idf = printed_idf
        self.pooled = pooled

    def _fit(self, tales: Sequence[Tale], progress: Progress) -> None:
        progress(LEARNING)
        vocabulary, captions = (
            self.wordnet.term_counts(self.index, progress) if self.wordnet else self.index.term_counts
        )
        self.vocabulary_ = Vocabulary(vocabulary)
        self.tale_counts_ = self.vocabulary_.learn(map(self._terms, self.examples_.tales))
        self.tale_terms_ = self.tale_counts_.sign()
        captions = captions.copy() if self.descriptions else count_rows([[]] * len(self.index), 0)
        captions.resize(len(self.index), len(self.vocabulary_))
        if self.level == "chapter":
            captions = count_rows(self.index.chapter_of[:, None], len(self.labels_)).T @ captions
        self.captions_ = sparse.csc_array(captions)
        self.counts_ = sparse.csc_array(self.examples_.labels.T @ self.tale_counts_)
        self.caption_lengths_, self.lengths_ = self.captions_.sum(axis=1), self.counts_.sum(axis=1)

    def _pools(self, own: list[int]) -> bool:
        if self.pooled is not None or self.level == "chapter":
            return self.pooled is not False
        sizes = np.bincount(np.delete(self.examples_.kinds, own))
        return bool(sizes[sizes > 1].sum() >= sizes.sum() / 2)

    def _terms(self, tale: Tale) -> list[str]:
        return tale_terms(tale) + (self.wordnet.related(english_text(tale)) if self.wordnet else [])

    def score_labels(self, windowed: TaleWindows) -> Scored:
        windows = self.vocabulary_.count(windowed.window_terms)
        columns = np.unique(windows.indices)
        counts, lengths = self.counts_[:, columns], self.lengths_
        if own := self.examples_.own(windowed.tale):
            labels, own_counts = self.examples_.labels[own].T, self.tale_counts_[own]
            counts = counts - labels @ own_counts[:, columns]
            lengths = lengths - labels @ own_counts.sum(axis=1)
        captions = self.captions_[:, columns]
        if not counts.nnz + captions.nnz:
            raise UnreadableError.of(windowed)
        weigh = partial(bm25_weights, k=self.k, b=self.b, printed_idf=self.printed_idf)
        if self._pools(own):
            weights = weigh(captions + counts, self.caption_lengths_ + lengths)
        else:
            weights = weigh(captions, self.caption_lengths_) + _TALE_SHARE * weigh(counts, lengths)
            weights = sparse.csc_array(weights * np.log1p(windows.sum(axis=0)[columns]))
        scores = np.full(len(lengths), -np.inf)
        scores[weights.indices] = weights.sum(axis=1)[weights.indices]

        def explain(labels: Ints) -> Iterator[tuple[int, tuple[Hashable, ...]]]:
            chosen = weights[labels]
            shown = (chosen @ windows[:, columns].sign().T).toarray().argmax(axis=1)
            holders = self.examples_.labels[:, labels].T.tocsr()
            worth = np.zeros((len(labels), self.tale_counts_.shape[1]), chosen.dtype)
            worth[:, columns] = chosen.toarray()
            for at, window in enumerate(shown):
                rows = np.setdiff1d(holders.indices[holders.indptr[at] : holders.indptr[at + 1]], own)
                shares = self.tale_terms_[rows] @ worth[at]
                yield (
                    window,
                    tuple(self.examples_.tales[rows[n]].id for n in best(shares, 3) if shares[n] > 0),
                )

        return Scored(scores, explain)
