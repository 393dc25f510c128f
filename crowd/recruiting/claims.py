"""The rows of a platform's result files, in which people hand in codes for pay."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_noop

from crowd.models import Campaign, Claim
from crowd.privacy import erased_ids
from crowd.recruiting import prolific
from crowd.recruiting.completion_codes import CODE_PATTERN
from kataribe.core import audit
from kataribe.core.db.bulk import writing
from kataribe.core.files.table_reading import Column, Table, fold, read_table
from kataribe.core.sources import Source

_SUBMISSION_HEADINGS = ("submissionid", "sessionid")  # In Prolific's own file.


class Handed(NamedTuple):
    person: str
    code: str
    submission: str = ""
    rest: str = ""  # The row's other cells.


class ResultFile(NamedTuple):
    name: str
    rows: list[Handed]


def of(campaign: Campaign) -> QuerySet[Claim]:
    """Return a campaign's claims. The sum keeps SQLite from reading them through the index of hashes."""
    return Claim.objects.alias(own=F("campaign") + 0).filter(own=campaign.pk)


def prolific_ids(campaign: Campaign) -> set[str]:
    """Return the ids of the submissions that have begun a visit, and of their participants."""
    named = campaign.visits.exclude(started=None).filter(submission__gt="")
    pairs = named.values_list("submission", "enrollment__worker__platform_id")
    return {part.removeprefix("prolific:") for pair in pairs for part in pair}


def table(source: Source, person: str, code: str) -> Table:
    """Return a file's table, given the names of its columns for the platform's id and the code."""
    return read_table(source, [Column(person, holds_ids=True), Column(code, may_be_empty=True)])


def read(source: Source, person: str, code: str) -> Iterator[Handed]:
    rows = table(source, person, code)
    places = [at for at, heading in enumerate(rows.header) if fold(heading) in _SUBMISSION_HEADINGS]
    for row in rows:
        typed = unicodedata.normalize("NFKC", row[code]).upper()
        # People paste the words around a code too, or the codes of several visits.
        found = re.findall(CODE_PATTERN, typed) or [re.sub(r"[\s\-]", "", typed)[:200]]
        submission = next((row.cells[at] for at in places if prolific.is_id(row.cells[at])), "")
        rest = "\t".join(cell for at, cell in enumerate(row.cells) if at not in rows.positions.values())
        yield from (Handed(row[person][:200], one, submission, rest) for one in dict.fromkeys(found))


def forget(campaign: Campaign) -> None:
    of(campaign).delete()
    audit.record(gettext_noop("Removed the uploaded codes"), campaign.name)


def store(campaign: Campaign, files: Sequence[ResultFile]) -> int:
    """Store the files' new rows, and return how many there were."""
    rows = new_rows(campaign, files)
    with writing():
        Claim.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)
    return len(rows)


def new_rows(campaign: Campaign, files: Sequence[ResultFile]) -> list[Claim]:
    """Return the rows to add: none for the same file again, and only the new ones for a later download.

    Any other file adds all of its rows, so a code that somebody hands in once more shows as reused.
    """
    uploads: dict[str, dict[str, str]] = defaultdict(dict)
    for upload, key, rest in of(campaign).values_list("upload", "key", "rest"):
        uploads[upload][key] = rest
    added: list[Claim] = []
    for file in files:
        rows = _rows(campaign, file)
        if rows and (upload := rows[0].upload) not in uploads:
            known = _downloaded_before({row.key: row.rest for row in rows}, list(uploads.values()))
            fresh = [row for row in rows if row.key not in known]
            uploads[upload] = {row.key: row.rest for row in fresh}
            added += fresh
    return added


def _downloaded_before(rows: dict[str, str], uploads: list[dict[str, str]]) -> set[str]:
    """Return the keys of the earlier files that this one holds whole."""
    held = {
        key: rest
        for upload in uploads
        if all(key in rows and rest in ("", rows[key]) for key, rest in upload.items())
        for key, rest in upload.items()
    }
    # One person and code, with no time or other cell beside them, do not show that this is the same row.
    return set(held) if len(held) > 1 or any(held.values()) or len(held) == len(rows) else set()


def _rows(campaign: Campaign, file: ResultFile) -> list[Claim]:
    erased = erased_ids.among(campaign.pk, (row.person for row in file.rows))
    closed = erased_ids.among(
        campaign.pk, (erased_ids.submission(row.submission or row.person) for row in file.rows)
    )
    seen, rows = Counter[tuple[str, str]](), []
    for person, code, submission, rest in file.rows:
        seen[person, code] += 1
        key = _digest(f"{person}\t{code}\t{seen[person, code]}")
        unnamed = erased_ids.submission(submission or person) in closed or person in erased
        named = {} if unnamed else {"person": person, "submission": submission}
        rows.append(
            Claim(
                campaign=campaign,
                file=file.name[:200],
                key=key,
                rest=rest and _digest(rest),
                code=code,
                **named,
            )
        )
    upload = hashlib.sha256("".join(sorted(row.key + row.rest for row in rows)).encode()).hexdigest()
    for row in rows:
        row.upload = upload
    return rows


def _digest(text: str) -> str:
    return salted_hmac("crowd.claim", text, algorithm="sha256").hexdigest()
