"""Plain SQL, for the few statements on which the ORM would spend more than the database does."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections
from django.db.models import Model

Stored = TypeVar("Stored", bound=Model)
Statement = tuple[str, *tuple[Any, ...]]  # Its text and its values.

# PostgreSQL plans by statistics that know nothing of a campaign published a moment ago, and would then read
# a million tasks for each lease. JIT is off because a forbidden step that cannot be avoided looks costly.
_BY_INDEX = "BEGIN; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off;" + "".join(
    f"SET LOCAL enable_{step} = off;" for step in ("seqscan", "bitmapscan", "sort", "hashjoin", "mergejoin")
)


def follow_indexes() -> None:
    """First in a transaction that touches few rows. It goes with BEGIN, and so costs no round trip."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql":
        with database.wrap_database_errors:
            database.connection.pgconn.exec_(_BY_INDEX.encode())


def execute(statement: str, *values: Any) -> int:
    """Returns the number of rows changed."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    with database.wrap_database_errors:
        return int(_cursor_after(database, statement, values).rowcount)


def execute_together(statements: Sequence[Statement]) -> None:
    """Changes to different rows, of which none reads another's result. PostgreSQL takes them in one go."""
    if len(statements) < 2 or connection.vendor == "sqlite":
        for statement in statements:
            execute(*statement)
        return
    *others, last = (text for text, *_ in statements)
    steps = ", ".join(f"step{number} AS ({text})" for number, text in enumerate(others))
    execute(f"WITH {steps} {last}", *(value for _, *values in statements for value in values))


def fetch(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    """For statements that only read."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.connection and not (database.health_check_done or database.in_atomic_block):
        # A request's first read serves as the check that its connection is still alive.
        with suppress(OperationalError, InterfaceError), database.wrap_database_errors:
            rows = _cursor_after(database, statement, values).fetchall()
            database.health_check_done = True
            return list(rows)
        database.close_if_health_check_failed()
    with database.wrap_database_errors:
        return list(_cursor_after(database, statement, values).fetchall())


def _cursor_after(database: Any, statement: str, values: Sequence[Any]) -> Any:
    """The driver's own cursor. PostgreSQL would take longer to plan these than to run them."""
    if database.connection is None:
        database.ensure_connection()
    if database.vendor == "sqlite":
        return database.connection.execute(statement.replace("%s", "?"), values)
    database.connection.prepare_threshold = 0  # Django's own cursors never prepare.
    return database.Database.Cursor(database.connection).execute(statement, values)


def marks(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))


def joining() -> str:
    """The name of the SQL aggregate that joins texts."""
    return "GROUP_CONCAT" if connection.vendor == "sqlite" else "STRING_AGG"


def stamp(moment: datetime) -> Any:
    """A time as a value of a plain statement."""
    return connection.ops.adapt_datetimefield_value(moment)


def update(row: Model, **values: Any) -> None:
    """Set fields of a row, in the database and on the object."""
    database = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [row._meta.get_field(name) for name in values]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    stored = [field.get_db_prep_save(values[field.name], database) for field in fields]
    execute(f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", *stored, row.pk)
    vars(row).update(values)


def by_id(model: type[Stored], pk: int, lock: bool = False) -> Stored:
    """Like `get(pk=pk)`, with the query compiled only once."""
    statement, columns = _selection(model, lock)
    database = connections[DEFAULT_DB_ALIAS]
    for values in fetch(statement, pk):
        converted = []
        for value, (column, converters) in zip(values, columns, strict=True):
            for convert in converters:
                value = convert(value, column, database)
            converted.append(value)
        return model.from_db(
            database.alias, [field.attname for field in model._meta.concrete_fields], converted
        )
    raise ObjectDoesNotExist


@cache
def _selection(model: type[Model], lock: bool) -> tuple[str, list[tuple[Any, list[Any]]]]:
    rows = model._default_manager.filter(pk=1).order_by()
    statement, _ = (rows.select_for_update(no_key=True) if lock else rows).query.sql_with_params()
    columns: list[Any] = [field.cached_col for field in model._meta.concrete_fields]
    return statement, [
        (c, connection.ops.get_db_converters(c) + c.get_db_converters(connection)) for c in columns
    ]
