"""Applying, resolving and evaluating as jobs. A job's row keeps its result."""

from dataclasses import replace
from typing import Any, TypeAlias

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop

from annotation.anaphora.resolving import language_model, paper
from annotation.anaphora.resolving.resolvers import check_method, untrainable
from annotation.apply import files, results
from annotation.dictionary.query import lookup
from annotation.language import pipelines
from kataribe.core.imports.importer import Importer
from kataribe.core.jobs.progress import Outcome, Progress
from kataribe.core.jobs.registry import JobKind
from kataribe.core.models import Job

Upload: TypeAlias = "UploadedFile[bytes] | None"


def prepared(kind: str, upload: Upload, train: Upload = None, **arguments: Any) -> dict[str, Any]:
    """Return a job's arguments, with its files as `upload`. Refuse what is wrong whatever the files hold."""
    if kind != "apply" or not pipelines.is_installed("en"):  # A text may be in either language.
        pipelines.require("ja")
    if arguments.get("release"):
        lookup.numbered(arguments["release"])
    if method := arguments.get("method"):
        check_method(method)
        if method in paper.CONDITIONS and not train:
            raise untrainable(method)
    if arguments.pop("language_model", False):  # A request cannot name a model or a folder.
        arguments["language_model"] = language_model.DEFAULT
    return {**arguments, "upload": [file for file in (upload, train) if file]}


def run(kind: str, progress: Progress, **arguments: Any) -> Outcome:
    outcome: Outcome = getattr(results, kind)(progress=progress, **arguments)
    return replace(outcome, link=reverse("apply_result", args=[progress.job_id]))


_PROBLEMS = files.read_answered, files.describe_problem, files.template, files.PROBLEMS
_TEXTS = files.read_sentences, files.describe_sentence, None, files.TEXTS
IMPORTERS: dict[str, Importer[Any]] = {
    "apply": Importer(JobKind(run, "apply_dictionary", gettext_noop("Apply the dictionary")), *_TEXTS),
    "resolve": Importer(JobKind(run, "resolve_anaphora", gettext_noop("Resolve anaphora")), *_PROBLEMS),
    "evaluate": Importer(
        JobKind(run, "evaluate_anaphora", gettext_noop("Evaluate anaphora resolution")), *_PROBLEMS
    ),
}


def finished() -> QuerySet[Job]:
    return Job.objects.filter(kind__in=[each.job.name for each in IMPORTERS.values()], state=Job.State.DONE)
