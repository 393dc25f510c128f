"""A table of colloquial words and their written forms, applied before translating."""

from collections.abc import Iterable, Mapping
from typing import Self

import regex

from kataribe.core.files.table_reading import Column, read_table
from kataribe.core.sources import Source
from motifs.ranking.text.segmentation import DENSE, fold_letters

COLUMNS = (
    Column("colloquial", aliases=("spoken", "from", "口語", "話し言葉")),
    Column("written", aliases=("standard", "formal", "to", "文語", "書き言葉")),
)
_LONGEST = 100
_TOKEN = regex.compile(rf"(?V1)[[\w\u200c]--[{DENSE}]]+|\S")


def _key(text: str) -> tuple[str, ...]:
    return tuple(map(fold_letters, _TOKEN.findall(text)))


class WordTable:
    """Replaces whole words or phrases, longest first, once. Case and Arabic or Persian letter forms match."""

    def __init__(self, pairs: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
        self.pairs = dict(pairs)
        self._written = {_key(word): written for word, written in self.pairs.items() if _key(word)}
        self._sizes = sorted(set(map(len, self._written)), reverse=True)

    @classmethod
    def read(cls, source: Source) -> Self:
        """Read a table with the columns `colloquial` and `written`."""
        pairs: dict[tuple[str, ...], tuple[str, str]] = {}
        for row in read_table(source, COLUMNS):
            word, written = row["colloquial"], row["written"]
            if len(word) > _LONGEST:
                raise row.error("A colloquial form can have at most {limit} characters.", limit=_LONGEST)
            if pairs.setdefault(_key(word), (word, written))[1].casefold() != written.casefold():
                raise row.error("“{word}” already has another written form.", word=word)
        return cls(pairs.values())

    def apply(self, text: str) -> str:
        tokens = list(_TOKEN.finditer(text))
        keys = [fold_letters(token[0]) for token in tokens]
        parts: list[str] = []
        at = copied = 0
        while at < len(tokens):
            phrases = (tuple(keys[at : at + size]) for size in self._sizes)
            if phrase := next((each for each in phrases if each in self._written), ()):
                parts += [text[copied : tokens[at].start()], self._written[phrase]]
                copied = tokens[at + len(phrase) - 1].end()
            at += len(phrase) or 1
        return "".join(parts) + text[copied:]
