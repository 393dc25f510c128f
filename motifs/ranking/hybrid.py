"""The default ranker. So far it has only the lexical signal."""

from .bm25 import BM25
from .encoder import Encoders
from .index import MotifIndex


class Hybrid(BM25):
    def __init__(self, index: MotifIndex, encoders: Encoders | None = None, *, level: str = "motif") -> None:
        super().__init__(index, level=level)
        self.encoders = encoders
