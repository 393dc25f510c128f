"""Loading the dictionary to apply: the starter lexicon, or a release."""

from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any

from annotation.anaphora import Dictionary
from annotation.anaphora.dictionary import frames_of
from annotation.dictionary.query import arrays, lookup
from annotation.language import pipelines
from annotation.models import LEXICON_NUMBER
from kataribe.core.errors import InputError


def load(release: int | None = None, with_lexicon: bool = False) -> Dictionary:
    pipelines.require("ja")
    if release in (None, LEXICON_NUMBER):
        return _starter()
    return _of_release(release, lookup.numbered(release).created, with_lexicon)


@lru_cache(maxsize=1)
def _starter() -> Dictionary:
    return Dictionary.starter()


@lru_cache(maxsize=4)
def _of_release(number: int, created: datetime, with_lexicon: bool) -> Dictionary:
    """A release never changes. Its date is in the key because a restore can reuse its number."""
    if with_lexicon:
        try:
            return _of_release(number, created, False).filled_from(_starter())
        except InputError:  # It has no Japanese entry, so the lexicon gives everything.
            return Dictionary.of_frames(_starter().features, chain(*_starter().frames.values()), str(number))
    release = lookup.numbered(number)
    frames = frames_of(arrays.sentences(release), arrays.of(release))
    return Dictionary.of_frames(release.features, frames, str(number))


def about(dictionary: Dictionary, estimate: bool = True) -> dict[str, Any]:
    """Return what every result says about the source of its values."""
    return {
        "release": int(dictionary.name) if dictionary.name.isdigit() else None,
        "sources": dictionary.sources,
        "predicates": len(dictionary.frames),
        "features": list(dictionary.features),
        "estimates": dictionary.estimate_accuracy if estimate else None,
    }
