"""Uploaded files, kept until their job ends. A job given `uploads=` is called with `files=`.

A database server is all that several machines are sure to share, so there a file is kept in its rows and the
data folder holds only copies. With SQLite there is one machine, and the data folder holds the file itself.
"""

import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import gettext

from kataribe.core.db.bulk import chunks
from kataribe.core.files.atomic_writes import written_whole
from kataribe.core.jobs.progress import Outcome, Progress
from kataribe.core.messages import joined
from kataribe.core.models import HeldImport, UploadPart
from kataribe.core.sources import NamedPath, Remarks

_PART_BYTES = 2**20
HELD_FOR = timedelta(days=1)
_KEPT_FOR = timedelta(days=7)


def _folder() -> Path:
    return settings.KATARIBE_HOME / "uploads"


def path_of(stored: str) -> Path:
    """Return the file's path on this machine, fetching it if another machine received it."""
    path, parts = _folder() / stored, UploadPart.objects.filter(upload=stored)
    if not path.exists() and parts.exists():
        _write(path, (data for [(_, data)] in chunks(parts, "data", size=1)))
    return path


def keep(files: Iterable["UploadedFile[bytes]"]) -> list[tuple[str, str]]:
    names = []
    for file in files:
        stored = secrets.token_hex(16)
        if connection.vendor == "sqlite":
            _write(_folder() / stored, file.chunks())
        else:
            _share(stored, file)
        names.append((stored, str(file.name)))
    return names


def named_paths(
    names: Iterable[tuple[str, str]], encoding: str = "", remarks: Remarks | None = None
) -> list[NamedPath]:
    return [NamedPath(path_of(stored), name, encoding, remarks) for stored, name in names]


def call(work: Callable[..., Outcome], progress: Progress, arguments: dict[str, Any]) -> Outcome:
    """Call a job's function, and add to its summary how its files were read."""
    remarks, arguments = Remarks(), dict(arguments)
    encoding = arguments.pop("encoding", "")
    if names := arguments.pop("uploads", None):
        arguments["files"] = named_paths(names, encoding, remarks)
    outcome = work(progress=progress, **arguments)
    how_read = lazy(lambda: " ".join(remarks.render(gettext)), str)()
    return replace(outcome, summary=joined([outcome.summary, how_read]))


def discard(arguments: dict[str, Any]) -> None:
    for stored, _ in arguments.get("uploads", ()):
        UploadPart.objects.filter(upload=stored).delete()
        with suppress(OSError):  # Windows keeps a file that is open; `sweep` gets it later.
            (_folder() / stored).unlink()


def sweep() -> None:
    """Remove what a preview that nobody confirmed has left, and copies whose job ran elsewhere."""
    for held in HeldImport.objects.filter(created__lt=timezone.now() - HELD_FOR):
        if HeldImport.objects.filter(pk=held.pk, job=held.job_id).delete()[0] and not held.job_id:
            discard({"uploads": held.uploads})
    limit = timezone.now() - _KEPT_FOR
    UploadPart.objects.filter(created__lt=limit).delete()
    for path in _folder().glob("*"):
        with suppress(OSError):
            if path.stat().st_mtime < limit.timestamp():
                path.unlink()


def share_all() -> None:
    """Put the waiting files into the database after a move from SQLite, for the other machines."""
    for path in _folder().glob("*") if connection.vendor != "sqlite" else ():
        if not UploadPart.objects.filter(upload=path.name).exists():
            with path.open("rb") as stream:
                _share(path.name, File(stream))


@transaction.atomic
def _share(stored: str, file: "File[bytes]") -> None:
    for block in file.chunks(_PART_BYTES):
        UploadPart.objects.create(upload=stored, data=block)


def _write(path: Path, blocks: Iterable[bytes]) -> None:
    """Write the file whole or not at all, so that a full disk never leaves half a table to be imported."""
    path.parent.mkdir(exist_ok=True)
    with written_whole(path) as target:
        target.writelines(blocks)
