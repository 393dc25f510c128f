"""The one way into an import from a page or the API: its template, its preview and its job."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Generic, TypeVar, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods

from kataribe.core.accounts.access import allow
from kataribe.core.db import locks
from kataribe.core.db.bulk import writing
from kataribe.core.errors import InputError
from kataribe.core.files.table_reading import TABLE_SUFFIXES
from kataribe.core.files.table_writing import Export
from kataribe.core.imports import previews, uploads
from kataribe.core.imports.encoding_choice import choice_for
from kataribe.core.jobs import registry
from kataribe.core.jobs.registry import JobKind
from kataribe.core.models import HeldImport, Job, Role, User
from kataribe.core.sources import NamedPath, Source
from kataribe.core.web.forms import errors_shown_on
from kataribe.core.web.responses import blank_table

PREVIEW_FROM_BYTES = 100_000
_BY_JOB: dict[str, "Importer[Any]"] = {}

Files = Sequence["UploadedFile[bytes]"]
T = TypeVar("T")


@dataclass(frozen=True)
class Importer(Generic[T]):
    """An importer reads, describes and stores one kind of record. The rest is the same for all of them.

    `job(files=, progress=, **arguments)` checks all the records and then stores them.
    `read(source, **arguments)` yields one file's records lazily, and stores nothing.
    `describe(record)` gives what a preview shows of one, by heading.
    `template(**arguments)` gives a file to fill in. It gets no argument that comes from the form.
    `suffixes` name the files to read in a folder or an archive. With None, `read` is given them all.
    """

    job: "JobKind[...]"
    read: Callable[..., Iterable[T]]
    describe: Callable[[T], previews.Record]
    template: Callable[..., Export] | None = None
    suffixes: tuple[str, ...] | None = TABLE_SUFFIXES

    def __post_init__(self) -> None:
        _BY_JOB[self.job.name] = self

    def look(self, source: Source, **arguments: Any) -> Iterator[previews.Record]:
        """Yield a file's records as a preview shows them."""
        if self.suffixes is None or source.is_among(self.suffixes):
            yield from map(self.describe, self.read(source, **arguments))

    def preview(self, held: HeldImport, **arguments: Any) -> previews.Preview:
        return previews.preview(files_of(held), partial(self.look, **held.arguments, **arguments), gettext)

    def start(self, files: Iterable["UploadedFile[bytes]"], **arguments: Any) -> Job:
        """Queue the import. An argument `encoding` is that of the files, and does not reach the job."""
        return self.job.start(uploads=uploads.keep(files), **arguments)

    def respond(self, request: HttpRequest, form: forms.Form, **arguments: Any) -> HttpResponseBase | None:
        """Answer a request to an import's page, or return None if the page is to show its form.

        The form's field `upload` has the files, and its other fields are arguments. A large or ambiguous
        upload waits behind a preview.
        """
        if self.template and request.method == "GET" and "template" in request.GET:
            return blank_table(self.template(**arguments))
        if not form.is_valid():
            return None
        arguments = {**form.cleaned_data, **arguments}
        upload = arguments.pop("upload")
        files = upload if isinstance(upload, list) else [upload]
        with errors_shown_on(form), holding(request, files, self.job, arguments) as held:
            held.preview = {"excerpts": None}
            ambiguous = offer_encodings(held, partial(self.look, **arguments))
            if held.size >= PREVIEW_FROM_BYTES and not ambiguous:
                held.preview |= asdict(self.preview(held))
        if form.errors:
            return None
        if held.size >= PREVIEW_FROM_BYTES or ambiguous:
            return redirect("held_import", held.pk)
        started = confirm(held)
        held.delete()
        return started


@contextmanager
def holding(
    request: HttpRequest, files: Files, job: "JobKind[...]", arguments: dict[str, Any]
) -> Iterator[HeldImport]:
    """Keep the files for their uploader to confirm, unless the block fails."""
    held = HeldImport(
        user_id=request.user.pk,
        kind=job.name,
        title=job.title,
        arguments=arguments,
        uploads=uploads.keep(files),
        size=sum(file.size or 0 for file in files),
        back=request.get_full_path(),
    )
    try:
        yield held
        held.save()
    except BaseException:
        uploads.discard({"uploads": held.uploads})
        raise


def files_of(held: HeldImport) -> list[NamedPath]:
    return uploads.named_paths(held.uploads, held.preview.get("encoding") or "")


def offer_encodings(held: HeldImport, look: previews.Look) -> bool:
    """Note the encodings that the uploader may choose from, and return whether they have to."""
    choice = choice_for(files_of(held), look)
    held.preview["choice"] = choice and asdict(choice)
    return bool(choice and choice.readings and not choice.current)


def decide(
    request: HttpRequest, number: int | str, page: Callable[[HeldImport], HttpResponse], **match: Any
) -> HttpResponse:
    """Show `page` for a waiting upload, after dealing with cancelling it and choosing its encoding."""
    mine = HeldImport.objects.filter(
        user=cast("User", request.user), created__gt=timezone.now() - uploads.HELD_FOR
    )
    held = mine.filter(pk=number, **match).first() if re.fullmatch("[0-9]{1,18}", str(number)) else None
    if held is None:
        return render(request, "core/import_gone.html", status=404)
    if held.job:
        return redirect(held.job)
    waiting, choice = HeldImport.objects.filter(pk=held.pk, job=None), held.preview.get("choice")
    if "cancel" in request.POST:
        if waiting.delete()[0]:
            uploads.discard({"uploads": held.uploads})
        return redirect(held.back)
    offered = [encoding for encoding, _label, _text in choice["readings"]] if choice else []
    if (encoding := request.POST.get("encoding")) in offered:
        chosen = {"encoding": encoding, "choice": {**choice, "current": encoding}}
        waiting.update(preview=dict.fromkeys(held.preview) | chosen)  # What was read before is void.
        return redirect(request.get_full_path())
    if offered and not choice["current"]:
        return render(request, "core/import_encoding.html", {"held": held, "choice": choice})
    return page(held)


def confirm(held: HeldImport, **arguments: Any) -> HttpResponse:
    """Start the upload's job, only once however often the button is pressed."""
    with writing(), locks.hold(locks.Lock.IMPORT, [held.pk]):
        held = get_object_or_404(HeldImport, pk=held.pk)
        if held.job is None:
            arguments = {**held.arguments, **arguments}
            if encoding := held.preview.get("encoding"):
                arguments["encoding"] = encoding
            held.job = registry.named(held.kind).start(uploads=held.uploads, **arguments)
            held.preview = dict.fromkeys(held.preview)  # It shows people's ids, which may be erased later.
            held.save()
    return redirect(held.job)


@allow(Role.FOLKLORIST)
@require_http_methods(["GET", "HEAD", "POST"])
def held_import(request: HttpRequest, pk: int) -> HttpResponse:
    def page(held: HeldImport) -> HttpResponse:
        context, encoding = {"held": held, **held.preview}, held.preview.get("encoding") or ""
        if "confirm" in request.POST and request.POST.get("shown", encoding) == encoding:
            return confirm(held)  # Otherwise the encoding was changed in another tab.
        if context["excerpts"] is None:
            try:
                context |= asdict(_BY_JOB[held.kind].preview(held))
            except InputError as error:
                context["fault"] = error.render(gettext)
        return render(request, "core/import_preview.html", context)

    return decide(request, pk, page, preview__has_key="excerpts")
