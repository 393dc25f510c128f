"""Which dictionary to use: the starter lexicon, or a release."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any

from annotation import lexicon
from annotation.anaphora import Dictionary, parser
from annotation.dictionary import exporting, reading
from annotation.models import LEXICON_NUMBER


def load(release: int | None = None, with_lexicon: bool = False) -> Dictionary:
    parser.require()
    if release in (None, LEXICON_NUMBER):
        return _starter()
    return _of_release(release, reading.numbered(release).created, with_lexicon)


@lru_cache(maxsize=1)
def _starter() -> Dictionary:
    return Dictionary.starter()


@lru_cache(maxsize=3)
def _of_release(number: int, created: datetime, with_lexicon: bool) -> Dictionary:
    """A release never changes. Its date is in the key because a restore can reuse its number."""

    def rows() -> Iterator[dict[str, Any]]:
        export, verbs = exporting.export(reading.numbered(number)), set()
        for cells in export.rows:
            row = dict(zip(export.columns, cells, strict=True))
            verbs.add(row["verb"])
            yield row
        if with_lexicon:
            yield from (row for row in lexicon.rows() if row["verb"] not in verbs)

    return Dictionary(rows(), str(number))


def about(dictionary: Dictionary, estimate: bool = True) -> dict[str, Any]:
    """What every result says of where its values came from."""
    return {
        "release": int(dictionary.name) if dictionary.name.isdigit() else None,
        "sources": dictionary.sources,
        "predicates": len(dictionary.frames),
        "features": list(dictionary.features),
        "estimates": dictionary.estimate_accuracy if estimate else None,
    }
