"""Correcting a tale without losing the place of any passage."""

from typing import Any

from django.db import transaction

from kataribe.core.errors import InputError
from motifs.models import Decision, Suggestion, Tale
from motifs.review import decisions
from motifs.tales.offsets import Shift
from motifs.tales.records import TaleRecord

FIELDS = ("identifier", "title", "language", "source", "metadata", "text", "translation")


@transaction.atomic
def correct(tale_id: int, revision: int | None = None, translated_by: str = "", **changes: Any) -> Tale:
    tale = decisions.lock(tale_id, revision)
    checked = TaleRecord(**{name: getattr(tale, name) for name in FIELDS} | changes)
    if tale.collection.tales.filter(identifier=checked.identifier).exclude(pk=tale.pk).exists():
        raise InputError("The collection already has a tale with the id “{id}”.", id=checked.identifier)
    if checked.translation != tale.translation:
        tale.translated_by = translated_by
    elif checked.text != tale.text and tale.translated_by:  # It translated the old text.
        checked.translation = tale.translated_by = ""
    for name in ("text", "translation"):
        if (old := getattr(tale, name)) != (new := getattr(checked, name)):
            _move_passages(tale, old, new, in_translation=name == "translation")
            tale.revision += bool(old)  # A first translation moves nothing under a reviewer's hands.
            tale.problem = ""
    for name in FIELDS:
        setattr(tale, name, getattr(checked, name))
    tale.save()
    return tale


def _move_passages(tale: Tale, old: str, new: str, in_translation: bool) -> None:
    suggestions = list(tale.suggestions.filter(in_translation=in_translation, end__gt=0))
    placed = tale.decisions.filter(in_translation=in_translation, end__gt=0)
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
        shift.move(decision)
        if decision.current:
            decision.current = decisions.key(decision) not in taken
            taken.add(decisions.key(decision))
    Decision.objects.bulk_update(moving, ["start", "end", "in_translation", "quote", "current"])
