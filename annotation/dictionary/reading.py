"""Finding, searching and exporting releases."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from annotation.models import Argument, Case, Entry, Feature, Release, Sentence
from crowd.labels import CHANGES
from kataribe.core.database import chunks, scan
from kataribe.core.errors import InputError
from kataribe.core.exports import Export

LAYOUTS = ("long", "wide", "workers")
_COLUMNS = (
    *("sentence", "frame", "case", "word", "feature", *CHANGES, "answers"),
    *("difficulty", "language", "verb", "start", "end", "source"),
)


def numbered(number: int | None) -> Release:
    """Or, without a number, the latest."""
    releases = Release.objects.published()
    if release := (releases if number is None else releases.filter(number=number)).first():
        return release
    if number is None:
        raise InputError("There is no release yet. Aggregate the answers first.")
    raise InputError("There is no release {number}.", number=number)


def search(
    release: Release, search: str = "", feature: str = "", case: str = "", change: str = ""
) -> QuerySet[Entry]:
    entries = Entry.objects.filter(release=release).order_by("pk")
    if search or case:
        arguments = Argument.objects.filter(sentence__in=Sentence.objects.matching(search))
        entries = entries.filter(argument__in=arguments.filter(case=case) if case else arguments)
    if feature:
        entries = entries.filter(feature__in=Feature.objects.filter(question__key=feature))
    return entries.filter(likeliest=CHANGES.index(change)) if change else entries


def source_of(release: Release, settled: bool = False) -> str:
    return "simulated" if release.simulated else "settled" if settled else "crowd"


def export(release: Release, layout: str = "long", entries: QuerySet[Entry] | None = None) -> Export:
    entries = release.entries.all() if entries is None else entries
    name = f"acf-release-{release.number}{'' if layout == 'long' else f'-{layout}'}"
    name += "-simulated" if release.simulated else ""
    if layout == "wide":
        return _wide(name, release, entries)
    if layout == "workers":
        columns = ("answers", "reliability", "ability")
        figures = scan(release.reliabilities.all(), "worker__name", *columns)
        return Export(
            name, ("worker", *columns, "source"), ((*row[1:], source_of(release)) for row in figures)
        )
    return Export(name, _COLUMNS, (row for _, row in _rows(release, entries)))


def _rows(release: Release, entries: QuerySet[Entry]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    keys = dict(Feature.objects.values_list("pk", "question__key"))
    sources = source_of(release), source_of(release, settled=True)
    fields = (
        "sentence__text",
        "sentence__frame",
        "case",
        "word",
        "sentence__language",
        "sentence__verb",
        "start",
    )
    for chunk in chunks(entries, "argument", "feature", *CHANGES, "answers", "difficulty", "settled"):
        arguments = Argument.objects.filter(pk__in={row[1] for row in chunk})
        about = {
            row[0]: (row[1], row[2:6], (*row[6:], row[8] + len(row[5])))
            for row in arguments.values_list("pk", "sentence", *fields)
        }
        for row in chunk:
            sentence, head, tail = about[row[1]]
            yield sentence, (*head, keys[row[2]], *row[3:9], *tail, sources[row[9]])


def _wide(name: str, release: Release, entries: QuerySet[Entry]) -> Export:
    cases = Case.values
    blocks = [(case, feature) for case in cases for feature in release.features]
    columns = [f"{case}_{feature}_{change}" for case, feature in blocks for change in CHANGES]
    unanswered = (None,) * len(CHANGES)

    def rows() -> Iterator[tuple[object, ...]]:
        for _, group in groupby(_rows(release, entries), key=lambda pair: pair[0]):
            long = [row for _, row in group]
            words = {row[2]: row[3] for row in long}
            values = {(row[2], row[4]): row[5:9] for row in long}
            cells = (cell for block in blocks for cell in values.get(block, unanswered))
            yield *long[0][:2], *map(words.get, cases), *cells, source_of(release)

    return Export(name, ["sentence", "frame", *cases, *columns, "source"], rows())
