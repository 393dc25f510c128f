"""Bulk reads and writes in short pieces, so that neither holds up a worker's answer."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from functools import cache
from operator import attrgetter, methodcaller
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model, QuerySet
from django.db.models.constants import OnConflict

CHUNK_ROWS = 5000

Amount = TypeVar("Amount")
Stored = TypeVar("Stored", bound=Model)

_POLL_SECONDS = 0.11  # Just over the longest that a writer waiting for SQLite sleeps.
_writers = threading.RLock()
_last_pause: dict[str, Any] = {}


@contextmanager
def writing(bulk: bool = False) -> Iterator[None]:
    """A short transaction. SQLite makes waiting writers poll, which starves some, so threads queue here.

    `bulk` marks one of a long run of transactions.
    """
    # A thread that already has SQLite's lock must not wait for one that is waiting for it.
    queued = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _writers if queued else nullcontext(), transaction.atomic():
        started = time.monotonic()
        yield
        seconds = time.monotonic() - started
    if queued and bulk:
        _give_way(seconds)


def _give_way(seconds: float) -> None:
    """Leave SQLite to other processes half the time while they write, and look for them twice a second."""
    version, now = fetch("PRAGMA data_version"), time.monotonic()
    if version != _last_pause.get("version") or now > _last_pause["time"] + 0.5:
        time.sleep(_POLL_SECONDS if version == _last_pause.get("version") else max(seconds, _POLL_SECONDS))
        _last_pause.update(version=version, time=time.monotonic())


def chunks(queryset: QuerySet[Any], *fields: str, size: int = CHUNK_ROWS) -> Iterator[list[tuple[Any, ...]]]:
    """Rows of (pk, *fields) in key order. No cursor stays open between chunks."""
    rows = queryset.order_by("pk").values_list("pk", *fields)
    chunk = list(rows[:size])
    while chunk:
        yield chunk
        chunk = list(rows.filter(pk__gt=chunk[-1][0])[:size]) if len(chunk) == size else []


def scan(queryset: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    for chunk in chunks(queryset, *fields):
        yield from chunk


def insert(
    model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[object]], *, skip_known: bool = False
) -> int:
    """`bulk_create` for rows of plain values, without an object a row. Returns the number added."""
    ops = connection.ops
    conflict = OnConflict.IGNORE if skip_known else None
    columns = {field.name: str(field.column) for field in model._meta.concrete_fields}
    statement = "{} {} ({}) VALUES ({}) {}".format(
        ops.insert_statement(on_conflict=conflict),
        ops.quote_name(model._meta.db_table),
        ", ".join(ops.quote_name(columns[name]) for name in fields),
        marks(fields),
        ops.on_conflict_suffix_sql([], conflict, [], []),
    )
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)  # type: ignore[arg-type]
        return max(int(cursor.rowcount), 0)


def by_amount(amounts: Mapping[int, Amount]) -> Iterable[tuple[Amount, list[int]]]:
    """Ids grouped by their amount, since one UPDATE serves each group."""
    groups = defaultdict(list)
    for pk, amount in amounts.items():
        groups[amount].append(pk)
    return groups.items()


def execute(statement: str, *values: Any) -> int:
    """For the few statements on which the ORM would spend more than the database does."""
    return int(_run(statement, values, attrgetter("rowcount")))


def fetch(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    return list(_run(statement, values, methodcaller("fetchall")))


def _run(statement: str, values: Sequence[Any], result: Callable[[Any], Any]) -> Any:
    """On the driver's own cursor. PostgreSQL would take longer to plan these than to run them."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    if database.connection is None:
        database.ensure_connection()
    with database.wrap_database_errors:
        if database.vendor == "sqlite":
            return result(database.connection.execute(statement.replace("%s", "?"), values))
        database.connection.prepare_threshold = 0  # Django's own cursors never prepare.
        return result(database.Database.Cursor(database.connection).execute(statement, values))


def marks(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))


def stamp(moment: datetime) -> Any:
    """A time as a value of a plain statement."""
    return connection.ops.adapt_datetimefield_value(moment)


def by_id(model: type[Stored], pk: int, lock: bool = False) -> Stored:
    """Like `get(pk=pk)`, with the query compiled only once."""
    statement, columns = _selection(model, lock)
    for values in fetch(statement, pk):
        converted = []
        for value, (column, converters) in zip(values, columns, strict=True):
            for convert in converters:
                value = convert(value, column, connection)
            converted.append(value)
        return model.from_db(
            connection.alias, [field.attname for field in model._meta.concrete_fields], converted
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
