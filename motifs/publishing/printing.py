"""Making the printed index: at once for a few tales, and as a job for many."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from kataribe.core.errors import InputError
from kataribe.core.files.atomic_writes import write_file
from kataribe.core.imports import uploads
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message
from kataribe.core.models import Job, Role
from kataribe.core.web.responses import attachment
from motifs.models import Tale
from motifs.publishing import html, word
from motifs.publishing.edition import Edition
from motifs.publishing.forms import PrintedIndexForm
from motifs.review import blinding

_WRITERS = {"docx": word.write, "html": html.write, "zip": html.write_folder}
_CONTENT_TYPES = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "zip": "application/zip",
}
# So many tales take under two seconds, without and with their texts.
_AT_ONCE = {False: 300, True: 150}


def _content(form: PrintedIndexForm, progress: Progress = SILENT) -> Iterator[bytes]:
    given = form.cleaned_data
    title = given["title"] or gettext("Index of motifs and tale types")
    return _WRITERS[given["format"]](Edition(form.tales(), title, given["texts"], progress))


def _summary(form: PrintedIndexForm) -> Any:
    printed, left_out = (form.tales().filter(restricted=each).count() for each in (False, True))
    return message(
        "Tales in the index: {printed:,}. Left out as restricted: {left_out:,}.",
        printed=printed,
        left_out=left_out,
    )


def is_quick(form: PrintedIndexForm) -> bool:
    return form.tales().filter(restricted=False).count() <= _AT_ONCE[form.cleaned_data["texts"]]


def download(form: PrintedIndexForm) -> HttpResponseBase:
    if not is_quick(form):
        raise InputError(
            "An index of over {most} tales needs a job, which a folklorist can start. Choose fewer tales.",
            most=_AT_ONCE[form.cleaned_data["texts"]],
        )
    blinding.end_for_download(form.tales(), form.user.get_username())
    kind = form.cleaned_data["format"]
    return attachment(f"index.{kind}", list(_content(form)), _CONTENT_TYPES[kind])


def save(form: PrintedIndexForm, path: Path, progress: Progress = SILENT) -> Outcome:
    write_file(path, _content(form, progress))
    return Outcome(_summary(form))


def start(form: PrintedIndexForm) -> Job:
    return print_index.start(given=form.cleaned_data, language=translation.get_language())


@job("print_index", gettext_noop("Make the printed index"), role=Role.FOLKLORIST)
def print_index(given: dict[str, Any], language: str, progress: Progress = SILENT) -> Outcome:
    """Make the index, and keep it among the uploads, which every machine can reach, until they expire."""
    form = PrintedIndexForm(given)
    if not form.is_valid():
        raise InputError("The collection or field that was chosen no longer exists.")
    restricted = _restricted()
    with translation.override(language), TemporaryFile() as file:
        file.writelines(_content(form, progress))
        progress.confirm()
        [(stored, name)] = uploads.keep([UploadedFile(file, f"index.{given['format']}")])
    link = reverse("motifs_printed", args=[progress.job_id])
    return Outcome(_summary(form), link, {"stored": stored, "name": name, "restricted": restricted})


def _restricted() -> list[int]:
    return list(Tale.objects.filter(restricted=True).values_list("pk", flat=True))


def made_by(job_id: int, reviewer: str) -> HttpResponseBase:
    """Return the file that a job made. Like any download, it ends the blind reviews of its tales."""
    finished = get_object_or_404(print_index.jobs(), pk=job_id, state=Job.State.DONE)
    made = finished.result or {}
    if not set(made["restricted"]).issuperset(_restricted()):
        raise InputError("A tale has been restricted since that index was made. Make it again.")
    path = uploads.path_of(made["stored"])
    if not path.exists():
        raise InputError("A printed index is kept for a week. Make it again.")
    form = PrintedIndexForm(finished.arguments["given"])
    blinding.end_for_download(form.tales() if form.is_valid() else Tale.objects.all(), reviewer)
    return FileResponse(path.open("rb"), as_attachment=True, filename=made["name"])
