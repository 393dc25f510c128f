"""A catalogue of tale types, prepared for ranking."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from motifs.ranking.tale_types.summaries import TaleType
from motifs.ranking.text.segmentation import english_term, language_of, lemma, terms, words

_SUBTYPE = re.compile(r"(\d+)[A-Z*]+\d?")
_ALTERNATIVES = re.compile(r"(\w+) \((\w+(?:, \w+)*)\)")
_COMMON_WORDS = 3000


class Catalogue:
    """The types that can be suggested. Build it once and share it. The first type with a code wins."""

    def __init__(self, types: Iterable[TaleType]) -> None:
        entries: dict[str, TaleType] = {}
        for each in types:
            entries.setdefault(each.code, each)
        self.types = list(entries.values())
        self.codes = list(entries)
        self.positions = {code: at for at, code in enumerate(self.codes)}
        #: The number that a type shares with its relatives: 510 for 510A.
        self.families = [match[1] if (match := _SUBTYPE.fullmatch(code)) else code for code in self.codes]

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"Catalogue({len(self)} types)"

    def __sklearn_clone__(self) -> "Catalogue":
        return self

    def locate(self, codes: Collection[str]) -> list[int]:
        """Return the positions of the codes. Those that the catalogue lacks are left out."""
        return sorted({self.positions[code] for code in codes if code in self.positions})

    @cached_property
    def texts(self) -> list[str]:
        """Everything that an encoder has to read: each type's name, and then its episodes."""
        return [text for each in self.types for text in (each.name, *(part.gist for part in each.episodes))]

    @cached_property
    def is_english(self) -> bool:
        sample = self.types[:: len(self) // 30 + 1]
        return language_of(" ".join(f"{each.title} {each.summary[:100]}" for each in sample)) == "en"

    def terms(self, text: str) -> list[str]:
        """Return the search terms of a text in the catalogue's language."""
        return terms(text) if self.is_english else words(text)

    @cached_property
    def common_words(self) -> dict[str, int]:
        """The commoner lemmas of English summaries, with their counts, for glossing foreign words."""
        texts = self.texts if self.is_english else []
        counts = Counter(lemma(word) for text in texts for word in words(text) if english_term(word))
        return dict(counts.most_common(_COMMON_WORDS))

    @cached_property
    def substitutes(self) -> list[tuple[str, str]]:
        """Pairs of common words that stand in for each other in variants, as in "a wolf (fox, bear)"."""
        listed = (found for each in self.types for found in _ALTERNATIVES.findall(each.summary.lower()))
        pairs = ((lemma(usual), lemma(other)) for usual, others in listed for other in others.split(", "))
        return [pair for pair in pairs if all(word in self.common_words for word in pair)]
