"""Vectors kept on disk by model and content, so that nothing is embedded twice and work can resume."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from motifs.ranking.arrays import Floats, unit


def pack(vectors: Floats) -> bytes:
    """Store each number in one byte. Only directions matter, so no scale is kept."""
    peak = np.abs(vectors).max(axis=-1, keepdims=True).clip(min=1e-9)
    return bytes(np.rint(vectors / peak * 127).astype(np.int8).tobytes())


def unpack(data: bytes, rows: int) -> Floats:
    return unit(np.frombuffer(data, np.int8).reshape(rows, -1).astype(np.float32))


class VectorStore:
    """A cache: it may be deleted at any time, and a damaged file is started afresh."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._healing(), closing(self._connect()) as database:
            for at in range(0, len(keys), 900):
                part = keys[at : at + 900]
                marks = ",".join("?" * len(part))
                found.update(database.execute(f"SELECT key, data FROM vectors WHERE key IN ({marks})", part))
        return found

    def put(self, items: Mapping[bytes, bytes]) -> None:
        with self._healing(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", items.items())

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=60)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, data BLOB)")
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _healing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self.path.unlink(missing_ok=True)
