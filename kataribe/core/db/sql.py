"""Running hand-written SQL, for the few statements on which the ORM would spend more than the database does.

`execute_wrapper` and query counts see these statements, as they see the ORM's.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections

Statement = tuple[str, *tuple[Any, ...]]  # Its text and its values.


def fetch(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    """Run a statement and return its rows."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.wrap_database_errors:
        return list(_run(database, statement, values).fetchall())


def fetch_first_in_request(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    """Run a read in place of Django's check that the connection is alive, which saves a round trip."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if not (database.health_check_done or database.in_atomic_block):
        database.health_check_done = True
        with suppress(OperationalError, InterfaceError):
            return fetch(statement, *values)
        database.health_check_done = False
    return fetch(statement, *values)


def execute(statement: str, *values: Any) -> int:
    """Run a statement and return the number of rows that it changed."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.wrap_database_errors:
        return int(_run(database, statement, values).rowcount)


def execute_together(statements: Sequence[Statement]) -> None:
    """Run changes to different rows, of which none reads another's result. PostgreSQL takes them as one."""
    if len(statements) < 2 or connection.vendor == "sqlite":
        for statement in statements:
            execute(*statement)
        return
    *others, last = (text for text, *_ in statements)
    steps = ", ".join(f"step{number} AS ({text})" for number, text in enumerate(others))
    execute(f"WITH {steps} {last}", *(value for _, *values in statements for value in values))


def _run(database: Any, statement: str, values: Sequence[Any]) -> Any:
    """Run a statement and return its cursor. Django's wrapper is used whenever something listens to it."""
    database.close_if_health_check_failed()
    database.validate_no_broken_transaction()
    if database.connection is None:
        database.ensure_connection()
    watched = database.execute_wrappers or database.queries_logged
    if database.vendor == "postgresql":
        # Planning takes longer than running, so these are prepared. The ORM's cursors never prepare.
        database.connection.prepare_threshold = 0
        cursor = getattr(database, "sql_cursor", None)  # Making one costs as much as running it.
        if cursor is None or cursor.connection is not database.connection:
            cursor = database.sql_cursor = database.Database.Cursor(database.connection)
    elif watched:
        cursor = database.create_cursor()
    else:
        return database.connection.execute(statement.replace("%s", "?"), values)
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    (wrap(cursor) if watched else cursor).execute(statement, values)
    return cursor


def marks(values: Sequence[object]) -> str:
    """Return a placeholder for each value."""
    return ", ".join(["%s"] * len(values))


def joining() -> str:
    """Return the name of the SQL aggregate that joins texts."""
    return "GROUP_CONCAT" if connection.vendor == "sqlite" else "STRING_AGG"


def stamp(moment: datetime) -> Any:
    """Return a time in the form that the database stores."""
    return connection.ops.adapt_datetimefield_value(moment)
