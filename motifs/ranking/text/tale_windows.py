"""A tale cut into windows, with its English text lined up against the original."""

from functools import cached_property

import numpy as np

from motifs.ranking.arrays import Ints
from motifs.ranking.records import Tale
from motifs.ranking.text.segmentation import Span, language_of, terms, windows


class TaleWindows:
    def __init__(self, tale: Tale) -> None:
        self.tale = tale
        self.language = language_of(tale.text, tale.language)
        self.spans = windows(tale.text)
        self.texts = [tale.text[start:end] for start, end in self.spans]
        #: Windows of English text, and for each the window of the original at the same relative place.
        self.english = self.texts
        self.origins: Ints = np.arange(len(self.spans))
        if self.language != "en":
            spans = windows(tale.translation) if self.spans else []
            self.english = [tale.translation[start:end] for start, end in spans]
            self.origins = _align(spans, self.spans)

    @cached_property
    def window_terms(self) -> list[list[str]]:
        """For each window of the original, its terms and those of its translation."""
        found = [terms(text, self.language) for text in self.texts]
        if self.language != "en":
            for origin, text in zip(self.origins, self.english, strict=True):
                found[origin] += terms(text)
        return found

    @property
    def terms(self) -> list[str]:
        return [term for window in self.window_terms for term in window]


def _align(translated: list[Span], original: list[Span]) -> Ints:
    if not translated:
        return np.zeros(0, np.intp)
    middles = np.mean(translated, axis=1) / translated[-1][1]
    ends = np.array(original)[:, 1] / original[-1][1]
    return np.asarray(np.searchsorted(ends, middles).clip(max=len(original) - 1))
