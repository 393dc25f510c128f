"""Restoring a backup, into either kind of database."""

import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, DataError, IntegrityError
from django.utils.translation import gettext, gettext_noop

from kataribe.core import audit
from kataribe.core.errors import InputError
from kataribe.core.imports import uploads
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.sources import reading
from kataribe.site.backup import archive, databases, layout
from kataribe.site.configuration import secret

# These tables have rows in an unused installation too. Adding to them takes an account, which counts as data.
_FILLED_WHEN_NEW = (
    *("auth_permission", "django_", "core_auditevent"),
    *("crowd_question", "crowd_check", "crowd_item", "annotation_feature", "motifs_workspace"),
)


def restore(path: Path, overwrite: bool = False, progress: Progress = SILENT) -> Outcome:
    name, home = str(path), settings.KATARIBE_HOME
    if not overwrite and _holds_data():
        raise InputError("This installation already holds data. Add --overwrite to replace all of it.")
    try:
        with (
            reading(name),
            zipfile.ZipFile(path) as source,
            tempfile.TemporaryDirectory(dir=home, prefix=".") as folder,
        ):
            manifest = archive.manifest_of(source, name)
            if not set(manifest["migrations"]) <= layout.known_migrations():
                raise archive.too_new(name)
            files = _unpack(source, Path(folder))
            _load(source, manifest, Path(folder), progress)
            secret.adopt(home, manifest["secret_key"])
            for inner in files:
                (home / inner).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, inner).replace(home / inner)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RuntimeError, DataError, IntegrityError) as error:
        raise InputError(
            "The backup is damaged, so nothing was changed ({reason}).", source=name, reason=error
        ) from error
    except (DatabaseError, sqlite3.Error) as error:
        raise InputError("The database failed, so nothing was changed ({reason}).", reason=error) from error
    progress(gettext("Bringing the data up to date"))
    call_command("migrate", verbosity=0)
    uploads.share_all()
    audit.record(gettext_noop("Restored a backup"), manifest["created"])
    return Outcome(_summary(manifest))


def _holds_data() -> bool:
    try:
        applied = set(layout.applied_migrations())
        return not applied <= layout.known_migrations() or any(
            table.model._base_manager.exists()
            for table in layout.tables(applied)
            if table.is_kept and not table.name.startswith(_FILLED_WHEN_NEW)
        )
    except DatabaseError as error:
        if databases.is_corruption(error):
            return True
        raise


def _unpack(source: zipfile.ZipFile, folder: Path) -> list[Path]:
    files = {inner: member for member, inner in archive.files_of(source) if layout.is_data(inner)}
    for inner, member in files.items():
        (folder / inner).parent.mkdir(parents=True, exist_ok=True)
        with source.open(member) as packed, (folder / inner).open("wb") as file:
            shutil.copyfileobj(packed, file)
    return list(files)


def _load(source: zipfile.ZipFile, manifest: archive.Manifest, scratch: Path, progress: Progress) -> None:
    tables, listed = layout.tables(manifest["migrations"]), manifest["tables"]
    kept = [table for table in tables if table.is_kept]
    if not kept or set(listed) != {table.name for table in kept}:
        raise ValueError("its tables are not those of its version")
    step, done, total = gettext("Restoring"), 0, sum(table["rows"] for table in listed.values())

    def batches(table: layout.Table) -> Iterator[archive.Rows]:
        nonlocal done
        kinds = [table.kinds[column] for column in listed[table.name]["columns"]]
        binary = [place for place, kind in enumerate(kinds) if kind == "BinaryField"]
        for rows in archive.batches(source, table.name, binary):
            done += len(rows)
            progress(step, done, total)
            yield rows

    with databases.replacement(manifest["migrations"], tables, scratch):
        for table in kept:
            contents = listed[table.name]
            if set(contents["columns"]) != set(table.kinds):
                raise ValueError(f"{table.name} has other columns")
            if databases.load(table, contents["columns"], batches(table)) != contents["rows"]:
                raise ValueError(f"{table.name} lacks rows")


def _summary(manifest: archive.Manifest) -> str:
    summary = gettext("Restored {rows:,} rows from the backup of {time}.").format(
        rows=sum(table["rows"] for table in manifest["tables"].values()), time=manifest["created"]
    )
    if settings.KATARIBE_SECRET_KEY not in ("", manifest["secret_key"]):
        summary += " " + gettext(
            "KATARIBE_SECRET_KEY differs from the backup's key, so people must sign in again."
            " Unset it to use the backup's."
        )
    return summary
