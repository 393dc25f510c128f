"""Loading the dictionary to apply: the starter lexicon, or a release."""

from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from annotation.anaphora import Dictionary
from annotation.anaphora.dictionary import frames_of
from annotation.dictionary.query import arrays, lookup
from annotation.language import pipelines
from annotation.models import LEXICON_NUMBER


def load(release: int | None = None, with_lexicon: bool = False, language: str = "ja") -> Dictionary:
    """Return a dictionary's entries in one language, whose parser has to be installed."""
    pipelines.require(language)
    if release in (None, LEXICON_NUMBER):
        return _starter(language)
    return _of_release(release, lookup.numbered(release).created, with_lexicon, language)


@cache
def _starter(language: str) -> Dictionary:
    return Dictionary.starter(language)


@lru_cache(maxsize=4)
def _of_release(number: int, created: datetime, with_lexicon: bool, language: str) -> Dictionary:
    """Load a release once. Its date is in the cache's key because a restore can reuse its number."""
    release = lookup.numbered(number)
    frames = frames_of(arrays.sentences(release), arrays.of(release))
    own = [frame for frame in frames if frame.language == language]
    dictionary = Dictionary.of_frames(release.features if own else (), own, str(number))
    return (dictionary.filled_from(_starter(language)) if with_lexicon else dictionary).only(language)


def about(dictionary: Dictionary, estimate: bool = True) -> dict[str, Any]:
    """Return what every result says about the source of its values."""
    return {
        "release": int(dictionary.name) if dictionary.name.isdigit() else None,
        "sources": dictionary.sources,
        "predicates": len(dictionary.frames),
        "features": list(dictionary.features),
        "estimates": dictionary.estimate_accuracy if estimate else None,
    }
