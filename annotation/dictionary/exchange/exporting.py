"""A release as a table, with a row for each entry, sentence or worker."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from annotation.changes import CHANGES
from annotation.dictionary.columns import Array, nullable
from annotation.dictionary.query import arrays, lookup
from annotation.language import CASES, Argument
from annotation.models import VOTES, Release
from crowd.answers import provenance
from crowd.privacy import pseudonyms
from kataribe.core.db.bulk import CHUNK_ROWS
from kataribe.core.files.table_writing import Export, InColumns

LAYOUTS = ("long", "wide", "workers", "named-workers")
ENTRY_NAME = ("sentence", "frame", "case", "word", "feature")
COLUMNS = (
    *(*ENTRY_NAME, *CHANGES, "answers"),
    *("difficulty", "language", "verb", "start", "end", "source", *VOTES, "unsure"),
)
# Two sentences have one text and frame if an edit changed only their participants. Only then is it a column.
EDITION = "edition"
# In the wide layout: the unsure entries, like `wo_fear`, and each entry's source as JSON where they differ.
BY_ENTRY = ("unsure", "entry_sources")


class Cells:
    """The table cells of a release's entries. An entry is named by its place in the cache."""

    def __init__(self, release: Release) -> None:
        self.entries, self.sentences = arrays.of(release), arrays.sentences(release)
        seen: Counter[tuple[str, str]] = Counter()
        editions = []
        for sentence in self.sentences:
            seen[sentence.text, sentence.frame] += 1
            editions.append(seen[sentence.text, sentence.frame])
        self.extra_columns = (EDITION,) if len(seen) < len(editions) else ()
        # A sentence that lacks a case has None in its place.
        arguments = [sentence.arguments.get(case) for sentence in self.sentences for case in CASES]
        self.by_argument = {
            name: _column(arguments, name).reshape(-1, len(CASES)) for name in Argument._fields
        }
        self.by_sentence = {name: _column(self.sentences, name) for name in ("frame", "language", "verb")}
        self.by_sentence |= {"sentence": _column(self.sentences, "text"), EDITION: np.array(editions, object)}

    def long(self, at: Array) -> dict[str, Array]:
        """Return each column of the long layout by its name."""
        entries = self.entries
        sentence, case = entries.sentence[at], entries.case[at]
        return {
            **{name: column[sentence] for name, column in self.by_sentence.items()},
            **{name: column[sentence, case] for name, column in self.by_argument.items()},
            "feature": entries.feature_keys.astype(object)[entries.feature[at]],
            **dict(zip(CHANGES, entries.probabilities[at].T, strict=True)),
            "answers": nullable(entries.answers[at], int),
            "difficulty": nullable(entries.difficulty[at]),
            "source": entries.source_names[entries.source[at]],
            **dict(zip(VOTES, nullable(entries.votes[at].T, int), strict=True)),
            "unsure": np.select([entries.unsure[at], ~entries.by_model[at]], ["yes", "no"], np.array(None)),
        }

    def wide(self, at: Array) -> Iterator[tuple[object, ...]]:
        """Yield a row of the wide layout for each run of entries that share a sentence."""
        entries = self.entries
        names = np.array([[f"{case}_{key}" for key in entries.feature_keys] for case in CASES], object)
        for own in np.split(at, np.flatnonzero(np.diff(entries.sentence[at])) + 1) if len(at) else ():
            sentence, cells = (
                self.sentences[entries.sentence[own[0]]],
                (entries.case[own], entries.feature[own]),
            )
            values = np.empty((*names.shape, len(CHANGES)), object)
            values[cells] = entries.probabilities[own]
            asked = [
                sentence.arguments[case] if place in cells[0] else None for place, case in enumerate(CASES)
            ]
            sources = dict(zip(names[cells], entries.source_names[entries.source[own]].tolist(), strict=True))
            distinct = set(sources.values())
            yield (
                *(sentence.text, sentence.frame, *(argument and argument.word for argument in asked)),
                *values.ravel().tolist(),
                *(provenance.joined(distinct), sentence.language, sentence.verb),
                *(argument and argument.start for argument in asked),
                " ".join(sorted(compress(sources, entries.unsure[own]))),
                json.dumps(sources, ensure_ascii=False, sort_keys=True) if len(distinct) > 1 else "",
                *(self.by_sentence[name][sentence.place] for name in self.extra_columns),
            )


def _column(items: Sequence[object], attribute: str) -> Array:
    return np.array([item and getattr(item, attribute) for item in items], object)


def file_name(release: Release, content: str = "") -> str:
    own = "acf-lexicon" if release.kind == Release.Kind.LEXICON else f"acf-release-{release.number}"
    return "-".join(filter(None, (own, content, *release.mark_keys)))


def export(release: Release, layout: str = "long", **filters: str) -> Export:
    name = file_name(release, "" if layout == "long" else layout)
    if layout in ("workers", "named-workers"):
        columns = ("worker", "answers", "reliability", "ability", "source")
        return Export(name, columns, _worker_rows(release, with_names=layout == "named-workers"))
    cells, at = Cells(release), np.flatnonzero(lookup.matching_entries(release, **filters))
    at = at[np.argsort(cells.entries.id[at])]
    if layout == "wide":
        about = ("source", "language", "verb", *(f"{case}_start" for case in CASES))
        header = (
            "sentence",
            "frame",
            *CASES,
            *wide_columns(release),
            *about,
            *BY_ENTRY,
            *cells.extra_columns,
        )
        return Export(name, header, cells.wide(at))
    header = (*COLUMNS, *cells.extra_columns)
    blocks = ([block[column].tolist() for column in header] for block in map(cells.long, in_blocks(at)))
    return Export(name, header, InColumns(blocks))


def in_blocks(places: Array) -> list[Array]:
    return np.split(places, range(CHUNK_ROWS, len(places), CHUNK_ROWS))


def _worker_rows(release: Release, with_names: bool) -> Iterator[tuple[object, ...]]:
    fields = ("worker", "worker__name", "answers", "reliability", "ability", "origin")
    rows = list(release.reliabilities.order_by("pk").values_list(*fields, named=True))
    names = {row.worker: row.worker__name for row in rows}
    shown, usual = names if with_names else pseudonyms.for_names(names), release.source_of()
    return (
        (shown[row.worker], row.answers, row.reliability, row.ability, row.origin or usual) for row in rows
    )


def wide_columns(release: Release) -> list[str]:
    return [f"{case}_{key}_{change}" for case in CASES for key in release.features for change in CHANGES]
