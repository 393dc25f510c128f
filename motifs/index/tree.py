"""The index in memory: its tree, and search by code or words."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

import regex

from kataribe.core.errors import InputError
from motifs.folding import fold, query_words
from motifs.index import codes, type_codes
from motifs.models import Motif, Workspace
from motifs.ranking.text.segmentation import DENSE

# Other scripts have no spaces, or join articles and prepositions to the word.
_SPACED = regex.compile(rf"[^{DENSE}\p{{Arabic}}\p{{Hebrew}}]")
_NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_ASCII_WORDS = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(1, 128)}

RESULTS_AT_ONCE = 30


def _words(text: str) -> str:
    if text.isascii():
        return text.translate(_ASCII_WORDS)
    return str(_NOT_WORD.sub(" ", fold(text)))


class MotifTree:
    """The motifs and their tree. Each process builds one after every change, so most work is deferred."""

    def __init__(self, captions: dict[str, str], sources: dict[str, str]) -> None:
        self.types = {code: title for code, title in captions.items() if type_codes.is_type(code)}
        self.captions = {code: caption for code, caption in captions.items() if code not in self.types}
        self.sources = sources  # Of the motifs that are not Thompson's.
        self._chapters: dict[str, dict[str, str]] = {}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """Group codes with decimals under the nearest code above them, and others under their letter."""
        found, captions = defaultdict(list), self.captions
        for code in captions:
            stem = code.rpartition(".")[0]
            while stem and stem not in captions:
                stem = stem.rpartition(".")[0]
            found[stem or (code[0] if len(code) > 1 else "")].append(code)
        return dict(found)

    def _chapter(self, letter: str) -> dict[str, str]:
        """Work out the parents that follow from a chapter's ranges and tens."""
        if letter not in self._chapters:
            ranges: list[str] = []
            ordered = sorted(self._by_stem.get(letter, ()), key=codes.order)
            self._chapters[letter] = {code: self._place(code, ranges) for code in ordered}
        return self._chapters[letter]

    def _place(self, code: str, ranges: list[str]) -> str:
        """Return a code's parent. Codes come in order, and `ranges` holds the open ones, outermost first."""
        last = codes.bounds(code)[1] if "-" in code else int(code[1:].partition(".")[0])
        while ranges and codes.bounds(ranges[-1])[1] < last:
            ranges.pop()
        first, parent = (codes.bounds(ranges[-1])[0], ranges[-1]) if ranges else (0, code[0])
        if "-" in code:
            ranges.append(code)
            return parent
        ten = last - last % 10
        section = f"{code[0]}{ten}"
        return section if section != code and ten >= first and section in self.captions else parent

    def parent(self, code: str) -> str:
        stem = code
        if code in self.types:
            return ""
        while stem := stem.rpartition(".")[0]:
            if stem in self.captions:
                return stem
        return self._chapter(code[:1]).get(code, "") if len(code) > 1 else ""

    def children(self, code: str) -> list[str]:
        """Return a code's children. The children of the empty code are the chapters."""
        found = [] if len(code) == 1 else self._by_stem.get(code, [])
        if code and "." not in code and code not in self.types:
            found = found + [child for child, parent in self._chapter(code[0]).items() if parent == code]
        return sorted(found, key=codes.order)

    @cached_property
    def size(self) -> int:
        """How many motifs there are, without the chapters and ranges."""
        return sum(map(codes.is_motif, self.captions))

    def has_motif(self, code: str) -> bool:
        """Say whether the code can be a label, as a motif or a type can and a chapter or range cannot."""
        return code in self.types or (code in self.captions and codes.is_motif(code))

    def __contains__(self, code: str) -> bool:
        return code in self.captions or code in self.types

    @cached_property
    def is_sample(self) -> bool:
        """Whether the index has motifs, but none of Thompson's."""
        others = sum(code in self.captions and codes.is_motif(code) for code in self.sources)
        return 0 < self.size == others

    def find(self, typed: str) -> str:
        """Return the code of a motif, a heading or a tale type."""
        for code in (codes.parse(typed), type_codes.parse(typed)):
            if code and code in self:
                return code
        if type_codes.is_named(typed) or typed[:1].isdecimal():
            raise InputError("The catalogue has no type “{code}”.", code=typed)
        raise InputError("The index has no motif “{code}”.", code=typed)

    def path(self, code: str) -> list[str]:
        """Return a code's ancestors, from its chapter down to its parent."""
        parent = self.parent(code)
        return [*self.path(parent), parent] if parent else []

    def branch(self, top: str) -> list[str]:
        """Return a code and all the codes below it."""
        placed = defaultdict(list)  # `children` would go through the whole chapter for each code.
        for child, parent in self._chapter(top[0]).items():
            placed[parent].append(child)
        found = [top]
        for code in found:
            found += placed[code] + (self._by_stem.get(code, []) if len(code) > 1 else [])
        return found

    def brief(self, code: str) -> dict[str, Any]:
        caption = codes.CHAPTERS.get(code) or self.captions.get(code) or self.types.get(code, "")
        return {"code": code, "caption": str(caption)}

    def describe(self, code: str) -> dict[str, Any]:
        return {
            **self.brief(code),
            "source": self.sources.get(code, "index"),
            "heading": not (code in self.types or codes.is_motif(code)),
            "children": len(self.children(code)),
            "path": [self.brief(above) for above in self.path(code)],
        }

    def relatives(self, code: str) -> dict[str, list[dict[str, Any]]]:
        parent = self.parent(code)
        groups = {
            "parent": [parent] if parent else [],
            "children": self.children(code),
            "siblings": [other for other in self.children(parent) if other != code],
        }
        return {name: [self.describe(other) for other in group] for name, group in groups.items()}

    def next_free(self, parent: str) -> str:
        """Propose a code for a local motif, numbered from 101 to stay clear of Thompson's own."""
        numbers = range(101, 10_000)
        return next(code for number in numbers if (code := f"{parent}.{number}") not in self)

    @cached_property
    def _searchable(self) -> list[tuple[str, str]]:
        return [(code, f" {_words(caption)} ") for code, caption in self.captions.items()]

    def search(self, query: str) -> list[str]:
        """Find codes that begin as typed, or else captions that have every word, or its beginning."""
        if start := codes.parse(query):
            begun = [code for code in self.captions if code.startswith(start)]
            return sorted(begun, key=lambda code: (code != start, "-" in code, codes.order(code)))
        words = [word for typed in query_words(query) for word in _words(typed).split()][:12]
        found = self._searchable if words else []
        for word in sorted(words, key=len, reverse=True):
            wanted = f" {word}" if _SPACED.match(word) else word
            found = [(code, caption) for code, caption in found if wanted in caption]
        if not found:  # Perhaps a code pasted along with its caption.
            return [code for code in codes.parse_list(query) if code in self.captions]
        whole = [f" {word} " for word in words]
        ranked = (
            (sum([word not in caption for word in whole]), len(caption), code) for code, caption in found
        )
        return [code for _, _, code in sorted(ranked)]


def current() -> MotifTree:
    return _load(Workspace.objects.values_list("index_version", flat=True).first() or "")


@lru_cache(maxsize=1)
def _load(version: str) -> MotifTree:
    others = Motif.objects.exclude(source=Motif.Source.INDEX)
    return MotifTree(
        dict(Motif.objects.values_list("code", "caption")), dict(others.values_list("code", "source"))
    )


def required() -> MotifTree:
    tree = current()
    if not tree.size:
        raise InputError(
            "There is no motif index yet. Get it under Motifs → Index, or run `kataribe import_tmi`."
        )
    return tree
