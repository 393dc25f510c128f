"""The same work as jobs. A job's row keeps its result."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop

from annotation.anaphora import language_model, paper, parser
from annotation.anaphora.resolvers import check_method, untrainable
from annotation.dictionary import reading
from annotation.use import work
from kataribe.core.jobs import queue, uploads
from kataribe.core.models import Job
from kataribe.core.progress import Outcome

_TITLES = {
    "apply": gettext_noop("Apply the dictionary"),
    "resolve": gettext_noop("Resolve anaphora"),
    "evaluate": gettext_noop("Evaluate anaphora resolution"),
}


def start(kind: str, files: Iterable["UploadedFile[bytes] | None"] = (), **arguments: Any) -> Job:
    """What can be refused without reading a file is refused here."""
    parser.require()
    given = [file for file in files if file]
    if arguments.get("release"):
        reading.numbered(arguments["release"])
    if method := arguments.get("method"):
        check_method(method)
        if method in paper.CONDITIONS and len(given) < 2:
            raise untrainable(method)
    if arguments.pop("language_model", False):  # A request cannot name a model or a folder.
        arguments["language_model"] = language_model.DEFAULT
    kept = uploads.keep(given)
    with transaction.atomic():
        job = queue.enqueue(run, _TITLES[kind], kind=kind, uploads=kept, **arguments)
        job.arguments["job_id"] = job.pk
        job.save(update_fields=["arguments"])
    return job


def run(kind: str, job_id: int, uploads: object = None, **arguments: Any) -> Outcome:
    outcome: Outcome = getattr(work, kind)(**arguments)
    return replace(outcome, link=reverse("use_result", args=[job_id]))


def finished() -> QuerySet[Job]:
    return Job.objects.filter(function=f"{__name__}.{run.__name__}", state=Job.State.DONE)
