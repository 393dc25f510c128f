"""Find a type's episodes and motifs in a tale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from motifs.ranking.arrays import Floats, Ints, Sparse
from motifs.ranking.embeddings.space import runs
from motifs.ranking.tale_types.clues import Clues

_WORDS = 0.6  # What shared words count beside a cosine.
_COMMON = 0.8  # How much of a window's mean fit with all the episodes is taken off.
_IN_ORDER, _OUT_OF_ORDER = 0.17, 0.4  # The least fit that supports an episode.
_CAPTION_SHARE = 0.65  # A motif's fit is that of its caption and of its episode.
_MOTIF_SUPPORT, _SURENESS = 0.13, 18.0  # The fit that gives a motif even odds, and how fast they rise.
_HAS_SOME = 0.85  # A tale of a type nearly always has one of its motifs, however weak the match.
_STRAYING = 0.15  # What a motif's passage loses for lying a whole tale away from its episode's.


@dataclass
class Placement:
    """For each clue of one type: its best window, how well that fits, and whether this counts as support."""

    windows: Ints
    fits: Floats
    supported: NDArray[np.bool_]
    chances: Floats  # For a motif, the probability that the tale has it if it is of this type.


class Aligner:
    def __init__(self, clues: Clues) -> None:
        self._clues = clues
        holders = clues.words_by_type().sign().sum(axis=0)
        self._rarity = np.log((len(clues.types) + 1) / (holders + 1)).astype(np.float32)

    def fits(self, position: int, words: Sparse, meaning: tuple[str, Floats] | None) -> Floats:
        """Measure how well each of a type's clues (row) fits each window (column).

        The characters recur all through a summary, so their words count less.
        """
        rows = self._clues.of(position)
        is_episode = (self._clues.motifs[rows] < 0) & (self._clues.episodes[rows] >= 0)
        own = self._clues.words[rows].sign()
        columns = np.unique(own.indices)
        own, present = own[:, columns].toarray(), words[:, columns].toarray().clip(max=1)
        nearby = present.copy()
        nearby[:-1] = np.maximum(nearby[:-1], 0.7 * present[1:])
        nearby[1:] = np.maximum(nearby[1:], 0.7 * present[:-1])
        weights = own * self._rarity[columns] / own[is_episode].sum(axis=0).clip(min=1)
        fits = weights @ nearby.T / (weights.sum(axis=1) + 3)[:, None]
        if meaning:
            clues, windows = self._clues.vectors[meaning[0]][rows], meaning[1]
            fits = _WORDS * fits + clues @ (windows + _around(windows)).T / 2
        if is_episode.sum() > 2:  # A window that fits every episode is no evidence for one of them.
            fits -= _COMMON * fits[is_episode].mean(axis=0).clip(min=0)
        return np.asarray(fits)

    def place(self, position: int, fits: Floats) -> Placement:
        """Place the episodes of each form in story order, and then each motif near its episode."""
        rows = self._clues.of(position)
        episodes, is_motif = self._clues.episodes[rows], self._clues.motifs[rows] >= 0
        windows, supported = fits.argmax(axis=1), fits.max(axis=1) > _OUT_OF_ORDER
        forms = np.array([-1, *(each.form for each in self._clues.types[position].episodes)])
        for form in np.unique(forms[1:]):
            members = np.flatnonzero(forms == form)
            path = _in_order(fits[members] - _IN_ORDER)
            windows[members[path >= 0]] = path[path >= 0]
            supported[members[path >= 0]] = True
        best = fits[np.arange(len(fits)), windows]
        for row in np.flatnonzero(is_motif):
            fit, cited = fits[row], episodes[row] + 1
            if cited:
                distance = abs(np.arange(len(fit)) - windows[cited]) / len(fit) * supported[cited]
                fit = _CAPTION_SHARE * fit + (1 - _CAPTION_SHARE) * fits[cited] - _STRAYING * distance
            windows[row], best[row] = fit.argmax(), fit.max()
        chances = expit(_SURENESS * (best - _MOTIF_SUPPORT)) * is_motif
        chances /= 1 - _HAS_SOME * np.prod(1 - chances)
        supported[is_motif] = chances[is_motif] > 0.5
        # An episode whose motifs are all missing has probably matched only the names of its characters.
        lacking = np.setdiff1d(episodes[is_motif], episodes[is_motif & supported]) + 1
        supported[lacking] &= best[lacking] > _OUT_OF_ORDER
        return Placement(windows, best, supported, chances)


def _around(windows: Floats) -> Floats:
    """Join each window with the one before and the one after."""
    return runs(np.vstack([np.zeros_like(windows[:1]), windows]), 3)[:-1]


def _in_order(gains: Floats) -> Ints:
    """Choose a column for each row, or -1, so that columns never go back and the gains sum highest."""
    totals = np.zeros((len(gains) + 1, gains.shape[1]))
    for row, own in enumerate(gains):
        totals[row + 1] = np.maximum.accumulate(totals[row] + own.clip(min=0))
    path, last = np.full(len(gains), -1), gains.shape[1] - 1
    for row in reversed(range(len(gains))):
        column = int((totals[row] + gains[row].clip(min=0))[: last + 1].argmax())
        if gains[row, column] > 0:
            path[row] = last = column
    return path
