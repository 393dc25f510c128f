"""Correcting a tale without losing the place of any passage, and moving or deleting many."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from kataribe.core.db.bulk import chunks, writing
from kataribe.core.errors import InputError
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.models import Role
from motifs.models import Collection, Decision, Suggestion, Tale
from motifs.review import decisions
from motifs.tales import fields, headings
from motifs.tales.offsets import Shift
from motifs.tales.records import TaleRecord, metadata_text

FIELDS = (
    "identifier",
    "title",
    "language",
    "source",
    "metadata",
    "text",
    "translation",
    "page_starts",
    *headings.NAMES,
)
_DELETED_AT_ONCE = 200


@transaction.atomic
def correct(
    tale_id: int,
    revision: int | None = None,
    translated_by: str = "",
    collection: Collection | None = None,
    **changes: Any,
) -> Tale:
    tale = decisions.lock(tale_id, revision)
    tale.collection = collection or tale.collection
    checked = TaleRecord(**{name: getattr(tale, name) for name in FIELDS} | changes)
    if tale.collection.tales.filter(identifier=checked.identifier).exclude(pk=tale.pk).exists():
        raise InputError("The collection already has a tale with the id “{id}”.", id=checked.identifier)
    if checked.translation != tale.translation or (translated_by and "translation" in changes):
        tale.translated_by, tale.translation_outdated = translated_by, False
    elif tale.translated_by and checked.text.split() != tale.text.split():
        tale.translation_outdated = True
    if tale.page_starts and checked.text != tale.text and checked.page_starts == tale.page_starts:
        shift = Shift(tale.text, checked.text)
        checked.page_starts = [[at and shift.point(at), page] for at, page in tale.page_starts]
    for name in ("text", "translation"):
        if (old := getattr(tale, name)) != (new := getattr(checked, name)):
            _move_passages(tale, old, new, in_translation=name == "translation")
            tale.revision += bool(old)  # A first translation moves nothing under a reviewer's hands.
            tale.problem = ""
    for name in FIELDS:
        setattr(tale, name, getattr(checked, name))
    fields.save([tale])
    return tale


def changes_from(record: TaleRecord, tale: Tale, update: bool) -> dict[str, Any]:
    """Return what a record changes. An empty cell erases nothing, and only `update` replaces a value."""
    values = {name: getattr(record, name) for name in FIELDS if name != "text" or not record.known}
    values["metadata"] = tale.metadata | {
        name: value
        for name, value in record.metadata.items()
        # Nested metadata that comes back from a CSV file as text is no correction.
        if name not in tale.metadata or (update and value != metadata_text(tale.metadata[name]))
    }
    return {
        name: value
        for name, value in values.items()
        if value not in ("", None, [])
        and value != getattr(tale, name)
        and (update or name == "metadata" or not getattr(tale, name))
    }


def fill_in(records: Mapping[int, TaleRecord]) -> None:
    """Give tales, by their keys, the fields and metadata that they lack."""
    for pk, tale in Tale.objects.in_bulk(list(records)).items():
        if changes := changes_from(records[pk], tale, update=False):
            correct(pk, **changes)


@writing()
def move(tales: QuerySet[Tale], name: str) -> int:
    """Move tales to the collection of this name, which is made if it is new. Return how many moved."""
    collection = Collection.objects.get_or_create(name=" ".join(name.split()))[0]
    moving = Tale.objects.filter(pk__in=tales.order_by().values("pk")).exclude(collection=collection)
    together = Tale.objects.filter(Q(pk__in=moving.values("pk")) | Q(collection=collection))
    twice = together.values_list("identifier", flat=True).annotate(count=Count("pk")).filter(count__gt=1)
    if clashes := list(twice.order_by("identifier")[:10]):
        raise InputError(
            "Nothing was moved, because these ids would be in the collection twice: {ids}.",
            ids=", ".join(clashes),
        )
    return moving.update(collection=collection)


def lacks_translation() -> Q:
    """Match tales with no translation, or with an outdated one in which no label has a passage."""
    quoted = Decision.objects.filter(tale=OuterRef("pk"), current=True, in_translation=True)
    return Q(translation="") | Q(~Exists(quoted), translation_outdated=True)


@job("delete_collection", gettext_noop("Delete a collection"), role=Role.FOLKLORIST)
def delete_collection(collection_id: int, progress: Progress = SILENT) -> Outcome:
    tales = Tale.objects.filter(collection=collection_id)
    total = tales.count()
    for number, chunk in enumerate(chunks(tales, size=_DELETED_AT_ONCE)):
        progress(gettext("Deleting tales"), number * _DELETED_AT_ONCE, total)
        with writing(bulk=total > _DELETED_AT_ONCE):
            Tale.objects.filter(pk__in=[pk for (pk,) in chunk]).only("pk").delete()
    Collection.objects.filter(pk=collection_id).delete()
    return Outcome(message("The collection was deleted."), "motifs_labels")


def _move_passages(tale: Tale, old: str, new: str, in_translation: bool) -> None:
    suggestions = list(tale.suggestions.filter(in_translation=in_translation, end__gt=0))
    lost = Q(end=0) & ~Q(quote="")
    placed = tale.decisions.filter(Q(in_translation=in_translation, end__gt=0) | lost)
    moving = list(placed.order_by("-pk"))
    if not (suggestions or moving):
        return
    shift = Shift(old, new)
    for suggestion in suggestions:
        suggestion.start, suggestion.end = shift(suggestion.start, suggestion.end)
    Suggestion.objects.bulk_update(suggestions, ["start", "end"])
    placed.update(current=False)  # One passage may move to where another still is.
    taken = {decisions.key(other) for other in tale.decisions.filter(current=True)}
    for decision in moving:
        if decision.end:
            shift.move(decision)
        else:
            decision.start, decision.end = shift.restored(decision.quote)
            decision.in_translation = in_translation and decision.end > 0
        if decision.current:
            decision.current = decisions.key(decision) not in taken
            taken.add(decisions.key(decision))
    Decision.objects.bulk_update(moving, ["start", "end", "in_translation", "quote", "current"])
