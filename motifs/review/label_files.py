"""Importing decisions for tales that are here. Everything is checked before anything is written."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import writing
from kataribe.core.files.table_reading import plain_id
from kataribe.core.files.table_writing import batched
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.models import Role
from kataribe.core.sources import NamedPath, table_sources
from motifs.index import storing, tree
from motifs.models import Decision, Tale
from motifs.review import imported, label_reading
from motifs.tales import editing
from motifs.tales.naming import check_zeros, one_of, tales_by_id
from motifs.tales.records import LabelRecord


@job("import_labels", gettext_noop("Import labels"), role=Role.FOLKLORIST)
def import_labels(files: Sequence[NamedPath], collection: str = "", progress: Progress = SILENT) -> Outcome:
    checker = label_reading.Checker(tree.required())
    progress(gettext("Reading labels"))
    homes, about = tales_by_id(), {}
    sources = table_sources(files, label_reading.SUFFIXES)
    found: dict[int, list[Decision]] = defaultdict(list)
    total = 0
    records = (record for source in sources for record in label_reading.read(source, collection))
    for batch in batched(records, 200):
        ids = [_tale_of(record, homes) for record in batch]
        tales = Tale.objects.in_bulk(ids)
        for pk, record in zip(ids, batch, strict=True):
            decision = checker.decision(record, tales[pk].text, tales[pk].translation)
            decision.tale_id = pk
            found[pk].append(decision)
            if record.about:
                about[pk] = replace(record.about, identifier=tales[pk].identifier)
        total += len(batch)
        progress(gettext("Reading labels"), total)
    storing.add_local(checker.new_motifs)
    added = 0
    for number, some in enumerate(batched(found, 50)):  # A tale's decisions arrive together.
        progress(gettext("Saving labels"), number * 50, len(found))
        with writing(bulk=True):
            added += imported.add([made for pk in some for made in found[pk]])
            editing.fill_in({pk: about[pk] for pk in some if pk in about})
    summary = gettext_noop("Decisions added: {added:,}. Already decided: {known:,}.")
    return Outcome(message(summary, added=added, known=total - added), "motifs_labels")


def _tale_of(record: LabelRecord, homes: dict[str, dict[str, int]]) -> int:
    if (identifier := plain_id(record.tale)) not in homes:
        check_zeros(record, identifier, homes)
        raise record.error("There is no tale “{id}”. Import the tales first.", id=record.tale)
    return one_of(homes[identifier], record.collection, record.tale, record)
