"""The index in memory: its tree, and search by code or words."""

import heapq
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from kataribe.core.errors import InputError
from motifs.index import codes
from motifs.models import Motif, Workspace

_UNSPACED = re.compile("[\u3040-\u9fff]")
_NOT_WORD = re.compile(r"[\W_]+")


def _words(text: str) -> str:
    return _NOT_WORD.sub(" ", unicodedata.normalize("NFKC", text).casefold())


class Tree:
    def __init__(self, rows: Iterable[tuple[str, str, str]], version: str = "") -> None:
        ordered = sorted(rows, key=lambda row: codes.order(row[0]))
        self.version = version
        self.captions = {code: caption for code, caption, _ in ordered}
        self.sources = {code: source for code, _, source in ordered if source != "index"}
        self.motifs = [code for code in self.captions if codes.is_motif(code)]
        self.parents: dict[str, str] = {}
        self.children: dict[str, list[str]] = defaultdict(list)
        ranges: list[str] = []
        for code in self.captions:
            self.parents[code] = parent = self._place(code, ranges)
            self.children[parent].append(code)
        self.children = dict(self.children)

    def _place(self, code: str, ranges: list[str]) -> str:
        """Codes come in order; `ranges` holds those still open, outermost first."""
        if len(code) == 1:
            return ""
        stem = code
        while "." in stem:
            stem = stem.rpartition(".")[0]
            if stem in self.captions:
                return stem
        last = codes.bounds(code)[1] if "-" in code else int(stem[1:])
        while ranges and (ranges[-1][0] != code[0] or codes.bounds(ranges[-1])[1] < last):
            ranges.pop()
        first, parent = (codes.bounds(ranges[-1])[0], ranges[-1]) if ranges else (0, code[0])
        if "-" in code:
            ranges.append(code)
            return parent
        ten = last - last % 10
        section = f"{code[0]}{ten}"
        return section if section != code and ten >= first and section in self.captions else parent

    def __contains__(self, code: str) -> bool:
        return code in self.captions

    @cached_property
    def is_sample(self) -> bool:
        return bool(self.motifs) and all(code in self.sources for code in self.motifs)

    def find(self, typed: str) -> str:
        code = codes.parse(typed)
        if code is None or code not in self:
            raise InputError("The index has no motif “{code}”.", code=typed)
        return code

    def path(self, code: str) -> list[str]:
        """From the chapter down to the parent."""
        parent = self.parents.get(code)
        return [*self.path(parent), parent] if parent else []

    def holds(self, top: str, code: str) -> bool:
        return code[0] == top[0] and (code == top or top in self.path(code))

    def brief(self, code: str) -> dict[str, Any]:
        return {"code": code, "caption": self.captions.get(code, "")}

    def describe(self, code: str) -> dict[str, Any]:
        return {
            **self.brief(code),
            "source": self.sources.get(code, "index"),
            "children": len(self.children.get(code, ())),
            "path": [self.brief(above) for above in self.path(code)],
        }

    def relatives(self, code: str) -> dict[str, list[dict[str, Any]]]:
        parent = self.parents[code]
        groups = {
            "parent": [parent] if parent else [],
            "children": self.children.get(code, []),
            "siblings": [other for other in self.children[parent] if other != code],
        }
        return {name: [self.describe(other) for other in group] for name, group in groups.items()}

    def next_free(self, parent: str) -> str:
        """A code for a local motif, numbered from 101 to stay clear of Thompson's own."""
        numbers = range(101, 10_000)
        return next(code for number in numbers if (code := f"{parent}.{number}") not in self)

    @cached_property
    def _searchable(self) -> list[tuple[str, str]]:
        return [(code, f" {_words(caption)} ") for code, caption in self.captions.items()]

    def search(self, query: str, limit: int = 30) -> list[str]:
        """Codes that begin as typed; otherwise captions that have every word, or its beginning."""
        if start := codes.parse(query):
            begun = [code for code in self.captions if code.startswith(start)]
            return sorted(begun, key=lambda code: (code != start, "-" in code))[:limit]
        words = list(dict.fromkeys(_words(query).split()))[:12]
        found = self._searchable if words else []
        for word in sorted(words, key=len, reverse=True):
            wanted = word if _UNSPACED.match(word) else f" {word}"
            found = [entry for entry in found if wanted in entry[1]]
        if not found:  # Perhaps a code pasted along with its caption.
            return [code for code in codes.parse_list(query) if code in self][:limit]
        whole = [f" {word} " for word in words]
        best = heapq.nsmallest(
            limit, found, key=lambda entry: (sum([word not in entry[1] for word in whole]), len(entry[1]))
        )
        return [code for code, _ in best]


def current() -> Tree:
    return _load(Workspace.objects.values_list("index_version", flat=True).first() or "")


@lru_cache(maxsize=1)
def _load(version: str) -> Tree:
    return Tree(Motif.objects.values_list("code", "caption", "source"), version)


def required() -> Tree:
    tree = current()
    if not tree.motifs:
        raise InputError("The motif index is empty. Import it first (`kataribe import_tmi`).")
    return tree
