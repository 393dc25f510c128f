"""What an account may see of the archive. A reader sees nothing of a restricted tale."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet

from motifs.models import Collection, FieldValue, Label, Tale
from motifs.review import blinding
from motifs.tales import fields

_WORKING_TABLES = ("decisions", "suggestions", "type-suggestions")


def tales(user: Any, chosen: QuerySet[Tale] | None = None) -> QuerySet[Tale]:
    chosen = Tale.objects.all() if chosen is None else chosen
    return chosen.filter(restricted=False) if user.is_reader else chosen


def exported(user: Any, table: str, chosen: QuerySet[Tale]) -> QuerySet[Tale]:
    """Return the tales of an export. A reader gets what was concluded, and no rejections or suggestions."""
    if user.is_reader and table in _WORKING_TABLES:
        raise PermissionDenied
    blinding.end_for_download(chosen, user.get_username())
    return tales(user, chosen)


def labels(user: Any, chosen: QuerySet[Label]) -> QuerySet[Label]:
    """Leave out the labels of restricted tales for a reader, and those of a blind review for a reviewer."""
    hidden = _restricted() if user.is_reader else blinding.hidden_from(user.get_username())
    return chosen.exclude(tale__in=hidden)


def collections(user: Any) -> QuerySet[Collection]:
    """Return the collections that the user may see. A command or a job has no user, and sees all."""
    if user and user.is_reader:
        return Collection.objects.filter(Exists(tales(user).filter(collection=OuterRef("pk"))))
    return Collection.objects.all()


def field_names(user: Any) -> dict[str, str]:
    """Return the fields to filter by. A reader gets none that only restricted tales have."""
    names = fields.names()
    if not (user and user.is_reader):
        return names
    elsewhere = FieldValue.objects.filter(name=OuterRef("name")).exclude(tale__in=_restricted())
    theirs = FieldValue.objects.filter(~Exists(elsewhere), tale__in=_restricted()).exclude(
        name__in=fields.TITLES
    )
    secret = set(theirs.values_list("name", flat=True))
    return {name: title for name, title in names.items() if name not in secret}


def _restricted() -> QuerySet[Tale, Any]:
    return Tale.objects.filter(restricted=True).values("pk")
