"""Correcting a tale without losing the place of any passage, and deleting many."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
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
from motifs.tales.records import TaleRecord
from motifs.wording import link

FIELDS = ("identifier", "title", "language", "source", "metadata", "text", "translation", *headings.NAMES)
_DELETED_AT_ONCE = 200


@transaction.atomic
def correct(tale_id: int, revision: int | None = None, translated_by: str = "", **changes: Any) -> Tale:
    tale = decisions.lock(tale_id, revision)
    checked = TaleRecord(**{name: getattr(tale, name) for name in FIELDS} | changes)
    if tale.collection.tales.filter(identifier=checked.identifier).exclude(pk=tale.pk).exists():
        raise InputError("The collection already has a tale with the id “{id}”.", id=checked.identifier)
    if checked.translation != tale.translation or (translated_by and "translation" in changes):
        tale.translated_by, tale.translation_outdated = translated_by, False
    elif tale.translated_by and checked.text.split() != tale.text.split():
        tale.translation_outdated = True
    for name in ("text", "translation"):
        if (old := getattr(tale, name)) != (new := getattr(checked, name)):
            _move_passages(tale, old, new, in_translation=name == "translation")
            tale.revision += bool(old)  # A first translation moves nothing under a reviewer's hands.
            tale.problem = ""
    for name in FIELDS:
        setattr(tale, name, getattr(checked, name))
    fields.save([tale])
    return tale


def lacks_translation() -> Q:
    """An outdated machine translation is renewed unasked only while no label has a passage in it."""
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
    return Outcome(message("The collection was deleted."), link("motifs_labels"))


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
