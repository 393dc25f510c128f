"""Storing tales. Everything is checked before anything is written."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext

from kataribe.core.database import chunks
from kataribe.core.exports import batched
from kataribe.core.progress import SILENT, Outcome, Progress
from kataribe.core.sources import NamedPath
from motifs.index import tree
from motifs.models import Collection, Decision, Tale, Verdict
from motifs.review import decisions, label_files
from motifs.tales import editing, reading
from motifs.tales.offsets import Shift
from motifs.tales.records import TaleRecord
from motifs.wording import link, some

DEFAULT_COLLECTION = "Tales"

Key = tuple[str, str]


@dataclass
class Stored:
    tales: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    unknown: list[str] = field(default_factory=list)

    def summary(self) -> str:
        line = gettext("Tales added: {added:,}. Updated: {updated:,}. Already there: {same:,}.").format(
            **{name: self.counts[name] for name in ("added", "updated", "same")}
        )
        if not self.unknown:
            return line
        message = gettext("Unknown codes, which become labels once the index has them ({count}): {codes}.")
        return f"{line} {message.format(count=len(set(self.unknown)), codes=some(self.unknown))}"


def import_tales(
    files: Sequence[NamedPath], collection: str = "", update: bool = False, progress: Progress = SILENT
) -> Outcome:
    progress(gettext("Reading tales"))
    passed_over: list[str] = []
    stored = store(reading.read_files(files, passed_over), collection, update, progress)
    summary = stored.summary()
    if passed_over:
        summary += " " + gettext("Files of other kinds were left out: {files}.").format(
            files=some(passed_over)
        )
    return Outcome(summary, link("motifs"), {"unknown_codes": sorted(set(stored.unknown))})


def fingerprint(text: str) -> str:
    """The same for two copies of a text that differ only in spacing and line ends."""
    return hashlib.blake2b(" ".join(text.split()).encode(), digest_size=12).hexdigest()


def store(
    records: Iterable[TaleRecord], collection: str = "", update: bool = False, progress: Progress = SILENT
) -> Stored:
    given = _distinct(records, " ".join(collection.split()))
    index = tree.current()
    known = _known(given, update)
    placed = {key: label_files.of_tale(record, index) for key, record in given.items()}
    stored = Stored()
    for batch in batched(given.items(), 100):
        progress(gettext("Saving tales"), len(stored.tales), len(given))
        with transaction.atomic():
            tales = _save(batch, known, update, stored.counts)
            for tale, record in tales:
                missing = [code for code in record.motifs if code not in index]
                stored.unknown += missing
                waiting = [] if update and record.motifs else tale.unknown_codes.splitlines()
                if (codes := "\n".join(dict.fromkeys([*waiting, *missing]))) != tale.unknown_codes:
                    Tale.objects.filter(pk=tale.pk).update(unknown_codes=codes)
            labels = {tale.pk: [code for code in record.motifs if code in index] for tale, record in tales}
            decisions.add(
                made
                for (key, _), (tale, record) in zip(batch, tales, strict=True)
                for made in _fitted(placed[key], tale, record)
            )
            _label(labels, replace=update)
            stored.tales += [tale.pk for tale, _ in tales]
    return stored


def _distinct(records: Iterable[TaleRecord], collection: str) -> dict[Key, TaleRecord]:
    given: dict[Key, TaleRecord] = {}
    for record in records:
        name = collection or record.collection or DEFAULT_COLLECTION
        if len(name) > 200:
            raise record.error("“{value}” is longer than {limit} characters.", value=name, limit=200)
        first = given.setdefault((name, record.identifier), record)
        if first is not record:
            if fingerprint(first.text) != fingerprint(record.text):
                raise record.error("The id “{id}” is given to two different texts.", id=record.identifier)
            first.motifs = list(dict.fromkeys(first.motifs + record.motifs))
    return given


def _known(given: dict[Key, TaleRecord], update: bool) -> dict[Key, int]:
    known = {}
    present = Tale.objects.filter(collection__name__in={name for name, _ in given})
    for chunk in chunks(present, "collection__name", "identifier"):
        known.update(
            {(name, identifier): pk for pk, name, identifier in chunk if (name, identifier) in given}
        )
    for batch in batched([] if update else known.items(), 200):
        texts = dict(Tale.objects.filter(pk__in=[pk for _, pk in batch]).values_list("pk", "text"))
        for key, pk in batch:
            if fingerprint(texts[pk]) != fingerprint(given[key].text):
                raise given[key].error(
                    "The collection already has “{id}” with another text. To correct it, import with"
                    " “Update known tales” (--update).",
                    id=key[1],
                )
    return known


def _save(
    batch: list[tuple[Key, TaleRecord]], known: dict[Key, int], update: bool, counts: Counter[str]
) -> list[tuple[Tale, TaleRecord]]:
    names = {name for (name, _), _ in batch}
    collections = {name: Collection.objects.get_or_create(name=name)[0] for name in sorted(names)}
    present = Tale.objects.in_bulk([known[key] for key, _ in batch if key in known])
    tales = []
    for key, record in batch:
        values = {name: getattr(record, name) for name in editing.FIELDS}
        if key not in known:
            tale = Tale(
                collection=collections[key[0]],
                sample=record.sample,
                translated_by=record.translated_by,
                **values,
            )
            counts["added"] += 1
        else:
            tale = present[known[key]]
            values["metadata"] = tale.metadata | record.metadata
            # An empty cell erases nothing, and without `update` only what is missing is filled in.
            changes = {
                name: value
                for name, value in values.items()
                if value and value != getattr(tale, name) and (update or not getattr(tale, name))
            }
            if changes:
                tale = editing.correct(tale.pk, translated_by=record.translated_by, **changes)
            counts["updated" if changes else "same"] += 1
        tales.append((tale, record))
    Tale.objects.bulk_create([tale for tale, _ in tales if tale.pk is None])
    return tales


def _fitted(placed: list[Decision], tale: Tale, record: TaleRecord) -> list[Decision]:
    """A known tale keeps its own texts without `update`, and their spacing may differ from the file's."""
    shifts = {
        in_translation: Shift(given, kept)
        for in_translation, given, kept in [
            (False, record.text, tale.text),
            (True, record.translation, tale.translation),
        ]
        if placed and given != kept
    }
    for made in placed:
        made.tale_id = tale.pk
        if made.end and (shift := shifts.get(made.in_translation)):
            shift.move(made)
    return placed


def _label(motifs: dict[int, list[str]], replace: bool = False) -> None:
    """Give tales the labels that came with them. Reviewers' decisions are never touched."""
    motifs = {pk: codes for pk, codes in motifs.items() if codes}
    current = Decision.objects.filter(tale__in=motifs, current=True)
    rows = list(current.values_list("pk", "tale", "motif", "reviewer", "verdict"))
    if replace:
        dropped = [pk for pk, tale, code, reviewer, _ in rows if not reviewer and code not in motifs[tale]]
        for batch in batched(dropped, 500):
            Decision.objects.filter(pk__in=batch).update(current=False)
    accepted = {(tale, code) for _, tale, code, _, verdict in rows if verdict == Verdict.ACCEPT}
    decisions.add(
        Decision(tale_id=pk, motif_id=code, verdict=Verdict.ACCEPT, origin=Decision.Origin.IMPORT)
        for pk, codes in motifs.items()
        for code in codes
        if (pk, code) not in accepted
    )
    if replace:
        decisions.conclude(list(motifs))


def attach_waiting_labels() -> None:
    """Turn imported codes into labels now that the index has them."""
    for chunk in chunks(Tale.objects.exclude(unknown_codes=""), "unknown_codes", size=200):
        index = tree.current()
        found = {pk: [code for code in codes.splitlines() if code in index] for pk, codes in chunk}
        with transaction.atomic():
            _label(found)
            for pk, codes in chunk:
                if found[pk]:
                    left = "\n".join(code for code in codes.splitlines() if code not in index)
                    Tale.objects.filter(pk=pk).update(unknown_codes=left)
