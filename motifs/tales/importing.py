"""Storing tales. Everything is checked before anything is written."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import scan, writing
from kataribe.core.files.table_reading import plain_id
from kataribe.core.files.table_writing import batched
from kataribe.core.imports.spool import spooled
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import Text, joined, message
from kataribe.core.models import Role
from kataribe.core.sources import NamedPath
from motifs.books.splitting import Plan
from motifs.index import storing, tree, type_codes
from motifs.job_summaries import some
from motifs.models import Collection, Decision, Tale
from motifs.review import imported
from motifs.review.label_reading import Checker
from motifs.tales import editing, fields, reading
from motifs.tales.naming import bare_number, check_zeros, one_of, other_zeros, tales_by_id
from motifs.tales.offsets import Shift
from motifs.tales.records import Record, TaleRecord

DEFAULT_COLLECTION = "Tales"
_BATCH = 100

Key = tuple[str, str]


@dataclass
class Stored:
    tales: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    unknown: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)

    def summary(self) -> Text:
        line = gettext_noop("Tales added: {added:,}. Updated: {updated:,}. Already there: {same:,}.")
        lines = [message(line, **{name: self.counts[name] for name in ("added", "updated", "same")})]
        index = tree.current()
        if headings := [code for code in self.unknown if code in index]:
            line = gettext_noop(
                "Chapters and ranges cannot be labels, so these are kept as unknown codes: {codes}."
            )
            lines.append(message(line, codes=some(headings)))
        if unknown := [code for code in self.unknown if code not in index and not type_codes.is_type(code)]:
            line = gettext_noop(
                "Unknown codes, which become labels once the index has them ({count}): {codes}."
            )
            lines.append(message(line, count=len(set(unknown)), codes=some(unknown)))
        if types := [code for code in self.unknown if type_codes.is_type(code)]:
            line = gettext_noop("Types that become labels once the catalogue has them ({count}): {codes}.")
            lines.append(message(line, count=len(set(types)), codes=some(types)))
        if self.rejected:
            line = gettext_noop("These motifs were rejected here, and stay rejected: {codes}.")
            lines.append(message(line, codes=some(self.rejected)))
        return joined(lines)


@dataclass(kw_only=True)
class _Seen(Record):
    """What stays in memory of a tale between checking and storing it."""

    fingerprint: str
    motifs: list[str]


@job("import_tales", gettext_noop("Import tales"), role=Role.FOLKLORIST)
def import_tales(
    files: Sequence[NamedPath],
    collection: str = "",
    update: bool = False,
    language: str = "",
    as_folder: bool = False,
    split: bool = False,
    plans: Mapping[str, Plan] | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Import the files' tales. `language` is given to those whose file names none.

    `split` cuts books where it is proposed, and `plans` say by a file's name where its uploader cut it.
    """
    progress(gettext("Reading tales"))
    passed_over: list[str] = []
    records = (
        replace(record, language=language) if language and not (record.language or record.known) else record
        for record in reading.read_files(files, passed_over, as_folder, split, plans)
    )
    stored = store(records, collection, update, progress)
    lines = [stored.summary()]
    if old := [name for name in passed_over if name.lower().endswith(reading.OTHER_DOCUMENTS)]:
        line = gettext_noop("Not imported: {files}. Save each as .docx or .txt, and import again.")
        lines.append(message(line, files=some(old)))
    if others := [name for name in passed_over if not name.lower().endswith(reading.OTHER_DOCUMENTS)]:
        lines.append(message("Files of other kinds were left out: {files}.", files=some(others)))
    return Outcome(joined(lines), "motifs")


def fingerprint(text: str) -> str:
    """Return a hash of the text that ignores spacing and line ends."""
    return hashlib.blake2b(" ".join(text.split()).encode(), digest_size=12).hexdigest()


def store(
    records: Iterable[TaleRecord], collection: str = "", update: bool = False, progress: Progress = SILENT
) -> Stored:
    checker, stored = Checker(tree.current()), Stored()
    given: dict[Key, _Seen] = {}

    def checked() -> Iterator[tuple[Key, TaleRecord]]:
        for record in _completed(records, collection):
            progress(gettext("Reading tales"), len(given))
            if _is_first(record, key := _key(record, collection), given):
                checker.of_tale(record)
                yield key, record

    with spooled(checked(), _BATCH) as (count, batches):
        known = _known(given, update)
        storing.add_local(checker.new_motifs)
        for batch in batches:
            progress(gettext("Saving tales"), len(stored.tales), count)
            for key, record in batch:
                record.motifs = given[key].motifs
            with writing(bulk=count > _BATCH):
                _label(_save(batch, known, update, stored.counts), update, stored)
    return stored


def _completed(records: Iterable[TaleRecord], collection: str) -> Iterator[TaleRecord]:
    """Give each row of a table without texts the collection and text of the tale that it describes."""
    homes: dict[str, dict[str, int]] = {}
    seen: dict[int, TaleRecord] = {}
    for record in records:
        if record.known:
            homes = homes or tales_by_id()
            if record.identifier not in homes:
                check_zeros(record, record.identifier, homes)
                raise record.error(
                    "The table has no column “text”, so it only updates tales, and there is no tale “{id}”.",
                    id=record.identifier,
                )
            pk = one_of(homes[record.identifier], collection or record.collection, record.identifier, record)
            told = replace(record, file="", row=None, motifs=[], passages=[])
            if seen.setdefault(pk, told) != told:
                raise record.error(
                    "The id “{id}” is given twice, with different values.", id=record.identifier
                )
            record.collection, record.text = Tale.objects.values_list("collection__name", "text").get(pk=pk)
        yield record


def _key(record: TaleRecord, collection: str) -> Key:
    name = " ".join(collection.split()) or record.collection or DEFAULT_COLLECTION
    if len(name) > 200:
        raise record.too_long(name, 200)
    return name, record.identifier


def _is_first(record: TaleRecord, key: Key, given: dict[Key, _Seen]) -> bool:
    """Note a tale, and return whether it is new. One that is given again only adds its motifs."""
    seen = _Seen(file=record.file, row=record.row, fingerprint=fingerprint(record.text), motifs=record.motifs)
    first = given.setdefault(key, seen)
    if first.fingerprint != seen.fingerprint and first.file != seen.file:
        raise record.error(
            "{other} has another tale with the id “{id}”. Rename one, or import them into two collections.",
            other=first.file,
            id=record.identifier,
        )
    if first.fingerprint != seen.fingerprint:
        raise record.error("The id “{id}” is given to two different texts.", id=record.identifier)
    first.motifs = list(dict.fromkeys(first.motifs + record.motifs))
    return first is seen


def _known(given: dict[Key, _Seen], update: bool) -> dict[Key, int]:
    present = Tale.objects.filter(collection__name__in={name for name, _ in given})
    here = {
        (name, plain_id(identifier)): pk
        for pk, name, identifier in scan(present, "collection__name", "identifier")
    }
    known = {key: pk for key, pk in here.items() if key in given}
    # A file that has both 007 and 7 means two tales.
    unnamed = {(name, bare_number(each)): each for name, each in here.keys() - given.keys()}
    for (name, identifier), seen in given.items():
        if (name, identifier) not in known and (other := unnamed.get((name, bare_number(identifier)))):
            raise other_zeros(seen, identifier, other)
    for batch in batched([] if update else known.items(), 200):
        texts = dict(Tale.objects.filter(pk__in=[pk for _, pk in batch]).values_list("pk", "text"))
        for key, pk in batch:
            if fingerprint(texts[pk]) != given[key].fingerprint:
                raise given[key].error(
                    "The collection already has “{id}” with another text. To correct it, import with"
                    " “Update known tales” (--update).",
                    id=key[1],
                )
    return known


def _label(tales: list[tuple[Tale, TaleRecord]], update: bool, stored: Stored) -> None:
    index = tree.current()
    for tale, record in tales:
        missing = [code for code in record.motifs if not index.has_motif(code)]
        stored.tales.append(tale.pk)
        stored.unknown += missing
        waiting = tale.unknown_codes.splitlines()
        waiting = [code for code in waiting if not (update and imported.is_replaced(code, record.motifs))]
        if (codes := "\n".join(dict.fromkeys([*waiting, *missing]))) != tale.unknown_codes:
            Tale.objects.filter(pk=tale.pk).update(unknown_codes=codes)
    imported.add([made for tale, each in tales for made in _fitted(Checker(index).of_tale(each), tale, each)])
    listed = {tale.pk: [code for code in record.motifs if index.has_motif(code)] for tale, record in tales}
    names = {tale.pk: tale.identifier for tale, _ in tales}
    stored.rejected += [f"{code} ({names[pk]})" for pk, code in imported.add_listed(listed, replace=update)]


def _save(
    batch: list[tuple[Key, TaleRecord]], known: dict[Key, int], update: bool, counts: Counter[str]
) -> list[tuple[Tale, TaleRecord]]:
    names = {name for (name, _), _ in batch}
    collections = {name: Collection.objects.get_or_create(name=name)[0] for name in sorted(names)}
    present = Tale.objects.in_bulk([known[key] for key, _ in batch if key in known])
    tales = []
    for key, record in batch:
        if key not in known:
            values = {name: getattr(record, name) for name in editing.FIELDS}
            tale = Tale(
                collection=collections[key[0]],
                sample=record.sample,
                translated_by=record.translated_by,
                **values | {"restricted": bool(record.restricted)},
            )
            counts["added"] += 1
        else:
            tale = present[known[key]]
            if changes := editing.changes_from(record, tale, update or record.known):
                tale = editing.correct(tale.pk, translated_by=record.translated_by, **changes)
            counts["updated" if changes else "same"] += 1
        tales.append((tale, record))
    fields.save([tale for tale, _ in tales if tale.pk is None])
    return tales


def _fitted(placed: list[Decision], tale: Tale, record: TaleRecord) -> list[Decision]:
    """Move a file's passages to the stored texts, whose spacing may differ from the file's."""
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
