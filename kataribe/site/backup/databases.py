"""Replacing a whole database, all or nothing."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from kataribe.core.db.bulk import insert
from kataribe.core.db.sql import fetch
from kataribe.site.backup import layout
from kataribe.site.backup.archive import Rows
from kataribe.site.backup.layout import Migration, Table

# These list the indexes that are not part of a table's definition.
_SQLITE_INDEXES = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
_POSTGRES_INDEXES = """
    SELECT indexname, indexdef FROM pg_indexes
    WHERE schemaname = current_schema() AND tablename = ANY(%s)
    AND indexname NOT IN (SELECT conname FROM pg_constraint)
"""


@contextmanager
def replacement(migrations: Sequence[Migration], tables: Sequence[Table], scratch: Path) -> Iterator[None]:
    """Make empty tables as these migrations left them. They replace the present ones on success."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            _drop_tables()
            _build(migrations, tables)
            with _without_foreign_keys(tables), _without_indexes(_POSTGRES_INDEXES, [t.name for t in tables]):
                yield
            _execute(connection.ops.sequence_reset_sql(no_style(), [table.model for table in tables]))
            _execute(f"ANALYZE {table.quoted}" for table in tables)
        return
    live, draft = connection.settings_dict["NAME"], scratch / ".database"
    with connected_to(draft):
        _execute(["PRAGMA synchronous=OFF"])
        _build(migrations, tables)
        with connection.constraint_checks_disabled(), transaction.atomic():
            with _without_indexes(_SQLITE_INDEXES):
                yield
            connection.check_constraints()
    _take_over(draft, Path(live))


def load(table: Table, columns: Sequence[str], batches: Iterable[Rows]) -> int:
    names = {field.column: field.name for field in table.model._meta.concrete_fields}
    return sum(insert(table.model, [names[column] for column in columns], rows) for rows in batches)


def _execute(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _drop_tables() -> None:
    """Drop only Kataribe's tables, since the database may hold others."""
    applied = set(layout.applied_migrations()) & layout.known_migrations()
    names = [table.quoted for table in layout.tables(applied)] + [MigrationRecorder.Migration._meta.db_table]
    _execute(["SET LOCAL lock_timeout = '30s'", f"DROP TABLE IF EXISTS {', '.join(names)} CASCADE"])


def _build(migrations: Sequence[Migration], tables: Sequence[Table]) -> None:
    """Create the tables with no rows. The executor, unlike `migrate`, installs no built-in ones."""
    executor = MigrationExecutor(connection)
    nodes = executor.loader.graph.node_map
    earlier = {parent.key for key in migrations for parent in nodes[key].parents if parent.key[0] == key[0]}
    executor.migrate([key for key in migrations if key not in earlier])
    connection.check_constraints()  # PostgreSQL empties no table that has checks pending.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), [table.name for table in tables]))


@contextmanager
def _without_foreign_keys(tables: Sequence[Table]) -> Iterator[None]:
    """Drop the foreign keys for the block. PostgreSQL checks a new key much faster than a standing one."""
    keys = fetch(
        "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint"
        " WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
        [table.quoted for table in tables],
    )
    _execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}" for table, name, _ in keys)
    yield
    _execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {rule}" for table, name, rule in keys)


@contextmanager
def _without_indexes(listing: str, *values: object) -> Iterator[None]:
    """Drop the indexes for the block, since building one at once is faster than a row at a time."""
    indexes = fetch(listing, *values)
    _execute(f"DROP INDEX {connection.ops.quote_name(name)}" for name, _ in indexes)
    yield
    _execute(definition for _, definition in indexes)


@contextmanager
def connected_to(path: Path) -> Iterator[None]:
    live = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = path
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = live


def _take_over(draft: Path, live: Path) -> None:
    """Copy the draft over the live database through SQLite, since that may have a journal or a reader."""
    try:
        with closing(sqlite3.connect(draft)) as source, closing(sqlite3.connect(live, timeout=30)) as target:
            source.backup(target)
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
        for end in ("", "-journal", "-wal", "-shm"):  # Set aside, in case something can be saved from it.
            if (ruin := Path(f"{live}{end}")).exists():
                ruin.replace(live.with_name(f".damaged-{ruin.name}"))
        _take_over(draft, live)


def is_corruption(error: BaseException) -> bool:
    name = getattr(error.__cause__ or error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
