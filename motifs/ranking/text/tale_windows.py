"""A tale cut into windows, with its English text lined up against the original."""

from functools import cached_property
from typing import Literal

import numpy as np

from motifs.ranking.arrays import Ints
from motifs.ranking.records import Tale, Translation
from motifs.ranking.text.segmentation import Span, english_text, language_of, terms, windows

#: How a tale can be read: in English, through the multilingual model, or by its bare words.
Kind = Literal["english", "foreign", "unreadable"]


class TaleWindows:
    """`stand_in` is a translation to read instead of the original. `spans` still point into the original."""

    def __init__(self, tale: Tale, stand_in: Translation | None = None) -> None:
        self.tale, self.stand_in = tale, stand_in
        self.readable = True  # `Reader` turns this off for a language that the model does not know.
        source = stand_in or tale
        self.language = language_of(source.text, source.language)
        self.spans = windows(source.text)
        self.texts = [source.text[start:end] for start, end in self.spans]
        #: Windows of English text, and for each the window of `texts` at the same relative place.
        self.english = self.texts
        self.origins: Ints = np.arange(len(self.spans))
        if self.language != "en":
            translation = english_text(tale) if self.spans else ""
            spans = windows(translation)
            self.english = [translation[start:end] for start, end in spans]
            self.origins = _align(spans, self.spans)
        if stand_in:
            original = windows(tale.text)
            self.spans = [original[at] for at in _align(self.spans, original)]

    @property
    def kind(self) -> Kind:
        return "english" if self.english else "foreign" if self.readable else "unreadable"

    @property
    def read_language(self) -> str:
        """The language of the translation that is read, or nothing if only the original is."""
        if self.stand_in:
            return self.stand_in.language
        return "en" if self.english and self.language != "en" else ""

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
