"""Changing the catalogue. No import deletes a type, so no decision is ever orphaned."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import writing
from kataribe.core.files.tables import TABLE_SUFFIXES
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
from motifs.models import Motif, TaleType
from motifs.wording import link, some

_FIELDS = ("code", "title", "summary", "motifs", "combinations", "division", "remarks", "traditions")


@job("import_types", gettext_noop("Import the catalogue of tale types"), role=Role.FOLKLORIST)
def import_types(files: Sequence[NamedPath] = (), progress: Progress = SILENT) -> Outcome:
    """Import tale types from the tables given, or else from the public source."""
    rows: dict[str, TypeRow] = {}
    for source in table_sources(files, TABLE_SUFFIXES) if files else [download.fetch(progress)]:
        progress(gettext("Reading the catalogue"))
        for row in reading.read(source):
            first = rows.setdefault(row.label, row)
            if replace(first, file=row.file, row=row.row) != row:
                raise row.error("The code “{code}” is given to two different types.", code=row.code)
    retitled = store(rows.values(), Motif.Source.TYPE)
    lines = [message("Tale types imported: {count:,}.", count=len(rows))]
    if retitled:
        line = gettext_noop("These types had another title, and were replaced: {codes}.")
        lines.append(message(line, codes=some(retitled)))
    index = tree.current()
    if index.size and (
        unknown := [code for row in rows.values() for code in row.motifs if code not in index]
    ):
        lines.append(message("The index lacks these of their motifs: {codes}.", codes=some(unknown)))
    return Outcome(joined(lines), link("motifs_types"))


def store(rows: Iterable[TypeRow], source: str) -> list[str]:
    """Add and update types, and return those whose title changed. An empty cell erases nothing."""
    known = TaleType.objects.exclude(label__source=Motif.Source.SAMPLE).in_bulk()
    types, retitled = [], []
    for row in rows:
        old = known.get(row.label)
        values = {name: getattr(row, name) for name in _FIELDS}
        if old:
            values = {name: value or getattr(old, name) for name, value in values.items()}
            retitled += [row.code] if old.title != row.title else []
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
