"""An import from a page: its template file, and a preview that a large upload waits behind."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.module_loading import import_string
from django.views.decorators.http import require_http_methods

from kataribe.core import previews
from kataribe.core.access import allow
from kataribe.core.database import writing
from kataribe.core.exports import Export
from kataribe.core.forms import errors_shown_on
from kataribe.core.jobs import queue, uploads
from kataribe.core.models import HeldImport, Job, Role, User
from kataribe.core.progress import Outcome
from kataribe.core.web import download

PREVIEW_FROM_BYTES = 100_000

Files = Sequence["UploadedFile[bytes]"]


@dataclass(frozen=True)
class Importer:
    """`work(files=, progress=, **arguments)` is the job. `look(source, **arguments)` yields a file's
    records lazily, each as {heading: value}, and stores nothing. `template(**arguments)` gets only the
    arguments that do not come from the form.
    """

    work: Callable[..., Outcome]
    title: str
    look: Callable[..., Iterable[previews.Record]]
    template: Callable[..., Export] | None = None
    role: str = Role.ADMIN

    def start(self, files: Iterable["UploadedFile[bytes]"], **arguments: Any) -> Job:
        return queue.enqueue(self.work, self.title, role=self.role, uploads=uploads.keep(files), **arguments)

    def respond(self, request: HttpRequest, form: forms.Form, **arguments: Any) -> HttpResponseBase | None:
        """None when the page is to show the form. Its field `upload` has the files; others are arguments."""
        if self.template and request.method == "GET" and "template" in request.GET:
            return download(self.template(**arguments), "csv")
        if not form.is_valid():
            return None
        arguments = {**form.cleaned_data, **arguments}
        upload = arguments.pop("upload")
        files = upload if isinstance(upload, list) else [upload]
        if sum(file.size for file in files) < PREVIEW_FROM_BYTES:
            return redirect(self.start(files, **arguments))
        with errors_shown_on(form), holding(request, files, self.work, self.title, arguments) as held:
            found = previews.preview(uploads.named_paths(held.uploads), partial(self.look, **arguments))
            held.role, held.preview = self.role, asdict(found)
        return None if form.errors else redirect("held_import", held.pk)


@contextmanager
def holding(
    request: HttpRequest, files: Files, work: Callable[..., Outcome], title: str, arguments: dict[str, Any]
) -> Iterator[HeldImport]:
    """Keeps the files for their uploader to confirm, unless the block fails."""
    held = HeldImport(
        user_id=request.user.pk,
        function=f"{work.__module__}.{work.__name__}",
        title=title,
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


def decide(
    request: HttpRequest, number: int | str, page: Callable[[HeldImport], HttpResponse], **match: Any
) -> HttpResponse:
    """The page of an upload that still waits for this user, unless they cancel it."""
    mine = HeldImport.objects.filter(
        user=cast("User", request.user), created__gt=timezone.now() - uploads.HELD_FOR
    )
    held = mine.filter(pk=number, **match).first() if re.fullmatch("[0-9]{1,18}", str(number)) else None
    if held is None:
        return render(request, "core/import_gone.html", status=404)
    if held.job:
        return redirect(held.job)
    if "cancel" not in request.POST:
        return page(held)
    if HeldImport.objects.filter(pk=held.pk, job=None).delete()[0]:
        uploads.discard({"uploads": held.uploads})
    return redirect(held.back)


def confirm(held: HeldImport, **arguments: Any) -> HttpResponse:
    """However often the button is pressed, there is one job."""
    with writing():
        held = get_object_or_404(HeldImport.objects.select_for_update(), pk=held.pk)
        if held.job is None:
            work, arguments = import_string(held.function), {**held.arguments, **arguments}
            held.job = queue.enqueue(work, held.title, role=held.role, uploads=held.uploads, **arguments)
            held.preview = dict.fromkeys(held.preview)  # It shows people's ids, which may be erased later.
            held.save()
    return redirect(held.job)


@allow(Role.FOLKLORIST)
@require_http_methods(["GET", "HEAD", "POST"])
def held_import(request: HttpRequest, pk: int) -> HttpResponse:
    def page(held: HeldImport) -> HttpResponse:
        if "confirm" in request.POST:
            return confirm(held)
        return render(request, "core/import_preview.html", {"held": held, **held.preview})

    return decide(request, pk, page, preview__has_key="excerpts")
