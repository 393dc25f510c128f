"""Rankers by name."""

from typing import Any

from kataribe.core.errors import InputError
from motifs.ranking.base import Ranker
from motifs.ranking.baselines.bm25 import BM25
from motifs.ranking.baselines.one_vs_rest import OneVsRest
from motifs.ranking.embeddings.encoder import Encoders
from motifs.ranking.hybrid.ranker import Hybrid
from motifs.ranking.index import MotifIndex
from motifs.ranking.records import METHODS
from motifs.ranking.tale_types.catalogue import Catalogue


def make_ranker(
    method: str,
    index: MotifIndex,
    encoders: Encoders | None = None,
    *,
    catalogue: Catalogue | None = None,
    **settings: Any,
) -> Ranker:
    """An unfitted ranker. Only the hybrid uses `encoders` and `catalogue`; `settings` go to the class."""
    if method == "hybrid":
        return Hybrid(index, encoders, catalogue=catalogue, **settings)
    if method not in METHODS:
        raise InputError("The method must be one of {methods}.", methods=", ".join(METHODS))
    return (BM25 if method == "bm25" else OneVsRest)(index, **settings)
