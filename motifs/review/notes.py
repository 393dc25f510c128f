"""Reviewers' notes on a tale. Only its author changes a note."""

from django.db import transaction

from kataribe.core.errors import InputError
from motifs.models import Note, Tale
from motifs.review import decisions


@transaction.atomic
def add(tale_id: int, author: str, text: str) -> Note:
    """Add a note. One that is sent twice is stored once."""
    tale = decisions.lock(tale_id)
    return tale.notes.filter(author=author, text=text).first() or tale.notes.create(author=author, text=text)


def reword(tale: Tale, author: str, note_id: int, text: str) -> Note:
    _check_author(tale, author, note_id)
    if not tale.notes.filter(pk=note_id).update(text=text):
        raise InputError("The note has been removed.")
    return tale.notes.get(pk=note_id)


def remove(tale: Tale, author: str, note_id: int) -> None:
    _check_author(tale, author, note_id)
    tale.notes.filter(pk=note_id).delete()


def _check_author(tale: Tale, author: str, note_id: int) -> None:
    if tale.notes.filter(pk=note_id).exclude(author=author).exists():
        raise InputError("You can change only a note of your own.")
