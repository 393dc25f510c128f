"""Bulk reads and writes in short pieces, so that neither holds up a worker's answer."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from typing import Any, TypeVar

from django.db import IntegrityError, connection, transaction
from django.db.models import Model, QuerySet
from django.db.models.constants import OnConflict

from kataribe.core.db import locks
from kataribe.core.db.sql import execute, fetch, marks
from kataribe.core.files.table_writing import batched

CHUNK_ROWS = 5000

Amount = TypeVar("Amount")

_WORTH_TRYING_COPY = 20
_ROWS_A_STATEMENT = 250
_PAGES_UNNOTICED = 100
_POLL_SECONDS = 0.11  # Just over the longest that a writer waiting for SQLite sleeps.
_last_pause: dict[str, Any] = {}


@contextmanager
def writing(bulk: bool = False) -> Iterator[None]:
    """Open a short transaction. With `bulk` it is one of a long run, and lets other writers in afterwards."""
    # A thread that already has SQLite's lock must not wait for one that is waiting for it.
    database = transaction.get_connection()
    outermost = not database.in_atomic_block
    queued = outermost and database.vendor == "sqlite"
    with locks.sqlite_turn() if queued else nullcontext(), transaction.atomic():
        started = time.monotonic()
        yield
        seconds = time.monotonic() - started
        awaited = bulk and outermost and not queued and locks.is_awaited()
    if queued and bulk:
        _give_way(seconds)
    elif awaited:
        time.sleep(seconds)


def _give_way(seconds: float) -> None:
    """Leave SQLite to other processes half the time while they write, and look for them twice a second."""
    version, now = fetch("PRAGMA data_version"), time.monotonic()
    if version != _last_pause.get("version") or now > _last_pause["time"] + 0.5:
        time.sleep(_POLL_SECONDS if version == _last_pause.get("version") else max(seconds, _POLL_SECONDS))
        _last_pause.update(version=version, time=time.monotonic())


def chunks(queryset: QuerySet[Any], *fields: str, size: int = CHUNK_ROWS) -> Iterator[list[tuple[Any, ...]]]:
    """Yield lists of (pk, *fields) in key order. No cursor stays open between chunks."""
    rows = queryset.order_by("pk").values_list("pk", *fields)
    chunk = list(rows[:size])
    while chunk:
        yield chunk
        chunk = list(rows.filter(pk__gt=chunk[-1][0])[:size]) if len(chunk) == size else []


def scan(queryset: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    for chunk in chunks(queryset, *fields):
        yield from chunk


def insert(
    model: type[Model],
    fields: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    skip_known: bool = False,
    **same: int,
) -> int:
    """Add rows of plain values, with the `same` numbers in each, and return how many were added.

    This is several times faster than `bulk_create`, which builds an object for each row.
    """
    ops, rows = connection.ops, list(rows)
    columns = {field.name: ops.quote_name(str(field.column)) for field in model._meta.concrete_fields}
    table = (
        f"{ops.quote_name(model._meta.db_table)} ({', '.join(columns[name] for name in [*fields, *same])})"
    )
    if connection.vendor == "postgresql" and len(rows) >= (_WORTH_TRYING_COPY if skip_known else 1):
        # COPY is several times faster but cannot pass over a row, and most batches have none to pass over.
        with (
            suppress(IntegrityError) if skip_known else nullcontext(),
            transaction.atomic(savepoint=skip_known),
        ):
            _copy(table, rows, tuple(same.values()))
            transaction.on_commit(lambda: refresh_statistics(model, growth=2))
            return len(rows)
    conflict = OnConflict.IGNORE if skip_known else None
    start = f"{ops.insert_statement(on_conflict=conflict)} {table} VALUES"
    row = f"({', '.join([marks(fields), *map(str, same.values())])})"
    end = ops.on_conflict_suffix_sql([], conflict, [], [])
    return sum(
        execute(f"{start} {', '.join([row] * len(batch))} {end}", *chain.from_iterable(batch))
        for batch in batched(rows, _ROWS_A_STATEMENT)
    )


def _copy(table: str, rows: list[Sequence[Any]], same: tuple[int, ...]) -> None:
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {table} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row((*row, *same) if same else row)


def refresh_statistics(model: type[Model], growth: float = 1) -> None:
    """Tell PostgreSQL of a bulk load. It would notice a minute late, and till then sort it for each chunk."""
    if connection.vendor == "postgresql":
        table = model._meta.db_table
        pages = "SELECT pg_relation_size(oid) / 8192, relpages FROM pg_class WHERE oid = CAST(%s AS regclass)"
        [(now, known)] = fetch(pages, table)
        if now > known * growth + _PAGES_UNNOTICED:
            with connection.cursor() as cursor:
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def add_to(model: type[Model], column: str, amounts: Mapping[int, int]) -> None:
    """Raise a counter in the rows with these ids. The ORM would take longer to build the statements."""
    for amount, ids in by_amount(amounts):
        statement = f"UPDATE {model._meta.db_table} SET {column} = {column} + %s WHERE id IN ({marks(ids)})"
        execute(statement, amount, *ids)


def by_amount(amounts: Mapping[int, Amount]) -> Iterable[tuple[Amount, list[int]]]:
    """Group ids by their amount, since one UPDATE serves each group."""
    groups = defaultdict(list)
    for pk, amount in amounts.items():
        groups[amount].append(pk)
    return groups.items()
