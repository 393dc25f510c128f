"""Making a backup."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext

from kataribe.core.errors import InputError
from kataribe.core.files.atomic_writes import written_whole
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.site.backup import archive, layout
from kataribe.site.backup.snapshots import snapshot, writable_database


def save(path: Path, progress: Progress = SILENT) -> Outcome:
    """Write a backup. This works before `migrate` too, which is when an upgrade needs it."""
    if path.exists() and not (path.is_file() and (archive.is_backup(path) or not path.stat().st_size)):
        raise InputError("Something other than a backup has this name. Choose another.", source=str(path))
    try:
        with writable_database(path.parent):
            manifest = _empty_manifest()
            with (
                written_whole(path) as file,
                zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
            ):
                target.comment = archive.MARK
                _write_tables(target, manifest, path.parent, progress)
                _write_files(target)
                target.writestr(archive.MANIFEST, json.dumps(manifest))
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError("The file cannot be written ({reason}).", source=str(path), reason=reason) from error
    summary = gettext("Backed up {rows:,} rows to {path}. It holds the secret key, so keep it private.")
    return Outcome(
        summary.format(rows=sum(table["rows"] for table in manifest["tables"].values()), path=path)
    )


def _empty_manifest() -> archive.Manifest:
    migrations = layout.applied_migrations()
    if not migrations:
        raise InputError("There is nothing to back up. Is KATARIBE_HOME or DATABASE_URL right?")
    if not set(migrations) <= layout.known_migrations():
        raise InputError("A later version of Kataribe has used this database. Back it up with that version.")
    return archive.Manifest(
        format=archive.FORMAT,
        created=timezone.now().isoformat(timespec="seconds"),
        secret_key=str(settings.SECRET_KEY),
        migrations=migrations,
        tables={},
    )


def _write_tables(
    target: zipfile.ZipFile, manifest: archive.Manifest, scratch: Path, progress: Progress
) -> None:
    tables = [table for table in layout.tables(manifest["migrations"]) if table.is_kept]
    step, done = gettext("Writing the backup"), 0
    with snapshot(tables, scratch, progress) as read:
        for table in tables:
            before = done
            with target.open(archive.TABLES + table.name, "w", force_zip64=True) as member:
                for rows in read(table):
                    member.write(archive.line(rows))
                    done += len(rows)
                    progress(step, done)
            manifest["tables"][table.name] = {"columns": list(table.kinds), "rows": done - before}


def _write_files(target: zipfile.ZipFile) -> None:
    for path in layout.data_files():
        if archive.is_backup(path):  # Each would hold all the earlier ones.
            continue
        name = archive.FILES + path.relative_to(settings.KATARIBE_HOME).as_posix()
        # An upload goes when its job ends.
        with (
            suppress(FileNotFoundError),
            path.open("rb") as file,
            target.open(name, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)
