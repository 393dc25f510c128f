"""Finding and searching releases."""

import numpy as np

from annotation.changes import CHANGES
from annotation.dictionary.columns import Array
from annotation.dictionary.query import arrays
from annotation.dictionary.query.listing import Listing
from annotation.models import LEXICON_NUMBER, Case, Entry, Release, Sentence, SentenceQuerySet
from kataribe.core.errors import InputError

_ID_BITS = 42
ORDERS = ("strongest", "least-certain")


def numbered(number: int | None) -> Release:
    """Return the release with this number, or without a number the latest crowd release."""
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
    """Return the release that a user named by its number, as `latest` or as `lexicon`."""
    if name in ("latest", "lexicon"):
        return numbered(None if name == "latest" else LEXICON_NUMBER)
    if not name.isdecimal() or len(name) > 9:
        raise InputError("There is no release {number}.", number=name)
    return numbered(int(name))


def sentences_for(release: Release) -> SentenceQuerySet:
    """Return the sentences that the release's entries can be about."""
    return Sentence.everywhere.filter(release=None if release.kind == Release.Kind.CROWD else release)


def matching_entries(
    release: Release, search: str = "", feature: str = "", case: str = "", change: str = ""
) -> Array:
    """Return whether each entry in the release's cache passes every filter."""
    entries = arrays.of(release)
    found = matching_sentences(release, search)[entries.sentence]
    if feature:
        found &= entries.has_feature(feature)
    if case:
        found &= entries.case == Case.values.index(case)
    if change:
        found &= entries.likeliest == CHANGES.index(change)
    return np.asarray(found)


def listed(release: Release, order: str = "", **filters: str) -> Listing[Entry]:
    """List the entries that pass the filters, by sentence unless one of ORDERS is given."""
    entries, found = arrays.of(release), matching_entries(release, **filters)
    sureness = (entries.confidence[found] * 1_000_000).round().astype(np.int64)
    ranks = {"strongest": 1_000_000 - sureness, "least-certain": sureness}.get(order, 0)
    ids = np.sort(ranks << _ID_BITS | entries.id[found]) & (1 << _ID_BITS) - 1
    return Listing(len(ids), lambda part: list(entries_by_id(ids[part].tolist()).values()))


def entries_by_id(ids: list[int]) -> dict[int, Entry]:
    """Return the entries in the order given, with all that showing them needs."""
    found = Entry.objects.prefetch_related("release", "argument__sentence", "feature__question").in_bulk(ids)
    return {pk: found[pk] for pk in ids}


def matching_sentences(release: Release, search: str) -> Array:
    """Return whether each of the release's sentences holds these words."""
    ids = arrays.of(release).sentence_ids
    if not search:
        return np.ones(len(ids), bool)
    return np.isin(ids, list(sentences_for(release).matching(search).values_list("pk", flat=True)))
