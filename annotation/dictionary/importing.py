"""Another lab's dictionary, from a table or a bundle, as a release."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from annotation import features
from annotation.dictionary import bundle, cards, outside, publishing, table_reading
from annotation.models import Release
from kataribe.core.errors import InputError
from kataribe.core.exports import batched
from kataribe.core.jobs import queue, uploads
from kataribe.core.models import Job
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath, Source, walk
from kataribe.core.tables import TABLE_SUFFIXES, fold


def queue_import(file: "UploadedFile[bytes]") -> Job:
    return queue.enqueue(import_dictionary, gettext_noop("Import a dictionary"), uploads=uploads.keep([file]))


def import_dictionary(files: Sequence[NamedPath], progress: Progress = SILENT) -> Outcome:
    """Nothing is stored unless all of it can be. The same dictionary again gives the same release."""
    (file,) = files
    table, card = _unpack(file)
    keys = _feature_keys()
    brought = [feature for feature in card["features"] if fold(feature["key"]) not in keys] if card else []
    keys.update({fold(feature["key"]): feature["key"] for feature in brought})
    dictionary = table_reading.read(table, keys, progress)
    digest = _digest(dictionary, card)
    if known := publishing.with_digest(digest):
        summary = gettext("This dictionary is here already, as release {number}.")
        return Outcome(summary.format(number=known.number), known.get_absolute_url())

    _add_features(brought, file.name)
    about = cards.credit_in(card) if card else {"title": PurePosixPath(file.name).name[:200]}
    release = outside.store(
        dictionary, progress, kind=Release.Kind.IMPORTED, digest=digest, card=card, **about
    )
    summary = gettext("Imported {entries:,} entries as release {number}.").format(
        entries=release.entry_count, number=release.number
    )
    notes = [f"({mark})" for mark in release.marks]
    if brought:
        added = ", ".join(feature["key"] for feature in brought)
        notes.append(gettext("Added its features: {features}.").format(features=added))
    return Outcome(" ".join([summary, *notes]), release.get_absolute_url())


def _unpack(file: NamedPath) -> tuple[Source, dict[str, Any] | None]:
    tables: list[Source] = []
    card = None
    for source in walk(*file):
        if source.packed and PurePosixPath(source.name).name == bundle.CARD:
            card = cards.parse(source)
        elif not source.packed or source.suffix in TABLE_SUFFIXES:
            if tables:
                raise InputError("It holds more than one table. Import one at a time.", source=file.name)
            # A member of an archive can be read only until the next is taken.
            tables.append(Source.from_bytes(source.name.removesuffix(".gz"), source.read()))
    if not tables:
        raise InputError("It holds no table.", source=file.name)
    if card and sha256(tables[0].read()).hexdigest() != card["sha256"]:
        raise InputError(
            "The table was changed after its data card was written. Import the table alone.",
            source=tables[0].name,
        )
    return tables[0], card


def _feature_keys() -> dict[str, str]:
    questions = [feature.question for feature in features.every()]
    names = {fold(wording["name"]): q.key for q in questions for wording in q.wording.values()}
    return {**names, **{fold(question.key): question.key for question in questions}}


def _digest(dictionary: outside.Dictionary, card: dict[str, Any] | None) -> str:
    digest = sha256(json.dumps(card, sort_keys=True).encode())
    for event in dictionary.events.values():
        places = sorted((a.case, a.start, a.end) for a in event.arguments.values())
        digest.update(json.dumps([event.text, event.frame, event.verb, event.language, places]).encode())
    for batch in batched(dictionary.entries, 5000):
        digest.update(json.dumps(batch).encode())
    return digest.hexdigest()


@transaction.atomic
def _add_features(brought: Iterable[dict[str, Any]], name: str) -> None:
    try:
        for feature in brought:
            features.save(feature["key"], feature["group"], feature["wording"])
    except InputError as error:
        error.source = name
        raise
