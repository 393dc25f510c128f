"""Bulk reads and writes in short pieces, so that neither holds up a worker's answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.constants import OnConflict

CHUNK_ROWS = 5000

Amount = TypeVar("Amount")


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
        ", ".join(["%s"] * len(fields)),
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
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return int(cursor.rowcount)


def fetch(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())
