"""The motif index as arrays."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from kataribe.core.errors import translatable
from motifs.ranking.arrays import Ints, Sparse, Vocabulary
from motifs.ranking.records import Motif
from motifs.ranking.text.segmentation import english_term, lemma, stop_words, terms, words

READING_INDEX = translatable("Reading the motif index")
_CHAPTER = re.compile(r"[A-Z](?=\d|$)")
_NOTES_LENGTH = 300
_COMMON_WORDS = 7000


class MotifIndex:
    """The motifs that can be suggested, and their tree. Build it once and share it between rankers.

    A motif with no parent given hangs under its code less the last number (F51.1 under F51). Of two motifs
    with one code, the first is kept.
    """

    def __init__(self, motifs: Iterable[Motif]) -> None:
        entries: dict[str, Motif] = {}
        for motif in motifs:
            entries.setdefault(motif.code, motif)
        self.motifs = [motif for motif in entries.values() if not motif.heading]
        self.codes = [motif.code for motif in self.motifs]
        self.positions = {code: at for at, code in enumerate(self.codes)}
        self.descriptions = [f"{each.caption} {each.notes[:_NOTES_LENGTH]}".strip() for each in self.motifs]
        lines = [_ancestors(motif, entries) for motif in self.motifs]
        #: The nearest ancestor that is a motif, or -1.
        self.parents: Ints = np.array(
            [next((self.positions[up] for up in line if up in self.positions), -1) for line in lines], np.intp
        )
        chapters = [_chapter(code, line) for code, line in zip(self.codes, lines, strict=True)]
        self.chapters = sorted(set(chapters))
        self.chapter_of: Ints = np.searchsorted(self.chapters, chapters)
        self._chapter_of_code = dict(zip(self.codes, self.chapter_of.tolist(), strict=True))
        for motif in entries.values():
            if motif.heading and (name := _chapter(motif.code, _ancestors(motif, entries))) in self.chapters:
                self._chapter_of_code[motif.code] = self.chapters.index(name)

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"MotifIndex({len(self)} motifs)"

    def __sklearn_clone__(self) -> "MotifIndex":
        return self

    def labels(self, level: str) -> list[str]:
        return self.chapters if level == "chapter" else self.codes

    def locate(self, codes: Collection[str], level: str = "motif") -> list[int]:
        """Positions among `labels(level)`. Codes that the index lacks are left out."""
        known = self._chapter_of_code if level == "chapter" else self.positions
        return sorted({known[code] for code in codes if code in known})

    @cached_property
    def term_counts(self) -> tuple[Vocabulary, Sparse]:
        vocabulary = Vocabulary()
        return vocabulary, vocabulary.learn(map(terms, self.descriptions))

    @cached_property
    def common_words(self) -> dict[str, int]:
        """The captions' commoner lemmas and the stop words, with their counts."""
        counts = Counter(
            lemma(word) for text in self.descriptions for word in words(text) if english_term(word)
        )
        return dict(counts.most_common(_COMMON_WORDS)) | dict.fromkeys(sorted(stop_words()), 100)


def _ancestors(motif: Motif, entries: dict[str, Motif]) -> list[str]:
    line = [motif.code]
    while True:
        code = motif.parent if motif.parent in entries else motif.code.rpartition(".")[0]
        while code and code not in entries:
            code = code.rpartition(".")[0]
        if not code or code in line:
            return line[1:]
        line.append(code)
        motif = entries[code]


def _chapter(code: str, ancestors: list[str]) -> str:
    """Thompson's letter, which a local motif takes from its ancestors. Other local motifs share "?"."""
    return next((match[0] for each in (code, *ancestors) if (match := _CHAPTER.match(each))), "?")
