"""Splitting a stored tale in two. What was said about its words goes with them."""

import re
from copy import copy
from itertools import count

from django.db import transaction

from kataribe.core.errors import InputError
from motifs.books.book import cited, pages_between, trimmed
from motifs.models import Blinding, Decision, Note, Review, Tale
from motifs.review import decisions
from motifs.tales import editing, fields, translations
from motifs.tales.records import TaleRecord

Span = tuple[int, int]
Kept = dict[bool, Span]  # What a part keeps of the text (False) and of the translation (True).

_QUOTED = re.compile('["“„«「『]([^"“”«»「」『』]{4,})["”“»」』]')


def next_identifier(tale: Tale) -> str:
    """Return a free id for a tale that follows this one, such as 12-2 after 12, and 12-3 after that."""
    stem, _, number = tale.identifier.rpartition("-")
    if not (number.isdecimal() and tale.collection.tales.filter(identifier=stem).exists()):
        stem = tale.identifier[:190]
    taken = set(
        tale.collection.tales.filter(identifier__startswith=f"{stem}-").values_list("identifier", flat=True)
    )
    return next(name for number in count(2) if (name := f"{stem}-{number}") not in taken)


@transaction.atomic
def split(
    tale_id: int,
    at: int,
    revision: int,
    title: str = "",
    identifier: str = "",
    translation_at: int | None = None,
) -> Tale:
    """Make a new tale of the text from `at` on. The translation stays whole unless it is cut too."""
    first = decisions.lock(tale_id, revision)
    text, translation = first.text, first.translation
    for whole, cut in ((text, at), (translation, translation_at)):
        if cut is not None and not (whole[:cut].strip() and whole[cut:].strip()):
            raise InputError("Choose a place with text both before and after it.")
    before: Kept = {False: (0, len(text[:at].rstrip())), True: (0, len(translation))}
    after: Kept = {False: trimmed(text, at, len(text)), True: (0, 0)}
    if translation_at is not None:
        before[True] = 0, len(translation[:translation_at].rstrip())
        after[True] = trimmed(translation, translation_at, len(translation))
    second = _following(first, title, identifier or next_identifier(first), at / len(text))
    for tale, kept in ((second, after), (first, before)):
        tale.text, tale.translation = text[slice(*kept[False])], translation[slice(*kept[True])]
        tale.page_starts = pages_between(first.page_starts, *kept[False])
        tale.pages = cited(tale.page_starts) or tale.pages
    if second.translation:
        second.translated_by, second.translation_outdated = first.translated_by, first.translation_outdated
    elif first.translated_by:
        first.translation_outdated = True
    first.revision += 1
    fields.save([first, second])
    _share_decisions(first, second, before, after)
    _share_notes(first, second)
    for in_translation, (_, end) in before.items():
        first.suggestions.filter(in_translation=in_translation, end__gt=end).delete()
    Review.objects.bulk_create(Review(tale=second, reviewer=each.reviewer) for each in first.reviews.all())
    Blinding.objects.bulk_create(
        Blinding(tale=second, reviewer=each.reviewer, ended=each.ended) for each in first.blindings.all()
    )
    return second


def _following(tale: Tale, title: str, identifier: str, share: float) -> Tale:
    """Return a tale with the same fields, placed between this one and the next."""
    values = {name: getattr(tale, name) for name in editing.FIELDS}
    values.update(title=title, identifier=identifier, metadata=translations.other_metadata(tale.metadata))
    checked = TaleRecord(**values)
    if tale.collection.tales.filter(identifier=checked.identifier).exists():
        raise InputError("The collection already has a tale with the id “{id}”.", id=checked.identifier)
    later = Tale.objects.filter(position__gt=tale.position).values_list("position", flat=True).first()
    position = tale.position + ((later or int(tale.position) + 1) - tale.position) * share
    values = {name: getattr(checked, name) for name in editing.FIELDS}
    return Tale(collection=tale.collection, sample=tale.sample, position=position, **values)


def _clipped(decision: Decision, tale: Tale, kept: Kept) -> Decision | None:
    """Return a copy for the share of the decision's passage that this part has, if it has any."""
    start, end = kept[decision.in_translation]
    made = copy(decision)
    made.tale, made.start, made.end = tale, max(decision.start, start) - start, min(decision.end, end) - start
    text = tale.translation if made.in_translation else tale.text
    made.quote = text[made.start : max(made.end, 0)]
    return made if made.quote.strip() else None


def _share_decisions(first: Tale, second: Tale, before: Kept, after: Kept) -> None:
    """Give each decision to the part that has its passage, or to both if the cut runs through that.

    A decision on the whole tale goes where its motif has passages, so that a dispute or a settlement
    stays whole. If the motif has none, it stays with the first part.
    """
    old = list(first.decisions.all())
    shares = {
        each.pk: list(filter(None, [_clipped(each, first, before), _clipped(each, second, after)]))
        for each in old
        if each.end
    }
    homes: dict[str, set[Tale]] = {}
    for each in old:
        if each.current:
            homes.setdefault(each.motif_id, set()).update(made.tale for made in shares.get(each.pk, ()))
    new, taken = [], set()
    for each in old:
        if not shares.get(each.pk):
            shares[each.pk] = [copy(each) for _ in homes.get(each.motif_id) or [first]]
            for made, tale in zip(shares[each.pk], homes.get(each.motif_id) or [first], strict=True):
                made.tale, made.start, made.end, made.in_translation = tale, 0, 0, False
        for made in shares[each.pk]:
            made.pk, made.step, made.ended_by = None, None, None
            made.current = made.current and decisions.key(made) not in taken
            taken |= {decisions.key(made)} if made.current else set()
            new.append(made)
    first.decisions.all().delete()
    Decision.objects.bulk_create(new)
    first.steps.update(undone=True)  # Undo cannot reach back across a split.
    decisions.conclude([first.pk, second.pk])


def _share_notes(first: Tale, second: Tale) -> None:
    """Move each note to the part whose words it quotes. Both parts have any other note."""
    for note in first.notes.all():
        quotes = _QUOTED.findall(note.text)
        stays, goes = (
            any(each in f"{tale.text}\n{tale.translation}" for each in quotes) for tale in (first, second)
        )
        if goes and not stays:
            Note.objects.filter(pk=note.pk).update(tale=second)
        elif goes or not stays:
            twin = second.notes.create(author=note.author, text=note.text)
            Note.objects.filter(pk=twin.pk).update(created=note.created)
