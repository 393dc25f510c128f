"""Changing the catalogue. No import deletes a type, so no decision is ever orphaned."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import writing
from kataribe.core.files.table_reading import TABLE_SUFFIXES
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import joined, message
from kataribe.core.models import Role
from kataribe.core.sources import NamedPath, table_sources
from motifs import ranking
from motifs.catalogue import download, reading
from motifs.catalogue.reading import TypeRow
from motifs.index import storing as index_storing
from motifs.index import tree
from motifs.job_summaries import some
from motifs.models import Motif, TaleType

_STORY = ("title", "summary")
_CONTENT = (*_STORY, "motifs", "combinations", "division", "remarks")
_FIELDS = ("code", *_CONTENT, "traditions", "published")


@job("import_types", gettext_noop("Import the catalogue of tale types"), role=Role.FOLKLORIST)
def import_types(
    files: Sequence[NamedPath] = (), prefix: str = "", update: bool = False, progress: Progress = SILENT
) -> Outcome:
    """Import tale types from the tables given, or else from the public source.

    Without `update`, no type gives way to another that has the same code.
    """
    rows: dict[str, TypeRow] = {}
    for source in table_sources(files, TABLE_SUFFIXES) if files else [download.fetch(progress)]:
        progress(gettext("Reading the catalogue"))
        for row in reading.read(source, prefix):
            first = rows.setdefault(row.label, row)
            if replace(first, file=row.file, row=row.row) != row:
                raise row.error("The code “{code}” is given to two different types.", code=row.code)
    kept = {} if update else _taken(rows.values())
    retitled = store((row for row in rows.values() if row.label not in kept), Motif.Source.TYPE)
    lines = [message("Tale types imported: {count:,}.", count=len(rows) - len(kept))]
    if kept:
        line = gettext_noop(
            "Types of your own have these numbers, and were kept: {codes}. To replace them with Uther's,"
            " import again with “Update known types” (--update)."
        )
        lines.append(message(line, codes=some(list(kept.values()))))
    if retitled:
        line = gettext_noop("These types had another title, and were replaced: {codes}.")
        lines.append(message(line, codes=some(retitled)))
    index = tree.current()
    if index.size and (
        unknown := [code for row in rows.values() for code in row.motifs if code not in index]
    ):
        lines.append(message("The index lacks these of their motifs: {codes}.", codes=some(unknown)))
    return Outcome(joined(lines), "motifs_types")


def _known() -> dict[str, TaleType]:
    return TaleType.objects.exclude(label__source=Motif.Source.SAMPLE).in_bulk()


def _replaces(row: TypeRow, old: TaleType) -> bool:
    """Say whether a row would put another type in a known one's place, rather than correct or complete it."""
    given = [name for name in _CONTENT if getattr(row, name) and getattr(old, name)]
    changed = {name for name in given if getattr(row, name) != getattr(old, name)}
    same_story = any(name in given and name not in changed for name in _STORY)
    return bool(changed) and (row.published != old.published or not same_story)


def _taken(rows: Iterable[TypeRow]) -> dict[str, str]:
    """Return the codes of Uther's types that others hold, by label. Any other clash is refused."""
    known = _known()
    clashes = [row for row in rows if row.label in known and _replaces(row, known[row.label])]
    for row in clashes:
        if not row.published:
            raise row.error(
                "The catalogue already has a different {code}, “{title}”. If your catalogue has numbers of"
                " its own, give it a prefix such as ML (--prefix). To replace known types, tick “Update known"
                " types” (--update).",
                code=row.label,
                title=known[row.label].title,
            )
    return {row.label: row.code for row in clashes}


def store(rows: Iterable[TypeRow], source: str) -> list[str]:
    """Add and update types, and return those whose title changed. Only a replaced type loses a cell."""
    known = _known()
    types, retitled = [], []
    for row in rows:
        old = known.get(row.label)
        values = {name: getattr(row, name) for name in _FIELDS}
        if old and (old.title == row.title or not row.summary or not _replaces(row, old)):
            values = {name: value or getattr(old, name) for name, value in values.items()}
        if old and row.title not in ("", old.title):
            retitled.append(row.code)
        types.append(TaleType(label_id=row.label, **values))
    labels = [
        Motif(each.pk, ranking.TaleType(each.code, each.title).name or each.title, source=source)
        for each in types
    ]
    with writing(bulk=True):
        Motif.objects.bulk_create(
            labels, 500, update_conflicts=True, unique_fields=["code"], update_fields=["caption", "source"]
        )
        TaleType.objects.bulk_create(
            types, 500, update_conflicts=True, unique_fields=["label"], update_fields=_FIELDS
        )
    index_storing.announce()
    return retitled
