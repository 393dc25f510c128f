"""A release as a table, with a row for each entry, sentence or worker."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from annotation import features
from annotation.dictionary import arrays, reading
from annotation.models import VOTES, Argument, Case, Entry, Release
from crowd.labels import CHANGES
from kataribe.core.database import CHUNK_ROWS, scan
from kataribe.core.exports import Export, batched
from kataribe.core.statements import fetch, marks

LAYOUTS = ("long", "wide", "workers")
COLUMNS = (
    *("sentence", "frame", "case", "word", "feature", *CHANGES, "answers"),
    *("difficulty", "language", "verb", "start", "end", "source", *VOTES),
)
# Two sentences have one text and frame if an edit changed only their participants. Only then is it a column.
EDITION = "edition"

_FIELDS = ("id", "argument_id", "feature_id", *CHANGES, "answers", "difficulty", "settled", "origin", *VOTES)
_SELECT = f"SELECT {', '.join(_FIELDS)} FROM {Entry._meta.db_table} WHERE id IN ({{}}) ORDER BY id"

Cells = tuple[Any, ...]


class _About(NamedTuple):
    """An argument's cells, as they stand before, amid and after an entry's own."""

    head: Cells
    middle: Cells
    tail: Cells


class LongRows:
    """A release's entries in the long layout."""

    def __init__(self, release: Release) -> None:
        self.keys = {pk: key for key, pk in features.ids().items()}
        self.sources = release.source_of(), release.source_of(settled=True)
        arguments = list(arguments_of(release))
        seen: Counter[tuple[str, str]] = Counter()
        editions = {}
        for sentence, name in {row[1]: row[2:4] for row in arguments}.items():
            seen[name] += 1
            editions[sentence] = seen[name]
        self.extra = (EDITION,) if len(seen) < len(editions) else ()
        self.about = {
            pk: _About(
                (text, frame, case, word),
                (language, verb, start, start + len(word)),
                (editions[sentence],) if self.extra else (),
            )
            for pk, sentence, text, frame, case, word, language, verb, start in arguments
        }

    def by_id(self, ids: list[int]) -> dict[int, Cells]:
        """In the order of their ids. The ORM would take longer over so many ids than the database does."""
        rows = {}
        for row in fetch(_SELECT.format(marks(ids)), *ids) if ids else ():
            head, middle, tail = self.about[row[1]]
            source = row[10] or self.sources[row[9]]
            rows[row[0]] = (*head, self.keys[row[2]], *row[3:9], *middle, source, *row[11:], *tail)
        return rows

    def of(self, ids: arrays.Array) -> Iterator[Cells]:
        for start in range(0, len(ids), CHUNK_ROWS):
            yield from self.by_id(ids[start : start + CHUNK_ROWS].tolist()).values()


def arguments_of(release: Release) -> Iterator[Cells]:
    """Of its sentences, in their order: id, sentence, text, frame, case, word, language, verb, start."""
    about = ("sentence__text", "sentence__frame", "case", "word", "sentence__language", "sentence__verb")
    for batch in batched(arrays.of(release).sentence_ids.tolist(), CHUNK_ROWS):
        arguments = Argument.objects.filter(sentence__in=batch).order_by("sentence_id")
        yield from arguments.values_list("pk", "sentence", *about, "start")


def file_name(release: Release, content: str = "") -> str:
    own = "acf-lexicon" if release.kind == Release.Kind.LEXICON else f"acf-release-{release.number}"
    return "-".join(filter(None, (own, content, *release.mark_keys)))


def export(release: Release, layout: str = "long", **filters: str) -> Export:
    name = file_name(release, "" if layout == "long" else layout)
    if layout == "workers":
        columns = ("answers", "reliability", "ability")
        figures = scan(release.reliabilities.all(), "worker__name", *columns)
        return Export(
            name, ("worker", *columns, "source"), ((*row[1:], release.source_of()) for row in figures)
        )
    long = LongRows(release)
    rows = long.of(reading.entry_ids(release, **filters))
    if layout == "wide":
        about = ("source", "language", "verb", *(f"{case}_start" for case in Case.values), *long.extra)
        header = ("sentence", "frame", *Case.values, *wide_columns(release), *about)
        return Export(name, header, _wide_rows(release, rows))
    return Export(name, (*COLUMNS, *long.extra), rows)


def wide_columns(release: Release) -> list[str]:
    return [
        f"{case}_{key}_{change}" for case in Case.values for key in release.features for change in CHANGES
    ]


def _wide_rows(release: Release, rows: Iterable[Cells]) -> Iterator[Cells]:
    cases, unanswered = Case.values, (None,) * len(CHANGES)
    blocks = [(case, feature) for case in cases for feature in release.features]
    language, start, source = map(COLUMNS.index, ("language", "start", "source"))
    for ((text, frame), edition), group in groupby(rows, itemgetter(slice(2), slice(len(COLUMNS), None))):
        long = list(group)
        words, starts = ({row[2]: row[at] for row in long} for at in (3, start))
        values = {(row[2], row[4]): row[5:9] for row in long}
        # Being settled is said only of an entry.
        sources = {"crowd" if row[source] == "settled" else row[source] for row in long}
        yield (
            *(text, frame, *map(words.get, cases)),
            *(cell for block in blocks for cell in values.get(block, unanswered)),
            *(" ".join(sorted(sources)), *long[0][language:start], *map(starts.get, cases), *edition),
        )
