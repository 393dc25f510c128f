"""Searching the index for a passage, in the web process. It never downloads a model or embeds the index.

Loading the search takes seconds, after a start and after each change to the index, so a thread does it.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures import wait as wait_for
from dataclasses import dataclass, field, replace
from typing import Any

from kataribe.core.errors import InputError
from motifs import ranking
from motifs.catalogue import entries
from motifs.index import tree, type_codes
from motifs.models import Tale
from motifs.suggestions import engine

_PATIENCE_SECONDS = 0.1
_SHOWN, _SIFTED = 20, 500


@dataclass
class _Loader:
    lock: threading.Lock = field(default_factory=threading.Lock)
    wanted: object = None
    loading: "Future[ranking.PassageSearch]" = field(default_factory=Future)
    usable: "ranking.PassageSearch | None" = None

    def latest(self) -> "Future[ranking.PassageSearch]":
        known, models = tree.required(), engine.models_here()
        with self.lock:
            stale = self.loading.done() and (self.loading.exception() or self.loading.result().is_outdated())
            if stale or self.wanted != (known, models):
                before = self.loading if self.wanted else None
                arguments = engine.index_maker(known), engine.catalogue(), models, before
                self.wanted, self.loading = (known, models), Future()
                threading.Thread(target=self._load, args=[self.loading, *arguments], daemon=True).start()
            return self.loading

    def _load(
        self,
        result: "Future[ranking.PassageSearch]",
        index: Callable[[], "ranking.MotifIndex"],
        catalogue: "ranking.Catalogue | None",
        models: tuple[str, ...],
        before: "Future[ranking.PassageSearch] | None",
    ) -> None:
        """Load after the earlier load has ended. Of several changes in a row, only the last is loaded."""
        wait_for([before] if before else [])
        try:
            if result is self.loading or self.usable is None:
                self.usable = ranking.PassageSearch(
                    index(), engine.encoders_named(*models), catalogue=catalogue
                )
            result.set_result(self.usable)
        except Exception as error:  # The request that waits for it raises it.
            result.set_exception(error)


_loader = _Loader()


def search(text: str, language: str = "", wait: bool = True, chapter: str = "") -> "ranking.Ranking | None":
    """Rank motifs for a text. Without `wait`, an older search answers, or None while the first loads."""
    loading = _loader.latest()
    wait_for([loading], None if wait else _PATIENCE_SECONDS)
    searcher = loading.result() if loading.done() else _loader.usable
    if searcher is None:
        return None
    found = searcher.search(text, language, _SIFTED if chapter else _SHOWN)
    return replace(
        found, suggestions=tuple(each for each in found.suggestions if each.code.startswith(chapter))[:_SHOWN]
    )


def align(tale: Tale, typed: str) -> dict[str, Any]:
    """Return a type's episodes and motifs, each with its passage in the tale."""
    catalogue, code = entries.current(), type_codes.parse(typed) or ""
    if code not in catalogue.rows:
        raise InputError("The catalogue has no type “{code}”.", code=typed)
    alignment = None
    for [(read, _)] in engine.read(Tale.objects.filter(pk=tale.pk)) if catalogue.index.size else ():
        alignment = _loader.latest().result().align(read.without_decisions(), type_codes.short(code))
    return {"motif": catalogue.index.describe(code), **catalogue.outline(code, alignment)}
