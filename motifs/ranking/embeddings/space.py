"""One encoder's view of the index and of tales."""

from collections.abc import Sequence

import numpy as np

from kataribe.core.errors import translatable
from kataribe.core.jobs.progress import SILENT, Progress
from motifs.ranking.arrays import Floats, Ints, unit, whitener
from motifs.ranking.embeddings import plain_prose
from motifs.ranking.embeddings.encoder import Encoder
from motifs.ranking.text.tale_windows import TaleWindows

READING = translatable("Reading tales")
_LEAST_SAMPLE, _MOST_SAMPLE, _SAMPLE_A_TALE = 2000, 12_000, 60
_HUB_SAMPLE, _HUB_GROUP = 2400, 40
_BLOCK = 256


class Space:
    """Vectors are whitened against the collection's own sentences, so what all tales share counts for little.

    `english` says that the encoder reads a tale's English text rather than its original.
    """

    def __init__(
        self,
        encoder: Encoder,
        english: bool,
        captions: Sequence[str],
        background: Sequence[TaleWindows],
        progress: Progress,
    ) -> None:
        self.encoder = encoder
        self.english = english
        vectors = encoder.encode_each(captions, progress)
        sample, told = self._sample(vectors, background, progress)
        trust = len(sample) / (len(sample) + 50)  # With few samples, the estimates shrink to doing nothing.
        self._whitener = whitener(sample - sample.mean(axis=0) * trust)
        # Captions spread much as sentences do, but they lack what all storytelling has in common.
        share = min(len(told) / _LEAST_SAMPLE, 1)
        plain = encoder.encode_together(plain_prose.SENTENCES).mean(axis=0)
        self._centre = (told.sum(axis=0) / max(len(told), _LEAST_SAMPLE) + (1 - share) * plain) * trust
        self.width = len(self._whitener)
        self._caption_centre = vectors.mean(axis=0) * len(vectors) / (len(vectors) + 50)
        self.motifs = unit((vectors - self._caption_centre) @ self._whitener)
        sample = unit((sample[:_HUB_SAMPLE] - sample.mean(axis=0) * trust) @ self._whitener)
        groups = np.array_split(sample, len(sample) // _HUB_GROUP + 1)
        peaks = np.mean([(group @ self.motifs.T).max(axis=0) for group in groups], axis=0)
        #: How much better than others each motif matches any text at all.
        self.hubness: Floats = (peaks - peaks.mean()) * min(len(sample) / _LEAST_SAMPLE, 1) ** 2

    def can_read(self, windowed: TaleWindows) -> bool:
        return bool(windowed.english if self.english else windowed.readable and windowed.texts)

    def read(self, windowed: TaleWindows) -> Floats:
        """Return a vector for each window."""
        return self._whiten(self._encode(windowed))

    def read_entries(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Return a vector for each of a set of short texts, without the style that they share."""
        vectors = self.encoder.encode_each(texts, progress)
        centre = (vectors.sum(axis=0) + 50 * self._caption_centre) / (len(vectors) + 50)
        return unit((vectors - centre) @ self._whitener)

    def origins(self, windowed: TaleWindows) -> Ints:
        """Return the window of the original that each of `read`'s vectors stands for."""
        return windowed.origins if self.english else np.arange(len(windowed.spans))

    def scan(self, windows: Floats) -> tuple[Floats, Floats, Floats]:
        """Each motif's cosine with its best window and with the whole text, and each window's best cosine."""
        peak = np.full(len(self.motifs), -1, np.float32)
        rivals = []
        for at in range(0, len(windows), _BLOCK):  # A book needs no more memory than a tale.
            cosines = windows[at : at + _BLOCK] @ self.motifs.T
            np.maximum(peak, cosines.max(axis=0), out=peak)
            rivals.append(cosines.max(axis=1))
        return peak, self.motifs @ unit(windows.sum(axis=0)), np.concatenate(rivals)

    def _sample(
        self, captions: Floats, background: Sequence[TaleWindows], progress: Progress
    ) -> tuple[Floats, Floats]:
        """Sample windows of the tales. Return them with captions added while they are few, and alone."""
        random = np.random.default_rng(0)
        parts = []
        for done, windowed in enumerate(background):
            progress(READING, done, len(background))
            if self.can_read(windowed):
                parts.append(random.permutation(self._encode(windowed))[:_SAMPLE_A_TALE])
        wanted = max(_LEAST_SAMPLE - sum(map(len, parts)), 0)
        parts.append(captions[random.permutation(len(captions))[:wanted]])
        sample = random.permutation(np.vstack(parts))[:_MOST_SAMPLE]
        return sample, np.vstack([captions[:0], *parts[:-1]]) if wanted else sample

    def _encode(self, windowed: TaleWindows) -> Floats:
        return self.encoder.encode_together(windowed.english if self.english else windowed.texts)

    def _whiten(self, vectors: Floats) -> Floats:
        return unit((vectors - self._centre) @ self._whitener)


def runs(windows: Floats, length: int) -> Floats:
    """The mean direction of `length` windows in a row, starting at every window."""
    total = windows.copy()
    for shift in range(1, length):
        total[:-shift] += windows[shift:]
    return unit(total)
