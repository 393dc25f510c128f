"""Running hand-written SQL, for the few statements on which the ORM would spend more than the database does.

Statements go through Django's cursor wrapper, so `execute_wrapper` and query counts see them.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections

Statement = tuple[str, *tuple[Any, ...]]  # Its text and its values.


def fetch(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with _cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def execute(statement: str, *values: Any) -> int:
    """Run a statement and return the number of rows that it changed."""
    with _cursor() as cursor:
        cursor.execute(statement, values)
        return int(cursor.rowcount)


def execute_together(statements: Sequence[Statement]) -> None:
    """Run changes to different rows, of which none reads another's result. PostgreSQL takes them as one."""
    if len(statements) < 2 or connection.vendor == "sqlite":
        for statement in statements:
            execute(*statement)
        return
    *others, last = (text for text, *_ in statements)
    steps = ", ".join(f"step{number} AS ({text})" for number, text in enumerate(others))
    execute(f"WITH {steps} {last}", *(value for _, *values in statements for value in values))


def _cursor() -> Any:
    """Return a cursor that prepares its statements. PostgreSQL takes longer to plan them than to run them."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    cursor = database.cursor()
    if database.vendor == "postgresql":
        database.connection.prepare_threshold = 0  # The ORM's cursors bind on the client, and never prepare.
        cursor.cursor = database.Database.Cursor(database.connection)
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
