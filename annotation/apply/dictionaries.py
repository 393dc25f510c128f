"""Which dictionary to use: the starter lexicon, or a release."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import numpy as np

from annotation.anaphora import Dictionary
from annotation.anaphora.dictionary import Frame, Values, laid_out
from annotation.anaphora.parsing import parser
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import arrays, lookup
from annotation.language import CASES
from annotation.models import LEXICON_NUMBER, Release
from kataribe.core.errors import InputError


def load(release: int | None = None, with_lexicon: bool = False) -> Dictionary:
    parser.require()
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
    data = arrays.of(release)
    chances = data.probabilities[:, :2].astype(np.float64).round(6)
    where = data.sentence, data.case, arrays.feature_places(release)
    values = laid_out(len(data.sentence_ids), len(release.features), where, chances)
    return Dictionary.of_frames(release.features, _frames(release, values), str(number))


def _frames(release: Release, values: Values) -> Iterator[Frame]:
    data = arrays.of(release)
    sources = data.sources_by(data.sentence, len(data.sentence_ids))
    unsure = defaultdict(set)
    doubted = (
        column[data.unsure].tolist() for column in (data.sentence, data.case, arrays.feature_places(release))
    )
    for place, case, feature in zip(*doubted, strict=True):
        unsure[place].add((CASES[case], release.features[feature]))
    by_sentence = groupby(exporting.arguments_of(release), itemgetter(1))
    for place, ((_, group), own) in enumerate(zip(by_sentence, values, strict=True)):
        arguments = list(group)
        _, _, text, frame, _, _, language, verb, _ = arguments[0]
        if language == "ja":
            words = {row[4]: row[5] for row in arguments if own[CASES.index(row[4])].any()}
            source = ", ".join(sorted(sources[place].split()))
            yield Frame(verb, frame, text, source, own, words, unsure=frozenset(unsure[place]))


def about(dictionary: Dictionary, estimate: bool = True) -> dict[str, Any]:
    """What every result says of where its values came from."""
    return {
        "release": int(dictionary.name) if dictionary.name.isdigit() else None,
        "sources": dictionary.sources,
        "predicates": len(dictionary.frames),
        "features": list(dictionary.features),
        "estimates": dictionary.estimate_accuracy if estimate else None,
    }
