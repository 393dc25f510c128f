"""What reviewed tales say about a tale. Every signal is made tale by tale, so any tale can be left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from motifs.ranking.arrays import Floats, Ints, Sparse, best, count_rows, largest, unit
from motifs.ranking.embeddings.space import runs
from motifs.ranking.embeddings.tale_embeddings import TaleEmbeddings
from motifs.ranking.examples import LabelledTales
from motifs.ranking.hybrid.tree_signals import TreeSignals
from motifs.ranking.hybrid.word_signals import WordVectors
from motifs.ranking.index import MotifIndex

_ALIGNED = 30
_TEMPERATURES = {"sharp": 0.03, "broad": 0.1}


@dataclass
class Neighbourhood:
    """The reviewed tales as seen from one tale. Hidden tales have no weight and no similarity."""

    weights: Floats  # Tales with the very same labels share one unit.
    measures: dict[str, Floats]
    similarity: Floats
    nearest: Ints
    votes: dict[str, Floats]
    counts: Floats  # Each motif's tales,
    spread: Floats  # and its share of the broad vote.

    @property
    def usual(self) -> float:
        return _usual(self.similarity)

    @property
    def scene_margins(self) -> Floats:
        """How much better than by chance each tale's scenes match, in the first space that can tell."""
        found = next((each for name, each in self.measures.items() if name.endswith("_scenes")), None)
        return np.zeros_like(self.similarity) if found is None else (found - _usual(found)).clip(min=0)

    def closest(self, holders: Sparse, label: int) -> Ints:
        """Return the three nearest tales that hold a label, if they are nearer than by chance."""
        rows: Ints = holders.indices[holders.indptr[label] : holders.indptr[label + 1]]
        rows = rows[self.similarity[rows] > self.usual]
        return rows[best(self.similarity[rows], 3)]


def _usual(similarity: Floats) -> float:
    """The similarity of a tale that is near only by chance."""
    found = np.sort(similarity[similarity > 0])
    return float(found[-min(20, len(found) // 2 + 1)]) * min(len(found) / 6, 1) if len(found) else 0.0


class NeighbourSignals:
    def __init__(
        self,
        examples: LabelledTales,
        index: MotifIndex,
        tree: TreeSignals,
        words: WordVectors,
        embeddings: Mapping[str, TaleEmbeddings],
    ) -> None:
        self.labels, self._tree, self._words, self.embeddings = examples.labels, tree, words, embeddings
        self.holders = sparse.csr_array(self.labels.T)
        self._sizes = np.diff(self.labels.indptr)
        self._rows = np.repeat(np.arange(len(examples)), self._sizes)
        rejected = (index.locate(set(tale.rejected) - tale.labels) for tale in examples.tales)
        self._rejecters = sparse.csr_array(count_rows(rejected, len(index)).T)
        chapters = (index.locate(tale.labels, "chapter") for tale in examples.tales)
        self._chapters = sparse.csr_array(count_rows(chapters, len(index.chapters)).T)
        self.kinds = examples.kinds

    def variants(self, row: int) -> Ints:
        """The tales that share most of a tale's labels, and so are probably of its type."""
        shared = (self.labels @ self.labels[[row]].T).toarray()[:, 0]
        return np.flatnonzero(shared > 0.5 * np.maximum(self._sizes, self._sizes[row]))

    def find(self, terms: Sequence[str], windows: Mapping[str, Floats], hidden: Ints) -> Neighbourhood:
        shown = np.ones(len(self.kinds), np.float32)
        shown[hidden] = 0
        weights = (shown / np.bincount(self.kinds, shown)[self.kinds].clip(min=1)).astype(np.float32)
        measures = {"words": self._words.similarities(terms) * shown}
        for name, vectors in windows.items():
            measures[name] = self.embeddings[name].wholes @ unit(vectors.sum(axis=0)) * shown
        readers = np.maximum(sum(self.embeddings[name].readable for name in windows), 1).astype(np.float32)
        similarity = (measures["words"] + 0.5 * sum(measures[name] for name in windows) / readers).clip(min=0)
        nearest = best(similarity, _ALIGNED)
        nearest = nearest[similarity[nearest] > 0]
        for name, vectors in windows.items():
            measures[f"{name}_scenes"] = self.embeddings[name].alignment(vectors, nearest)
        measures["overall"] = similarity
        votes = {}
        for name, temperature in _TEMPERATURES.items():
            pull = np.exp((similarity - similarity.max()) / temperature) * np.sqrt(weights) * (similarity > 0)
            # A few unlike tales must not carry a full vote, so some of it goes to nobody.
            votes[name] = pull / (pull.sum() + 5 * np.exp((0.1 - similarity.max()) / temperature))
        counts, spread = (self.labels.T @ each.astype(np.float32) for each in (weights, votes["broad"]))
        return Neighbourhood(weights, measures, similarity, nearest, votes, counts, spread)

    def favour(self, nearby: Neighbourhood) -> Floats:
        """For every motif, a rough bonus for being used or having relatives that are."""
        used = np.flatnonzero(nearby.counts)
        bonus = 2 * np.minimum(nearby.counts, 1)
        for name, weight in (("hundred", 0.5), ("ten", 0.3)):
            uses, expected = self._group_uses(nearby, used, name)
            bonus += (weight * np.log((uses + 1) / expected)).astype(np.float32)[self._tree.groups[name]]
        return bonus

    def usage(self, nearby: Neighbourhood, motifs: Ints) -> dict[str, Floats]:
        """How often each motif and its relatives are used."""
        used, counts = np.flatnonzero(nearby.counts), nearby.counts[motifs]
        found = {"used": np.minimum(counts, 1), "uses": np.log1p(counts)}
        for name in ("ten", "hundred", "chapter"):
            group = self._tree.groups[name]
            uses, expected = (each[group[motifs]] for each in self._group_uses(nearby, used, name))
            found[f"{name}_uses"] = np.log((uses - np.sqrt(counts) + 1) / expected)
        return found

    def _group_uses(self, nearby: Neighbourhood, used: Ints, name: str) -> tuple[Floats, Floats]:
        seen, sizes = np.sqrt(nearby.counts[used]), self._tree.sizes[name]
        rate = (seen.sum() + 20) / len(nearby.counts)
        return np.bincount(self._tree.groups[name][used], seen, len(sizes)) * 1.0, (sizes - 1) * rate + 1

    def closeness(self, nearby: Neighbourhood, motifs: Ints) -> dict[str, Floats]:
        """How near the tales are that have each motif, its relatives, or a rejection of it."""
        holders, rejecters = self.holders[motifs], self._rejecters[motifs]
        found = self._nearness(nearby, holders)
        voted = np.flatnonzero(nearby.spread)
        for name in ("ten", "hundred"):
            group = self._tree.groups[name]
            votes = np.bincount(group[voted], nearby.spread[voted], len(self._tree.sizes[name]))
            found[f"{name}_vote"] = np.sqrt((votes[group[motifs]] - nearby.spread[motifs]).clip(min=0))
        found["rejected_share"] = self.rejected_share(nearby, motifs)
        found["rejected_near"] = (largest(rejecters, nearby.similarity) - found["overall_near"]).clip(min=0)
        return found

    def rejected_share(self, nearby: Neighbourhood, motifs: Ints) -> Floats:
        """Return the share of each motif's reviews that rejected it, shrunk towards none."""
        rejections = self._rejecters[motifs] @ (nearby.weights > 0)
        return np.asarray(rejections / (rejections + self.holders[motifs] @ (nearby.weights > 0) + 2))

    def chapters(self, nearby: Neighbourhood) -> dict[str, Floats]:
        found = self._nearness(nearby, self._chapters)
        found["uses"] = np.log((self._chapters @ nearby.weights + 1) / (nearby.weights.sum() + 2))
        return found

    def company(self, nearby: Neighbourhood, match: Floats, motifs: Ints) -> dict[str, Floats]:
        """Measure how well this tale matches the motifs that occur together with each motif."""
        holders, shown = self.holders[motifs], nearby.weights > 0
        sums, cells = self.labels @ match, holders.tocoo()
        others = (
            (sums[cells.col] - match[motifs][cells.row]) / (self._sizes[cells.col] + 1) * shown[cells.col]
        )
        company = np.zeros(len(motifs))
        np.maximum.at(company, cells.row, others)
        return {"company": company, "company_all": largest(holders, sums / (self._sizes + 1) * shown)}

    def likeness(self, nearby: Neighbourhood, name: str, windows: Floats, motifs: Ints) -> dict[str, Floats]:
        """Compare the tale with each motif's labelled passages and tales, in one encoder's space."""
        embeddings, whole = self.embeddings[name], unit(windows.sum(axis=0))
        captions = embeddings.space.motifs
        voted = np.flatnonzero(nearby.spread > 1e-3)
        centroids = unit(sparse.csr_array(self.holders[motifs] * nearby.weights) @ embeddings.wholes)
        return {
            f"{name}_passage": self.passages(nearby, name, np.vstack([runs(windows, 2), whole]), motifs).max(
                axis=1
            ),
            f"{name}_centroid": centroids @ whole,
            f"{name}_kindred": captions[motifs] @ unit(nearby.spread[voted] @ captions[voted]),
        }

    def passages(self, nearby: Neighbourhood, name: str, windows: Floats, motifs: Ints) -> Floats:
        """The best cosine of each motif's labelled passages (row) with each window (column), or zero."""
        cells = np.flatnonzero(np.isin(self.labels.indices, motifs) & (nearby.weights[self._rows] > 0))
        cells = cells[np.argsort(self.labels.indices[cells], kind="stable")]
        labelled, starts = np.unique(self.labels.indices[cells], return_index=True)
        found = np.zeros((len(motifs), len(windows)), np.float32)
        if len(cells):
            cosines = np.maximum.reduceat(self.embeddings[name].passages[cells] @ windows.T, starts)
            order = np.argsort(motifs)
            found[order[np.searchsorted(motifs[order], labelled)]] = cosines.clip(min=0)
        return found

    def _nearness(self, nearby: Neighbourhood, holders: Sparse) -> dict[str, Floats]:
        found = {}
        for name, values in nearby.measures.items():
            found[f"{name}_near"] = near = largest(holders, values)
            if name.endswith(("scenes", "overall")):
                found[f"{name}_margin"] = (near - _usual(values)).clip(min=0)
            else:
                found[f"{name}_lead"] = np.exp((near - max(values.max(), 0.1)) / 0.05) * (near > 0)
        for name, votes in nearby.votes.items():
            found[f"{name}_vote"] = np.sqrt(holders @ votes)
        found["mean_near"] = holders @ (nearby.similarity * nearby.weights) / (holders @ nearby.weights + 0.3)
        return found
