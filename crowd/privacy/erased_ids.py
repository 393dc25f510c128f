"""Knowing an erased person's id again, so that a file which still holds it does not bring them back.

Only a keyed hash is kept, and it points to no worker: it cannot tell which answers were theirs.
"""

from collections.abc import Iterable

from django.utils.crypto import salted_hmac

from crowd.models import Erased
from kataribe.core.db.bulk import CHUNK_ROWS
from kataribe.core.files.table_reading import plain_id
from kataribe.core.files.table_writing import batched

NAMES = 0  # In place of a campaign. A name is one person everywhere; a platform's worker may come back.


def _digest(campaign_id: int, name: str) -> str:
    return salted_hmac("crowd.erased", f"{campaign_id}\t{plain_id(name)}", algorithm="sha256").hexdigest()


def submission(platform_id: str) -> str:
    """Return the name under which a submission is remembered, so that it is not paid for twice."""
    return f"submission\t{platform_id}"


def remember(campaign_id: int, names: Iterable[str]) -> None:
    rows = [Erased(digest=_digest(campaign_id, name)) for name in names if name]
    Erased.objects.bulk_create(rows, ignore_conflicts=True)


def among(campaign_id: int, names: Iterable[str]) -> set[str]:
    """Return those of the names that were erased."""
    found: set[str] = set()
    for batch in batched(set(names), CHUNK_ROWS) if Erased.objects.exists() else ():
        digests = [_digest(campaign_id, name) for name in batch]
        known = Erased.objects.in_bulk(digests)
        found.update(name for name, digest in zip(batch, digests, strict=True) if digest in known)
    return found
