"""Changing one row."""

from typing import Any

from django.db.models import Model


def update(row: Model, **values: Any) -> None:
    """Set fields of a row, in the database and on the object."""
    type(row)._default_manager.filter(pk=row.pk).update(**values)
    vars(row).update(values)
