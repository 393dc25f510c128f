"""What an account may see of the archive. A reader sees nothing of a restricted tale."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet

from motifs.models import Collection, Label, Tale

_WORKING_TABLES = ("decisions", "suggestions", "type-suggestions")


def tales(user: Any, chosen: QuerySet[Tale] | None = None) -> QuerySet[Tale]:
    chosen = Tale.objects.all() if chosen is None else chosen
    return chosen.filter(restricted=False) if user.is_reader else chosen


def exported(user: Any, table: str, chosen: QuerySet[Tale]) -> QuerySet[Tale]:
    """Return the tales of an export. A reader gets what was concluded, and no rejections or suggestions."""
    if user.is_reader and table in _WORKING_TABLES:
        raise PermissionDenied
    return tales(user, chosen)


def labels(user: Any, chosen: QuerySet[Label]) -> QuerySet[Label]:
    if user.is_reader:
        return chosen.exclude(tale__in=Tale.objects.filter(restricted=True).values("pk"))
    return chosen


def collections(user: Any) -> QuerySet[Collection]:
    """A command or a job has no user."""
    if user and user.is_reader:
        return Collection.objects.filter(Exists(tales(user).filter(collection=OuterRef("pk"))))
    return Collection.objects.all()
