"""A release as a table, with a row for each entry, sentence or worker."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from annotation import features
from annotation.changes import CHANGES
from annotation.dictionary.query import arrays, lookup
from annotation.models import VOTES, Argument, Case, Entry, Origin, Release
from crowd.answers import provenance
from crowd.privacy import pseudonyms
from kataribe.core.db.bulk import CHUNK_ROWS, scan
from kataribe.core.db.sql import fetch, marks
from kataribe.core.errors import InputError
from kataribe.core.files.exports import Export, batched

LAYOUTS = ("long", "wide", "workers", "named-workers")
YES_NO = ("no", "yes")
COLUMNS = (
    *("sentence", "frame", "case", "word", "feature", *CHANGES, "answers"),
    *("difficulty", "language", "verb", "start", "end", "source", *VOTES, "unsure"),
)
# Two sentences have one text and frame if an edit changed only their participants. Only then is it a column.
EDITION = "edition"
# In the wide layout: the unsure entries, like `wo_fear`, and each entry's source as JSON where they differ.
BY_ENTRY = ("unsure", "entry_sources")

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
        data = arrays.of(release)
        self.unsure = set(data.entry[data.unsure].tolist())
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
            pk, argument, feature, *values, settled, origin = row[: -len(VOTES)]
            head, middle, tail = self.about[argument]
            source, votes = origin or self.sources[settled], row[-len(VOTES) :]
            unmeasured = source == Origin.MODEL and votes[0] is None
            unsure = "yes" if pk in self.unsure else None if unmeasured else "no"
            rows[pk] = (*head, self.keys[feature], *values, *middle, source, *votes, unsure, *tail)
        if len(rows) < len(ids):
            raise InputError("The release was deleted while it was being read.")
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
    if layout in ("workers", "named-workers"):
        columns = ("worker", "answers", "reliability", "ability", "source")
        return Export(name, columns, _worker_rows(release, with_names=layout == "named-workers"))
    long = LongRows(release)
    rows = long.of(lookup.entry_ids(release, **filters))
    if layout == "wide":
        about = ("source", "language", "verb", *(f"{case}_start" for case in Case.values))
        header = ("sentence", "frame", *Case.values, *wide_columns(release), *about, *BY_ENTRY, *long.extra)
        return Export(name, header, _wide_rows(release, rows))
    return Export(name, (*COLUMNS, *long.extra), rows)


def _worker_rows(release: Release, with_names: bool) -> Iterator[Cells]:
    fields = ("worker", "worker__name", "answers", "reliability", "ability", "origin")
    rows = list(scan(release.reliabilities.all(), *fields))
    names = {worker: name for _, worker, name, *_ in rows}
    shown = names if with_names else pseudonyms.for_names(names)
    return (
        (shown[worker], *figures, origin or release.source_of()) for _, worker, _, *figures, origin in rows
    )


def wide_columns(release: Release) -> list[str]:
    return [
        f"{case}_{key}_{change}" for case in Case.values for key in release.features for change in CHANGES
    ]


def _wide_rows(release: Release, rows: Iterable[Cells]) -> Iterator[Cells]:
    cases, unanswered = Case.values, (None,) * len(CHANGES)
    blocks = [(case, feature) for case in cases for feature in release.features]
    language, start, source, unsure = map(COLUMNS.index, ("language", "start", "source", "unsure"))
    for ((text, frame), edition), group in groupby(rows, itemgetter(slice(2), slice(len(COLUMNS), None))):
        long = list(group)
        words, starts = ({row[2]: row[at] for row in long} for at in (3, start))
        values = {(row[2], row[4]): row[5:9] for row in long}
        named = {f"{row[2]}_{row[4]}": row for row in long}
        sources = {name: row[source] for name, row in named.items()}
        distinct = set(sources.values())
        yield (
            *(text, frame, *map(words.get, cases)),
            *(cell for block in blocks for cell in values.get(block, unanswered)),
            *(provenance.joined(distinct), *long[0][language:start], *map(starts.get, cases)),
            " ".join(sorted(name for name, row in named.items() if row[unsure] == "yes")),
            json.dumps(sources, ensure_ascii=False, sort_keys=True) if len(distinct) > 1 else "",
            *edition,
        )
