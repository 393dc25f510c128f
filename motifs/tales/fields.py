"""A tale's fields and its other metadata: saving them, and finding tales by any of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F, Max, Q, QuerySet
from django.db.models.lookups import In
from django.utils.translation import gettext_lazy as _

from kataribe.core.db.bulk import insert
from kataribe.core.db.sql import fetch
from motifs.folding import fold, query_words
from motifs.models import Collection, FieldValue, Tale
from motifs.tales import dates, headings, translations
from motifs.tales.records import metadata_text

TITLES = {
    "place": _("Place"),
    "narrator": _("Narrator"),
    "collector": _("Collector"),
    "date": _("Date recorded"),
    "genre": _("Genre"),
    "pages": _("Pages"),
    "language": _("Language"),
    "source": _("Source"),
}
_OTHER_TITLES = {"footnotes": _("Footnotes"), "endnotes": _("Endnotes"), "text boxes": _("Text boxes")}
_LONGEST = 200
# It steps from name to name in the index, where DISTINCT would read every tale's values.
_NAMES = """
WITH RECURSIVE names (name) AS (
    SELECT MIN(name) FROM motifs_fieldvalue
    UNION ALL SELECT (SELECT MIN(name) FROM motifs_fieldvalue WHERE name > names.name)
    FROM names WHERE name IS NOT NULL
) SELECT name FROM names WHERE name IS NOT NULL
"""


def title(name: str) -> str:
    return str((TITLES | _OTHER_TITLES).get(name, name))


def names() -> dict[str, str]:
    """Return the title of every field, and of all other metadata that some tale has, by name."""
    used = [name for (name,) in fetch(_NAMES)]
    return {name: title(name) for name in [*TITLES, *used]}


def select(collection: Collection | None = None, where: Mapping[str, str] | None = None) -> QuerySet[Tale]:
    """Select the tales of a collection, or of all, whose fields or other metadata match, in their order.

    A value matches where all its words occur, and one in quotation marks must be the whole value. A date
    matches the tales whose dates may fall within it. `restricted` takes yes or no.
    """
    tales = Tale.objects.filter(collection=collection) if collection else Tale.objects.all()
    for name, value in (where or {}).items():
        if value.strip():
            tales = tales.filter(_matching(name, value.strip()))
    return tales


def take_filters(given: dict[str, Any]) -> dict[str, str]:
    """Take the filters of `select` out of a request's values. `field` and `value` give any other field."""
    where = {name: given.pop(name, "") for name in headings.NAMES}
    field, value = given.pop("field", ""), given.pop("value", "")
    return {name: value for name, value in (where | {field: value}).items() if name and value}


def _matching(name: str, value: str) -> Q:
    if name == "restricted":
        return Q(restricted=headings.yes_or_no(value) is not False)
    values = FieldValue.objects.filter(name=name[:_LONGEST])
    if len(value) > 2 and value[0] == value[-1] == '"':
        return Q(pk__in=values.filter(value=value[1:-1]).values("tale"))
    holders = values.filter(*(Q(folded__contains=word) for word in query_words(value)[:8])).values("tale")
    # The sum keeps SQLite in the index of tales. By the key it would fetch each matching tale's long row.
    words = Q(In(F("pk") + 0, holders))
    if name == "date" and (period := dates.understand(value)):
        return Q(earliest__lte=period.latest, latest__gte=period.earliest) | Q(words, earliest=None)
    return words


def save(tales: Sequence[Tale]) -> None:
    """Store new or changed tales with what follows from their fields. A new one goes last."""
    new, known = [tale for tale in tales if tale.pk is None], [tale for tale in tales if tale.pk]
    last = int(Tale.objects.aggregate(last=Max("position"))["last"] or 0) if new else 0
    for number, tale in enumerate(new, last + 1):
        tale.position = tale.position or number
    for tale in tales:
        tale.earliest, tale.latest = dates.understand(tale.date) or (None, None)
    for tale in known:
        tale.save()
    Tale.objects.bulk_create(new)
    FieldValue.objects.filter(tale__in=known).delete()
    insert(FieldValue, ["tale", "name", "value", "folded"], (row for tale in tales for row in rows(tale)))


def rows(tale: Any) -> list[tuple[int, str, str, str]]:
    """Return a tale's rows of `FieldValue`."""
    others = translations.other_metadata(tale.metadata)
    values = {name[:_LONGEST]: metadata_text(value) for name, value in others.items()}
    values |= {name: getattr(tale, name) for name in TITLES}
    return [
        (tale.pk, name, value[:_LONGEST], fold(value)[: headings.LONGEST])
        for name, value in values.items()
        if value
    ]
