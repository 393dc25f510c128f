"""Changing the index. No import deletes a motif, so no decision is ever orphaned."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop, override

from kataribe.core.db.bulk import insert, writing
from kataribe.core.errors import InputError
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.models import Role
from kataribe.core.sources import NamedPath, table_sources
from motifs.index import codes, download, reading
from motifs.index.reading import IndexRow
from motifs.job_summaries import some
from motifs.models import Motif, Workspace
from motifs.review import imported


class _Row(NamedTuple):
    code: str
    caption: str
    notes: str = ""
    bibliography: str = ""
    source: str = Motif.Source.INDEX.value


@job("import_motif_index", gettext_noop("Import the motif index"), role=Role.FOLKLORIST)
def import_index(files: Sequence[NamedPath] = (), progress: Progress = SILENT) -> Outcome:
    """Import the index from the files given, or else from the public source."""
    skipped: list[str] = []
    entries: list[IndexRow] = []
    for source in table_sources(files, reading.SUFFIXES) if files else download.fetch(progress):
        progress(gettext("Reading the index"))
        entries += reading.read(source, skipped)
    merged, twice = _merge(entries)
    progress(gettext("Saving the index"))
    local = store(merged, Motif.Source.INDEX)
    count = sum(codes.is_motif(entry.code) for entry in merged)
    lines = [message("Motifs imported: {count:,}.", count=count)]
    if twice:
        line = gettext_noop(
            "Codes given twice, whose caption is taken from the row that is in sequence ({count}): {codes}."
        )
        lines.append(message(line, count=len(twice), codes=some(twice)))
    if local:
        lines.append(message("Local motifs keep these codes: {codes}.", codes=some(local)))
    if skipped:
        lines.append(message("Lines with no motif were left out: {lines}.", lines=some(skipped)))
    return Outcome(joined(lines), "motifs_index")


def _merge(entries: list[IndexRow]) -> tuple[list[IndexRow], list[str]]:
    merged: dict[str, IndexRow] = {}
    twice = set()
    strays = _out_of_sequence([entry for entry in entries if not entry.heading])
    for entry in sorted(entries, key=lambda entry: (entry.heading, id(entry) in strays)):
        first = merged.setdefault(entry.code, entry)
        if first is not entry and not entry.heading:
            twice.add(entry.code)
            if id(entry) in strays and id(first) not in strays:
                continue  # A misnumbered row is about another motif.
            other = entry.caption if entry.caption != first.caption else ""
            first.notes = " ".join(filter(None, [first.notes, other, entry.notes]))
            first.bibliography = first.bibliography or entry.bibliography
    return list(merged.values()), sorted(twice, key=codes.order)


def _out_of_sequence(entries: list[IndexRow]) -> set[int]:
    """Return the identities of the rows whose code breaks an order that their neighbours keep."""
    places = [codes.order(entry.code) for entry in entries]
    return {
        id(entry)
        for before, own, after, entry in zip(places, places[1:], places[2:], entries[1:], strict=False)
        if before <= after and not before <= own <= after
    }


def store(entries: Iterable[IndexRow], source: str) -> list[str]:
    """Add and update motifs, and return the codes left alone because local motifs have them."""
    known = {row.code: row for row in map(_Row._make, Motif.objects.values_list(*_Row._fields))}
    with override(None):  # The index is stored in English.
        rows = {code: _Row(code, str(name)) for code, name in codes.CHAPTERS.items() if code not in known}
    local = []
    for entry in entries:
        old = known.get(entry.code)
        notes, bibliography = entry.notes, entry.bibliography
        if old and old.source == Motif.Source.LOCAL:
            local.append(entry.code)
            continue
        if old and old.source == Motif.Source.INDEX:
            if source == Motif.Source.SAMPLE or (entry.heading and codes.is_motif(entry.code)):
                continue
            notes, bibliography = notes or old.notes, bibliography or old.bibliography
        if (row := _Row(entry.code, entry.caption, notes, bibliography, str(source))) != old:
            rows[entry.code] = row
    # Readers keep the tree that they hold until the version changes.
    for batch in batched(rows.values(), 5000):
        with writing(bulk=True):
            insert(Motif, _Row._fields, [row for row in batch if row.code not in known], skip_known=True)
            changed = [Motif(**row._asdict()) for row in batch if row.code in known]
            Motif.objects.bulk_create(
                changed, update_conflicts=True, unique_fields=["code"], update_fields=_Row._fields[1:]
            )
    announce()
    return local


def announce() -> None:
    """Have every process read the index and the catalogue again, and make labels of waiting codes."""
    Workspace.change(index_version=secrets.token_hex(8), refit_due=timezone.now())
    imported.attach_waiting()


@transaction.atomic
def save_local(code: str, caption: str, notes: str = "", new: bool = True) -> Motif:
    """Save a local motif, whose code gives it its place in the tree."""
    parsed = codes.parse(code)
    if not parsed or not codes.is_motif(parsed) or not Motif.objects.filter(pk=parsed[0]).exists():
        raise InputError("“{code}” is not a motif code. Write one such as F51.101.", code=code)
    known = Motif.objects.filter(pk=parsed).first()
    if known and (new or known.source != Motif.Source.LOCAL):
        raise InputError("{code} is taken: {caption}", code=parsed, caption=known.caption)
    motif = Motif(parsed, " ".join(caption.split()), notes, source=Motif.Source.LOCAL)
    motif.save()
    announce()
    return motif


def add_local(captions: Mapping[str, str]) -> None:
    """Store the local motifs that came with a file of labels."""
    if captions:
        store((IndexRow(code, caption) for code, caption in captions.items()), Motif.Source.LOCAL)


@transaction.atomic
def delete_local(code: str) -> None:
    try:
        deleted, _ = Motif.objects.filter(pk=code, source=Motif.Source.LOCAL).delete()
    except ProtectedError as error:
        raise InputError("{code} has decisions, so it stays.", code=code) from error
    if not deleted:
        raise InputError("Only a local motif can be deleted.")
    announce()
