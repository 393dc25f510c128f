"""Searches the index for the motifs of a passage."""

import threading
import time

from motifs.ranking.embeddings.encoder import Encoders
from motifs.ranking.hybrid.ranker import Hybrid
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import Alignment, Ranking, Tale
from motifs.ranking.tale_types.catalogue import Catalogue

_RECHECK_SECONDS = 20


class PassageSearch:
    """The hybrid ranker with no tales. It never downloads or embeds the index. Threads may share it."""

    def __init__(
        self, index: MotifIndex, encoders: Encoders | None = None, *, catalogue: Catalogue | None = None
    ) -> None:
        self._lock = threading.Lock()
        self._ranker = Hybrid(index, encoders, catalogue=catalogue, download=False).fit([])
        self._checked = time.monotonic()

    def search(self, text: str, language: str = "", top: int = 20) -> Ranking:
        with self._lock:
            return self._ranker.suggest(Tale(None, text, language), top)

    def align(self, tale: Tale, code: str) -> Alignment | None:
        """Find a type's episodes and motifs in a tale. Return None for a type that the catalogue lacks."""
        with self._lock:
            return self._ranker.align(tale, code)

    def is_outdated(self) -> bool:
        """Say whether a new search could use a model that this one lacks. It looks only now and then."""
        if time.monotonic() - self._checked < _RECHECK_SECONDS:
            return False
        self._checked = time.monotonic()
        return any(encoder.has_read(texts) for encoder, texts in self._ranker.waiting_)
