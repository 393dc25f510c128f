"""Importing another lab's dictionary, from a table or a bundle, as a release."""

import gc
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from django.utils.functional import lazy
from django.utils.translation import gettext, gettext_noop

from annotation.dictionary.build import external_release, publishing
from annotation.dictionary.columns import NewDictionary, NewEntry
from annotation.dictionary.exchange import bundle, cards, exporting, layouts, table_reading
from annotation.dictionary.exchange.bundle_features import BundleFeatures
from annotation.models import CHANGE_NAMES, Case, Release
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES
from kataribe.core.files.table_writing import Export, batched
from kataribe.core.imports.importer import Importer
from kataribe.core.imports.previews import Record
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.sources import NamedPath, Source, located, walk


@contextmanager
def _uncollected() -> Iterator[None]:
    """Pause the garbage collector, which would take a quarter of an import's time and find nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@job("import_dictionary", gettext_noop("Import a dictionary"))
@_uncollected()
def import_dictionary(files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    """Store a table or a bundle as a release.

    Nothing is stored unless all of it can be. The same dictionary again gives the same release.
    """
    (file,) = files
    table, card = _unpack(file)
    matched = BundleFeatures(card["features"] if card else [])
    dictionary = table_reading.read(table, matched.key_for, progress)
    for feature in card["features"] if card else ():
        feature["key"] = matched.keys[feature["key"]]
    digest = _digest(dictionary, card)
    if known := publishing.with_digest(digest):
        summary = message("This dictionary is here already, as release {number}.", number=known.number)
        return Outcome(summary, known)

    with located(file.name):
        matched.store()
    about = cards.credit_in(card) if card else {"title": PurePosixPath(file.name).name[:200]}
    release = external_release.store(
        dictionary, progress, kind=Release.Kind.IMPORTED, digest=digest, card=card, **about
    )
    summary = message(
        "Imported {entries:,} entries as release {number}.",
        entries=release.entry_count,
        number=release.number,
    )
    marks = lazy(lambda: " ".join(f"({mark})" for mark in release.marks), str)()
    return Outcome(joined([summary, marks, *matched.notes()]), release)


def _unpack(file: NamedPath) -> tuple[Source, dict[str, Any] | None]:
    tables: list[Source] = []
    card = None
    for source in walk(*file):
        if source.packed and PurePosixPath(source.name).name == bundle.CARD:
            card = cards.parse(source)
        elif source.is_among(TABLE_SUFFIXES):
            if tables:
                raise InputError("It holds more than one table. Import one at a time.", source=file.name)
            # A member of an archive can be read only until the next is taken.
            tables.append(source.in_memory())
    if not tables:
        raise InputError("It holds no table.", source=file.name)
    if card and sha256(tables[0].read()).hexdigest() != card["sha256"]:
        raise InputError(
            "The table was changed after its data card was written. Import the table alone.",
            source=tables[0].name,
        )
    return tables[0], card


def _digest(dictionary: NewDictionary, card: dict[str, Any] | None) -> str:
    digest = sha256(json.dumps(card, sort_keys=True).encode())
    for one in dictionary.sentences:
        places = sorted((a.case, a.start, a.end) for a in one.arguments.values())
        digest.update(json.dumps([one.text, one.frame, one.verb, one.language, places]).encode())
    for batch in batched(dictionary.entries, 5000):
        # An entry that is not marked unsure hashes as in a table without that column.
        digest.update(json.dumps([entry if entry.unsure else entry[:-1] for entry in batch]).encode())
    return digest.hexdigest()


def _read(source: Source) -> table_reading.Reader:
    key_for = BundleFeatures([]).key_for
    # A bundle's card says what its features are.
    return table_reading.Reader(source, lambda name: name if source.packed else key_for(name))


def _describe(entry: tuple[layouts.EntryCells, NewEntry]) -> Record:
    cells, values = entry
    return {
        gettext("Sentence"): cells.sentence.text,
        gettext("Participant"): f"{cells.word} · {Case(values.case).label}",
        gettext("Feature"): values.feature,
        **dict(zip(map(str, CHANGE_NAMES.values()), values.probabilities, strict=True)),
    }


def _template() -> Export:
    rows = [
        ("先生が生徒を褒める", "褒める", "wo", "生徒", "joy", 0.9, 0, 0.1, 0, 10),
        ("The coach scolds the player.", "scold", "wo", "player", "joy", 0, 0.8, 0.2, 0, 10),
    ]
    return Export("dictionary", exporting.COLUMNS[: len(rows[0])], rows)


IMPORTER = Importer(import_dictionary, _read, _describe, _template)
