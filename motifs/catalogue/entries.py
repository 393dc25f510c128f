"""The catalogue in memory: each type's episodes and motifs, and search."""

import re
from functools import cached_property, lru_cache
from typing import Any

from motifs import ranking
from motifs.folding import fold, query_words
from motifs.index import tree, type_codes
from motifs.models import TaleType

_FEW = 3


class Entries:
    """The tale types by their labels' codes, in the catalogue's order."""

    def __init__(self, index: tree.MotifTree) -> None:
        self.index = index
        rows = sorted(TaleType.objects.all(), key=lambda row: type_codes.order(row.pk))
        self.rows: dict[str, TaleType] = {row.pk: row for row in rows}
        self.plots = {
            row.pk: ranking.TaleType(
                type_codes.short(row.pk), row.title, row.summary, tuple(row.motifs), row.traditions
            )
            for row in rows
        }

    @cached_property
    def _titles(self) -> dict[str, str]:
        return {code: fold(row.title) for code, row in self.rows.items()}

    @cached_property
    def _titles_and_summaries(self) -> dict[str, str]:
        return {code: fold(f"{row.title} {row.summary}") for code, row in self.rows.items()}

    def search(self, query: str, titles_only: bool = False) -> list[str]:
        """Find types by their codes, or else by words. Those with the words in their title come first."""
        typed = [code for code in type_codes.parse_list(query) if type_codes.is_type(code)]
        if len(typed) == 1 and (begun := [code for code in self.rows if code.startswith(typed[0])]):
            return begun
        if named := [code for code in typed if code in self.rows]:
            return named
        words = query_words(query)[:12]

        def found_in(texts: dict[str, str]) -> list[str]:
            return [code for code, text in texts.items() if all(word in text for word in words)]

        titled = sorted(found_in(self._titles), key=lambda code: len(self._titles[code]))
        return titled if titles_only else list(dict.fromkeys(titled + found_in(self._titles_and_summaries)))

    def among(self, motifs: list[str], query: str) -> list[str]:
        """Add types to the motifs that a query found: first if it names them, else after the best motifs."""
        types = self.search(query, titles_only=True) if query.strip() else []
        if type_codes.is_named(query) or query.lstrip()[:1].isdecimal():
            return types + motifs
        return motifs[:_FEW] + types[:_FEW] + motifs[_FEW:]

    def with_motif(self, motif: str) -> list[str]:
        cited = (code for code, row in self.rows.items() if motif in f"{row.title}{row.summary}{row.motifs}")
        return [code for code in cited if motif in self.plots[code].all_motifs]

    def combined_with(self, code: str) -> list[str]:
        """Return the types that one joins with. A bare number is of the type's own catalogue."""
        own = re.sub(r"\d.*", "", code)
        cited = re.findall(r"(\b[A-Z]{2,12} ?)?(\d+[A-Z]*\**)", self.rows[code].combinations)
        others = (type_codes.parse((prefix or own) + number) for prefix, number in cited)
        return [other for other in dict.fromkeys(others) if other and other in self.rows]

    def outline(self, code: str, alignment: "ranking.Alignment | None" = None) -> dict[str, Any]:
        """Return a type's episodes, and its motifs in story order. An alignment adds their passages."""
        plot, unknown = self.plots[code], {"start": 0, "end": 0, "supported": None}
        episodes = [{"text": each.text, "optional": each.optional, **unknown} for each in plot.episodes]
        items: dict[str, dict[str, Any]] = {
            motif: unknown | {"confidence": None} for motif in plot.all_motifs if self.index.has_motif(motif)
        }
        if alignment:
            episodes = [
                {"text": each.text, "optional": each.optional, **_place(each)} for each in alignment.episodes
            ]
            placed = (each for each in alignment.checklist if each.code in items)
            items |= {each.code: _place(each) | {"confidence": each.confidence} for each in placed}
        checklist = [{"motif": self.index.describe(motif), **place} for motif, place in items.items()]
        return {"episodes": episodes, "checklist": checklist}


def _place(match: Any) -> dict[str, Any]:
    supported = None if match.supported is None else bool(match.supported)
    return {"start": int(match.start), "end": int(match.end), "supported": supported}


@lru_cache(maxsize=1)
def of(index: tree.MotifTree) -> Entries:
    return Entries(index)


def current() -> Entries:
    return of(tree.current())
