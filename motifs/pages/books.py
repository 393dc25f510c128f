"""The preview of a book's tales, and splitting a tale that is already stored."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from kataribe.core.errors import InputError
from kataribe.core.imports import importer, uploads
from kataribe.core.models import HeldImport
from kataribe.core.sources import walk
from kataribe.core.web.forms import bound, errors_shown_on
from motifs import jobs
from motifs.books import proposal, splitting, titles
from motifs.models import Tale
from motifs.pages.forms import form_page
from motifs.ranking.text.segmentation import sentences
from motifs.tales import cutting, reading

_MOST_FILES = 20  # More than these are a folder of tales.
_PLACES_OFFERED = 200


def offer(request: HttpRequest, form: forms.Form) -> HttpResponse | None:
    """Lead to the preview if the upload holds a book, or if its uploader asks for it to be split."""
    if not form.is_valid():
        return None
    arguments = {**form.cleaned_data, "as_folder": True}
    files = arguments.pop("upload")
    documents = [file for file in files if file.name.lower().endswith(splitting.SUFFIXES)]
    if len(files) > _MOST_FILES or not (documents or arguments["split"]):
        return None
    with errors_shown_on(form), importer.holding(request, files, jobs.TALES.job, arguments) as held:
        held.preview = {"books": None}
        if importer.offer_encodings(held, partial(jobs.TALES.look, **arguments)):
            wanted = arguments["split"] or any(file.size > splitting.LONG for file in documents)
        else:
            wanted = held.preview["books"] = list(_books(held))
    if form.errors:
        return None
    if wanted:
        return redirect("motifs_book", held.pk)
    uploads.discard({"uploads": held.uploads})
    held.delete()
    return None


def _books(held: HeldImport) -> Iterator[dict[str, Any]]:
    sources = (source for file in importer.files_of(held) for source in walk(*file))
    for source in islice(filter(reading.is_document, sources), _MOST_FILES):
        if not reading.is_companion(source.name):
            book = splitting.read(source)
            parts = proposal.propose(book)
            if book.text and (held.arguments["split"] or splitting.looks_like_a_book(book, parts)):
                yield {
                    "name": source.name,
                    "digest": splitting.digest(book),
                    "text": book.text,
                    "pages": book.page_starts,
                    "parts": [asdict(part) for part in parts],
                }


def _plans(books: list[dict[str, Any]], sent: list[str]) -> dict[str, splitting.Plan]:
    """Check the parts that the page sent for each book, and keep them to be shown again if one is wrong."""
    for book, parts in zip(books, sent, strict=False):
        rows = None
        with suppress(ValueError, RecursionError):
            rows = json.loads(parts)
        book["parts"] = [asdict(part) for part in splitting.parts_from(rows, len(book["text"]), book["name"])]
    return {book["name"]: {"digest": book["digest"], "parts": book["parts"]} for book in books}


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """Show a book's parts. They are edited in the browser and sent whole, so two tabs cannot mix theirs."""

    def page(held: HeldImport) -> HttpResponse:
        context: dict[str, Any] = {"tab": "motifs", "held": held, **held.preview}
        encoding = held.preview.get("encoding") or ""
        current = request.POST.get("shown", encoding) == encoding  # Another tab may have changed it.
        try:
            if context["books"] is None:
                context["books"] = list(_books(held))
            if current and "whole" in request.POST:
                return importer.confirm(held, split=False)
            if current and "confirm" in request.POST:
                return importer.confirm(held, plans=_plans(context["books"], request.POST.getlist("parts")))
        except InputError as error:
            context["fault"] = error.render(gettext)
        return render(request, "motifs/book.html", context)

    return importer.decide(request, pk, page, preview__has_key="books")


class SplitForm(forms.Form):
    at = forms.IntegerField(label=_("The new tale begins with"), min_value=0, widget=forms.Select)
    translation_at = forms.IntegerField(
        label=_("Its translation begins with"), min_value=0, required=False, widget=forms.Select
    )
    title = forms.CharField(
        label=_("Its title"), required=False, max_length=500, widget=forms.TextInput({"dir": "auto"})
    )
    identifier = forms.CharField(label=_("Its id"), max_length=200, widget=forms.TextInput({"dir": "auto"}))
    revision = forms.IntegerField(widget=forms.HiddenInput)


def _beginnings(text: str) -> list[int]:
    """Return where each sentence and each line but the first begins."""
    starts = {start for start, _ in sentences(text)}
    starts |= {line.start(1) for line in re.finditer(r"\n\s*(\S)", text)}
    first = len(text) - len(text.lstrip())
    return sorted(start for start in starts if start > first)


def _choices(text: str, starts: list[int], near: int) -> list[tuple[object, str]]:
    nearest = sorted(starts, key=lambda start: abs(start - near))[:_PLACES_OFFERED]
    return [(start, " ".join(text[start : start + 90].split())) for start in sorted(nearest)]


def _title_at(text: str, at: int) -> str:
    line, ends, _rest = text[at : at + 100].partition("\n")
    begins_line = text[:at].rstrip(" \t\u3000").endswith("\n")
    return (
        line.strip()
        if begins_line and ends and len(line) < 55 and not titles.ends_sentence(line.strip())
        else ""
    )


def split(request: HttpRequest, pk: int) -> HttpResponse:
    """Split a stored tale. The desk gives `at` for a selected passage, and `near` for a click."""
    tale = get_object_or_404(Tale.objects.select_related("collection"), pk=pk)
    typed = request.GET.dict()
    given = {name: int(value) for name, value in typed.items() if re.fullmatch("[0-9]{1,9}", value)}
    if given.get("revision", tale.revision) != tale.revision:
        given = {}  # They were counted in another text.
    starts = sorted({*_beginnings(tale.text), *filter(None, [given.get("at")])})
    at = max((start for start in starts if start <= given.get("at", given.get("near", 0))), default=0)
    initial = {"at": at or None, "title": _title_at(tale.text, at), "revision": tale.revision}
    form = SplitForm(*bound(request), initial=initial | {"identifier": cutting.next_identifier(tale)})
    form.fields["at"].widget.choices = [("", "—"), *_choices(tale.text, starts, at)]
    if tale.translation:
        starts, near = _beginnings(tale.translation), at * len(tale.translation) // len(tale.text)
        form.initial["translation_at"] = (
            min(starts, key=lambda start: abs(start - near), default=None) if at else None
        )
        whole = ("", _("Nothing: the whole translation stays with the first tale"))
        form.fields["translation_at"].widget.choices = [whole, *_choices(tale.translation, starts, near)]
    else:
        del form.fields["translation_at"]
    if form.is_valid():
        with errors_shown_on(form):
            second = cutting.split(pk, **form.cleaned_data)
            messages.success(request, _("Split off from “{name}”.").format(name=tale.name))
            return redirect(second)
    lead = _(
        "Labels go with their passages, and those with none stay with the first tale. Both tales keep the"
        " fields, and the notes that quote neither. This cannot be undone."
    )
    title = _("Split “{name}”").format(name=tale.name)
    return form_page(
        request, form, title, lead=lead, submit=_("Split"), tab="motifs", back=tale.get_absolute_url()
    )
