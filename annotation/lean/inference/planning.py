"""Choosing the entries whose next answer is worth its time."""

from dataclasses import dataclass

import numpy as np

from annotation.lean.inference.grid import CHANGE, NO_CHANGE, NOT_APPLICABLE, Array
from annotation.lean.inference.guesses import Guesses
from annotation.lean.inference.model import LeanModel

SCREEN_ROWS = 12
DOUBT_A_SECOND = 0.02
# The time that a worker is expected to take.
SENTENCE_SECONDS, SCREEN_SECONDS, ROW_SECONDS, MARK_SECONDS = 1.5, 1.5, 0.55, 0.6
_APPLICABILITY_WEIGHT = 0.2  # Mistaking "no change" for "not applicable" matters less than a change does.
_DISAGREEMENT = 0.3
_ANSWERS_TO_KNOW_A_NOUN = 60


def _doubt(probabilities: Array) -> Array:
    """Return the chance that each entry is wrong, with each mistake counted by how much it matters."""
    changes = probabilities[..., CHANGE]
    of_change = np.minimum(changes.sum(axis=2), 1 - changes.max(axis=2))
    of_applying = np.minimum(probabilities[..., NO_CHANGE], probabilities[..., NOT_APPLICABLE])
    return np.asarray(of_change + _APPLICABILITY_WEIGHT * of_applying)


@dataclass
class Planner:
    """Asks an entry while the chance that it is wrong exceeds `doubt_a_second` for each second of asking."""

    model: LeanModel
    sentences: Array  # Each row's sentence, numbered from 0.
    doubt_a_second: float = DOUBT_A_SECOND
    guesses: Guesses | None = None

    def __post_init__(self) -> None:
        self._weigh_all()

    def _weigh_all(self) -> None:
        self.gains = self._gains(np.arange(self.model.shape[0]))

    def weigh(self, rows: Array) -> None:
        """Take note of the model's new estimates for these rows."""
        self.gains[rows] = self._gains(rows)

    def choose(self, changed_rows: Array, askable: Array, under_way: Array, most_sentences: int) -> Array:
        """Return a mask of the entries to ask once more.

        `changed_rows` have new answers. `askable` masks the entries that may be asked, and `under_way`
        the rows that still wait for answers.
        """
        askable = askable & ~under_way[:, None]
        promising = np.isin(self.sentences, self._ranked(askable)[0][:most_sentences])
        rows = self.model.refresh(np.union1d(changed_rows, np.flatnonzero(promising)))
        if self.guesses:
            self.guesses.learn(self.model, rows)
        self.weigh(rows)
        stale = np.ones(len(askable), bool)
        stale[rows] = False
        wanted = self._spread(askable & ~stale[:, None], under_way, most_sentences)
        return wanted if wanted.any() else self._spread(askable, under_way, most_sentences)

    def choose_among_all(self, askable: Array, most_sentences: int) -> Array:
        """Choose after a fit of every row. If this chooses nothing, no entry is worth asking."""
        self._weigh_all()
        return self._spread(askable, np.zeros(len(askable), bool), most_sentences)

    def in_doubt(self, askable: Array) -> Array:
        """Return a mask of the entries that are worth asking, now or once it is their turn."""
        order, wanted = self._ranked(askable)
        return np.asarray(wanted & np.isin(self.sentences, order)[:, None])

    def _gains(self, rows: Array) -> Array:
        """Return what asking each entry is worth beyond its cost, in seconds."""
        own = self.model.probabilities[rows]
        doubt, change = _doubt(own), own[..., CHANGE].sum(axis=2)
        if self.guesses:
            steered = self.guesses.steer(rows, own)
            # Guesses spare answers only as far as they have foretold the changes that people found.
            doubt = np.maximum(_doubt(steered), doubt * (1 - self.guesses.foresight**2))
            # A guess never decides an entry, so people must confirm it.
            doubt = np.maximum(doubt, _DISAGREEMENT * (steered.argmax(axis=2) != own.argmax(axis=2)))
        gains = doubt / self.doubt_a_second - ROW_SECONDS - MARK_SECONDS * change
        return np.asarray(gains.clip(0))

    def _ranked(self, askable: Array) -> tuple[Array, Array]:
        """Return the sentences worth reading, best first for their time, and the entries to ask in them."""
        gains = self.gains * askable
        sizes = np.count_nonzero(gains, axis=1)
        row_gains = (gains.sum(axis=1) - SCREEN_SECONDS * np.ceil(sizes / SCREEN_ROWS)).clip(0)
        worth = np.bincount(self.sentences, row_gains) - SENTENCE_SECONDS
        seconds = np.bincount(self.sentences, ROW_SECONDS * sizes * (row_gains > 0))
        order = np.argsort(-worth / (seconds + SENTENCE_SECONDS + SCREEN_SECONDS), kind="stable")
        return order[worth[order] > 0], (gains > 0) & (row_gains > 0)[:, None]

    def _spread(self, askable: Array, under_way: Array, most_sentences: int) -> Array:
        """Ask about a verb or a little-known noun in one sentence at a time, since it informs the rest."""
        nouns, verbs = self.model.nouns.nouns, self.model.effects.verbs
        unknown = (np.bincount(nouns, self.model.counts.sum(axis=1)) < _ANSWERS_TO_KNOW_A_NOUN)[nouns]

        def topics(rows: Array) -> set[int]:
            return {*verbs[rows].tolist(), *(-1 - nouns[rows[unknown[rows]]]).tolist()}

        order, wanted = self._ranked(askable)
        asked = np.flatnonzero(wanted.any(axis=1))
        asked = asked[np.argsort(self.sentences[asked], kind="stable")]
        starts = np.searchsorted(self.sentences[asked], np.arange(self.sentences.max() + 2))
        taken, chosen = topics(np.flatnonzero(under_way)), np.zeros(len(wanted), bool)
        for sentence in order:
            if not most_sentences:
                break
            rows = asked[starts[sentence] : starts[sentence + 1]]
            if taken.isdisjoint(own := topics(rows)):
                taken |= own
                chosen[rows] = True
                most_sentences -= 1
        return np.asarray(wanted & chosen[:, None])
