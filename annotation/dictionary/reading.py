"""Finding, searching and exporting releases."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
from django.db.models import QuerySet

from annotation.dictionary import arrays
from annotation.dictionary.listing import Listing
from annotation.models import (
    LEXICON_NUMBER,
    VOTES,
    Argument,
    Case,
    Entry,
    Feature,
    Release,
    Sentence,
    SentenceQuerySet,
)
from crowd.labels import CHANGES
from kataribe.core.database import chunks, scan
from kataribe.core.errors import InputError
from kataribe.core.exports import Export

LAYOUTS = ("long", "wide", "workers")
_ID_BITS = 42
ORDERS = ("strongest", "least-certain")
COLUMNS = (
    *("sentence", "frame", "case", "word", "feature", *CHANGES, "answers"),
    *("difficulty", "language", "verb", "start", "end", "source", *VOTES),
)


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


def search(
    release: Release, search: str = "", feature: str = "", case: str = "", change: str = ""
) -> QuerySet[Entry]:
    entries = Entry.objects.filter(release=release)
    if search or case:
        arguments = Argument.objects.filter(sentence__in=sentences_for(release).matching(search))
        entries = entries.filter(argument__in=arguments.filter(case=case) if case else arguments)
    if feature:
        entries = entries.filter(feature__in=Feature.objects.filter(question__key=feature))
    if change:
        entries = entries.filter(likeliest=CHANGES.index(change))
    return entries.order_by("pk")


def listed(release: Release, order: str = "", **filters: str) -> Listing[Entry]:
    """What `search` finds, ready to show. The database would take a second to sort it by probability."""
    data = arrays.of(release)
    found = matching(release, filters.get("search", ""))[data.sentence]
    if key := filters.get("feature"):
        found &= (
            data.feature == Feature.objects.filter(question__key=key).values_list("pk", flat=True).first()
        )
    if case := filters.get("case"):
        found &= data.case == Case.values.index(case)
    if change := filters.get("change"):
        found &= data.likeliest == CHANGES.index(change)
    sureness = (data.top[found] * 1_000_000).round().astype(np.int64)
    ranks = {"strongest": 1_000_000 - sureness, "least-certain": sureness}.get(order, 0)
    ids = np.sort(ranks << _ID_BITS | data.entry[found]) & (1 << _ID_BITS) - 1

    def read(part: slice) -> list[Entry]:
        return list(entries_by_id(ids[part].tolist()).values())

    return Listing(len(ids), read)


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


def source_of(entry: Entry) -> str:
    return entry.origin or entry.release.source_of(entry.settled)


def file_name(release: Release, content: str = "") -> str:
    parts = (
        "acf-lexicon" if release.kind == Release.Kind.LEXICON else f"acf-release-{release.number}",
        content,
        "simulated" if release.simulated else "",
        "model-labelled" if release.model_labelled else "",
    )
    return "-".join(filter(None, parts))


def export(release: Release, layout: str = "long", entries: QuerySet[Entry] | None = None) -> Export:
    entries = release.entries.all() if entries is None else entries
    name = file_name(release, "" if layout == "long" else layout)
    if layout == "wide":
        return _wide(name, release, entries)
    if layout == "workers":
        columns = ("answers", "reliability", "ability")
        figures = scan(release.reliabilities.all(), "worker__name", *columns)
        return Export(
            name, ("worker", *columns, "source"), ((*row[1:], release.source_of()) for row in figures)
        )
    return Export(name, COLUMNS, (row for _, _, row in _rows(release, entries)))


def rows_by_id(release: Release, ids: list[int]) -> dict[int, tuple[Any, ...]]:
    return {pk: row for pk, _, row in _rows(release, Entry.objects.filter(pk__in=ids))}


def _rows(release: Release, entries: QuerySet[Entry]) -> Iterator[tuple[int, int, tuple[Any, ...]]]:
    """Each entry's id, its sentence's id and its row of the long layout."""
    keys = dict(Feature.objects.values_list("pk", "question__key"))
    sources = release.source_of(), release.source_of(settled=True)
    fields = (
        "sentence__text",
        "sentence__frame",
        "case",
        "word",
        "sentence__language",
        "sentence__verb",
        "start",
    )
    for chunk in chunks(
        entries, "argument", "feature", *CHANGES, "answers", "difficulty", "settled", "origin", *VOTES
    ):
        arguments = Argument.objects.filter(pk__in={row[1] for row in chunk})
        about = {
            row[0]: (row[1], row[2:6], (*row[6:], row[8] + len(row[5])))
            for row in arguments.values_list("pk", "sentence", *fields)
        }
        for row in chunk:
            sentence, head, tail = about[row[1]]
            yield (
                row[0],
                sentence,
                (*head, keys[row[2]], *row[3:9], *tail, row[10] or sources[row[9]], *row[11:]),
            )


def wide_columns(release: Release) -> list[str]:
    return [
        f"{case}_{key}_{change}" for case in Case.values for key in release.features for change in CHANGES
    ]


def sentence_source(sources: Iterable[str]) -> str:
    """One cell for the entries of a sentence. Being settled is said only of an entry."""
    return " ".join(sorted({"crowd" if source == "settled" else source for source in sources}))


def _wide(name: str, release: Release, entries: QuerySet[Entry]) -> Export:
    cases = Case.values
    blocks = [(case, feature) for case in cases for feature in release.features]
    source = COLUMNS.index("source")
    unanswered = (None,) * len(CHANGES)

    def rows() -> Iterator[tuple[object, ...]]:
        for _, group in groupby(_rows(release, entries), key=lambda found: found[1]):
            long = [row for _, _, row in group]
            words = {row[2]: row[3] for row in long}
            values = {(row[2], row[4]): row[5:9] for row in long}
            cells = (cell for block in blocks for cell in values.get(block, unanswered))
            yield *long[0][:2], *map(words.get, cases), *cells, sentence_source(row[source] for row in long)

    return Export(name, ["sentence", "frame", *cases, *wide_columns(release), "source"], rows())
