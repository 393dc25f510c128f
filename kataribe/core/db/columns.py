"""Moving millions of rows between the database and NumPy, without a Python object for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import FloatField, Model, QuerySet
from numpy.typing import NDArray

from kataribe.core.db.bulk import insert
from kataribe.core.db.sql import joining

Columns = NDArray[np.void]  # Rows of integers, whose columns are read by name.
_ROWS_A_READ = 20_000


def read_numbers(queryset: QuerySet[Any], *fields: str) -> Columns:
    """Return the rows in key order, with the column `pk` and one for each field, which may not be null.

    The database joins each column into one text, which is twice as quick as fetching rows.
    """
    names = ("pk", *fields)
    rows, places = queryset.order_by("pk").values_list(*names), [f"c{at}" for at in range(len(names))]
    joined = ", ".join(f"{joining()}(CAST({place} AS TEXT), ',')" for place in places)
    parts, last = [np.empty((0, len(names)), np.int64)], 0
    while True:
        select, values = rows.filter(pk__gt=last)[:_ROWS_A_READ].query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(f"WITH part ({', '.join(places)}) AS ({select}) SELECT {joined} FROM part", values)
            texts = cursor.fetchone()
        part = np.column_stack([np.fromstring(text or "", np.int64, sep=",") for text in texts])
        parts.append(part[part[:, 0].argsort(kind="stable")])
        if len(part) < _ROWS_A_READ:
            return np.concatenate(parts).view([(name, np.int64) for name in names])[:, 0]
        last = int(parts[-1][-1, 0])


def insert_columns(
    model: type[Model], columns: Mapping[str, NDArray[Any]], *, skip_known: bool = False, **same: int
) -> int:
    """Add a row for each element of these columns, in which NaN stands for null."""
    cells: dict[str, list[Any]] = {}
    for name, column in columns.items():
        if not len(column):
            return 0
        if column.dtype.kind in "bi" and column.min() == column.max() and cells:
            same[name] = column[0].item()
        elif column.dtype.kind != "f":
            cells[name] = column.tolist()
        elif not (missing := np.isnan(column)).all():
            if not isinstance(model._meta.get_field(name), FloatField):
                column = np.nan_to_num(column).astype(int)
            cells[name] = (np.where(missing, np.array(None), column) if missing.any() else column).tolist()
    return insert(model, list(cells), zip(*cells.values(), strict=True), skip_known=skip_known, **same)
