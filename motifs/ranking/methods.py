"""Rankers by name."""

from typing import Any

from kataribe.core.errors import InputError

from .base import Ranker
from .bm25 import BM25
from .encoder import Encoders
from .hybrid import Hybrid
from .index import MotifIndex
from .ovr import OneVsRest
from .records import METHODS


def make_ranker(method: str, index: MotifIndex, encoders: Encoders | None = None, **settings: Any) -> Ranker:
    """An unfitted ranker. Only the hybrid uses `encoders`; `settings` go to the class."""
    if method == "hybrid":
        return Hybrid(index, encoders, **settings)
    if method not in METHODS:
        raise InputError("The method must be one of {methods}.", methods=", ".join(METHODS))
    return (BM25 if method == "bm25" else OneVsRest)(index, **settings)
