"""Reading every table as it was at one moment, while others go on writing."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.utils.translation import gettext

from kataribe.core.jobs.progress import Progress
from kataribe.site.backup.archive import Rows
from kataribe.site.backup.databases import connected_to
from kataribe.site.backup.layout import Table

Reader = Callable[[Table], Iterator[Rows]]
_LOG = "backup_changes"
_CHANGES_A_STEP = 5000


@contextmanager
def writable_database(scratch: Path) -> Iterator[None]:
    """Work on a copy of an SQLite database that is read-only, since SQLite may write even to open one."""
    live = Path(connection.settings_dict["NAME"])
    if connection.vendor != "sqlite" or not live.exists() or _is_writable(live):
        yield
        return
    with tempfile.TemporaryDirectory(dir=scratch, prefix=".") as folder:
        copy = Path(folder, live.name)
        try:  # Under SQLite's locks, because a server with more rights may be using it.
            source = sqlite3.connect(f"{live.absolute().as_uri()}?mode=ro", timeout=30, uri=True)
            with closing(source), closing(sqlite3.connect(copy)) as target:
                source.backup(target)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise
            # It has a journal to recover or a log to index, so nobody has it open.
            for end in ("", "-journal", "-wal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{live}{end}", f"{copy}{end}")
        with connected_to(copy):
            yield


def _is_writable(database: Path) -> bool:
    return os.access(database, os.W_OK) and os.access(database.parent, os.W_OK)


@contextmanager
def snapshot(tables: Sequence[Table], scratch: Path, progress: Progress) -> Iterator[Reader]:
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield lambda table: _batches(connection.chunked_cursor(), table, table.quoted)
        return
    live = sqlite3.connect(connection.settings_dict["NAME"], timeout=30, isolation_level=None)
    with tempfile.TemporaryDirectory(dir=scratch, prefix=".") as folder, closing(live):
        schema = "main"
        if live.execute("PRAGMA journal_mode").fetchone()[0] != "wal" and _copied(
            live, tables, Path(folder, "copy"), progress
        ):
            schema = "copy"
        live.execute("BEGIN")
        yield lambda table: _batches(live.cursor(), table, f"{schema}.{table.quoted}")


def _batches(cursor: Any, table: Table, source: str) -> Iterator[Rows]:
    with closing(cursor):
        cursor.execute(f"SELECT {table.columns} FROM {source}")
        size = table.batch
        while rows := cursor.fetchmany(size):
            yield rows


def _copied(live: sqlite3.Connection, tables: Sequence[Table], path: Path, progress: Progress) -> bool:
    """Copy the rows in short steps, while triggers note which ones to copy again.

    Without a write-ahead log a reader holds up every writer, and SQLite's own backup restarts after each
    write. Return False if the database cannot be written: nobody is answering, so a long read does no harm.
    """
    from filelock import FileLock

    with FileLock(Path(connection.settings_dict["NAME"]).with_name(".backup.lock")):
        try:
            _set_triggers(live, tables)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise
            return False
        try:
            live.execute("ATTACH ? AS copy", [str(path)])
            live.executescript("PRAGMA copy.journal_mode=MEMORY; PRAGMA copy.synchronous=OFF")
            for done, table in enumerate(tables):
                progress(gettext("Copying the database"), done, len(tables))
                _copy(live, table)
            _catch_up(live, tables)
        finally:
            with suppress(sqlite3.OperationalError):  # They lapse by themselves.
                _set_triggers(live, [])
    return True


def _set_triggers(live: sqlite3.Connection, tables: Sequence[Table]) -> None:
    """Replace the triggers that note changes. Those of a backup that was killed stop after a day."""
    with live:
        live.execute("BEGIN IMMEDIATE")
        earlier = "SELECT name FROM main.sqlite_master WHERE type = 'trigger' AND name GLOB ?"
        for (name,) in live.execute(earlier, [f"{_LOG}_*"]).fetchall():
            live.execute(f"DROP TRIGGER main.{name}")
        live.execute(f"DROP TABLE IF EXISTS main.{_LOG}")
        if tables:
            live.execute(f"CREATE TABLE main.{_LOG} (place INTEGER, id INTEGER)")
        (end,) = live.execute("SELECT julianday('now') + 1").fetchone()
        for place, table in enumerate(tables):
            for event, rows in {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}.items():
                changed = " UNION ".join(f"SELECT {place}, {row}.rowid" for row in rows)
                live.execute(
                    f"CREATE TRIGGER main.{_LOG}_{place}_{event} AFTER {event} ON {table.quoted}"
                    f" WHEN julianday('now') < {end} BEGIN INSERT INTO {_LOG} {changed}; END"
                )


def _copying(table: Table) -> str:
    return f"INSERT INTO copy.{table.quoted} SELECT rowid, {table.columns} FROM main.{table.quoted}"


def _copy(live: sqlite3.Connection, table: Table) -> None:
    live.execute(f"CREATE TABLE copy.{table.quoted} (_row INTEGER PRIMARY KEY, {table.columns})")
    step, last = f"{_copying(table)} WHERE rowid > ? ORDER BY rowid LIMIT {table.batch}", -(2**63)
    while (copied := live.execute(step, [last])).rowcount == table.batch:
        last = copied.lastrowid or 0


def _catch_up(live: sqlite3.Connection, tables: Sequence[Table]) -> None:
    """Copy the changed rows again. After the last step, the copy equals the database at that moment."""
    span = f"FROM main.{_LOG} WHERE rowid > :seen AND rowid <= :seen + {_CHANGES_A_STEP}"
    seen, more = 0, True
    while more:
        with live:
            live.execute("BEGIN")
            for (place,) in live.execute(f"SELECT DISTINCT place {span}", {"seen": seen}).fetchall():
                changed = f"WHERE rowid IN (SELECT id {span} AND place = {place})"
                live.execute(f"DELETE FROM copy.{tables[place].quoted} {changed}", {"seen": seen})
                live.execute(f"{_copying(tables[place])} {changed}", {"seen": seen})
            seen += _CHANGES_A_STEP
            more = live.execute(f"SELECT 1 FROM main.{_LOG} WHERE rowid > ? LIMIT 1", [seen]).fetchone()
