"""Finding and searching releases."""

import numpy as np

from annotation import features
from annotation.changes import CHANGES
from annotation.dictionary.query import arrays
from annotation.dictionary.query.listing import Listing
from annotation.models import LEXICON_NUMBER, Case, Entry, Release, Sentence, SentenceQuerySet
from kataribe.core.errors import InputError

_ID_BITS = 42
ORDERS = ("strongest", "least-certain")


def numbered(number: int | None) -> Release:
    """Or, without a number, the latest crowd release."""
    releases = (
        Release.objects.crowd() if number is None else Release.objects.published().filter(number=number)
    )
    if release := releases.first():
        return release
    if number is None and Release.objects.published().exists():
        raise InputError(
            "There is no release yet from a crowd. Aggregate the answers, or name another release."
        )
    if number is None:
        raise InputError("There is no release yet. Aggregate the answers first.")
    if number == LEXICON_NUMBER:
        raise InputError(
            "The starter lexicon is not loaded. Load it on the Dictionary page, or with {command}.",
            command="import_dictionary --lexicon",
        )
    raise InputError("There is no release {number}.", number=number)


def named(name: str) -> Release:
    """By its number, `latest` or `lexicon`."""
    if name in ("latest", "lexicon"):
        return numbered(None if name == "latest" else LEXICON_NUMBER)
    if not name.isdecimal() or len(name) > 9:
        raise InputError("There is no release {number}.", number=name)
    return numbered(int(name))


def sentences_for(release: Release) -> SentenceQuerySet:
    """Those that its entries can be about."""
    return Sentence.everywhere.filter(release=None if release.kind == Release.Kind.CROWD else release)


def entry_ids(
    release: Release, search: str = "", feature: str = "", case: str = "", change: str = "", order: str = ""
) -> arrays.Array:
    """By sentence, unless ordered by confidence, which would take the database a second."""
    data = arrays.of(release)
    found = matching(release, search)[data.sentence]
    if feature:
        found &= data.feature == features.ids().get(feature)
    if case:
        found &= data.case == Case.values.index(case)
    if change:
        found &= data.likeliest == CHANGES.index(change)
    sureness = (data.confidence[found] * 1_000_000).round().astype(np.int64)
    ranks = {"strongest": 1_000_000 - sureness, "least-certain": sureness}.get(order, 0)
    return np.sort(ranks << _ID_BITS | data.entry[found]) & (1 << _ID_BITS) - 1


def listed(release: Release, **filters: str) -> Listing[Entry]:
    ids = entry_ids(release, **filters)
    return Listing(len(ids), lambda part: list(entries_by_id(ids[part].tolist()).values()))


def entries_by_id(ids: list[int]) -> dict[int, Entry]:
    """In the order given, with all that showing them needs."""
    found = Entry.objects.prefetch_related("release", "argument__sentence", "feature__question").in_bulk(ids)
    return {pk: found[pk] for pk in ids}


def matching(release: Release, search: str) -> arrays.Array:
    """Whether each of its sentences holds these words."""
    ids = arrays.of(release).sentence_ids
    if not search:
        return np.ones(len(ids), bool)
    return np.isin(ids, list(sentences_for(release).matching(search).values_list("pk", flat=True)))
