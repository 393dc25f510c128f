"""What exports call workers. A name that came from a file may be a platform's id, so it stays here."""

import re
from collections.abc import Mapping

from crowd.models import Pseudonym, Worker
from crowd.privacy import erased_ids
from kataribe.core.db.bulk import CHUNK_ROWS, scan, writing
from kataribe.core.files.table_writing import batched

_PSEUDONYM = re.compile("w-[0-9a-f]{12}")


def for_names(names: Mapping[int, str]) -> dict[int, str]:
    """Return each worker's pseudonym, by their id. One who has none gets it now, for good."""
    shown = dict(names)
    for ids in batched((pk for pk, name in names.items() if not _PSEUDONYM.fullmatch(name)), CHUNK_ROWS):
        stored = Pseudonym.objects.filter(pk__in=ids)
        if stored.count() < len(ids):
            with writing():
                Pseudonym.objects.bulk_create([Pseudonym(worker_id=pk) for pk in ids], ignore_conflicts=True)
        shown.update(stored.values_list("pk", "name"))
    return shown


def names() -> dict[str, str]:
    """Return the name behind each pseudonym, so that an export imports back."""
    return {pseudonym: name for _, pseudonym, name in scan(Pseudonym.objects.all(), "name", "worker__name")}


def forget(worker: Worker) -> None:
    """Delete a worker's pseudonym, and note it as erased so that no file brings it back."""
    stored = Pseudonym.objects.filter(worker=worker)
    erased_ids.remember(erased_ids.NAMES, stored.values_list("name", flat=True))
    stored.delete()
