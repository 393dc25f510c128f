"""The jobs that pages and the API start."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_noop

from kataribe.core.db import clock
from kataribe.core.errors import InputError
from kataribe.core.imports.importer import Importer
from kataribe.core.jobs import queue
from kataribe.core.jobs.progress import Outcome
from kataribe.core.models import Job, Role
from motifs import demo
from motifs.index import reading as index_reading
from motifs.index import storing, tree
from motifs.models import Collection, Workspace
from motifs.review import label_files, label_reading
from motifs.suggestions import engine, evaluation, runs, translation, word_table
from motifs.tales import editing, importing, reading

_REFIT = "motifs-refit"
_LONGEST_REST = timedelta(hours=1)

_importer = partial(Importer, role=Role.FOLKLORIST)
INDEX = _importer(
    storing.import_index, gettext_noop("Import the motif index"), index_reading.look, index_reading.template
)
TALES = _importer(importing.import_tales, gettext_noop("Import tales"), reading.look, reading.template)
LABELS = _importer(
    label_files.import_labels, gettext_noop("Import labels"), label_reading.look, label_reading.template
)
WORDS = _importer(
    word_table.import_words, gettext_noop("Import colloquial words"), word_table.look, word_table.template
)


def _start(function: Callable[..., Outcome], title: str, /, **arguments: Any) -> Job:
    return queue.enqueue(function, title, role=Role.FOLKLORIST, **arguments)


def download_index() -> Job:
    return _start(storing.import_index, INDEX.title)


def delete_collection(collection: Collection) -> Job:
    return _start(editing.delete_collection, gettext_noop("Delete a collection"), collection_id=collection.pk)


def load_samples() -> Job:
    return _start(demo.fill, gettext_noop("Load the sample tales"), key="motifs-samples")


def prepare_models() -> Job:
    return _start(engine.prepare_models, gettext_noop("Get the language models"), key="motifs-models")


def translate(again: bool = False) -> Job:
    return _start(translation.translate_tales, gettext_noop("Translate tales"), again=again)


def suggest(
    method: str,
    top: int,
    all: bool = False,
    collection: Collection | None = None,
    tales: Iterable[int] = (),
    download: bool = True,
    **settings: Any,
) -> Job:
    tree.required()
    return _start(
        runs.suggest,
        gettext_noop("Suggest motifs"),
        method=method,
        top=top,
        everything=all,
        collection_id=collection and collection.pk,
        tale_ids=list(tales),
        download=download,
        settings=_with_wordnet(settings),
    )


def evaluate(methods: Iterable[str], **settings: Any) -> Job:
    title = gettext_noop("Evaluate the methods")
    return _start(evaluation.evaluate_labels, title, chosen=list(methods), settings=_with_wordnet(settings))


def _with_wordnet(settings: dict[str, Any]) -> dict[str, Any]:
    """Only an admin names a folder on the server; others say whether to use it."""
    if not settings.get("wordnet"):
        return settings
    if not (folder := Workspace.get().wordnet):
        raise InputError("WordNet is not set up. An admin can name its folder under Motifs → Languages.")
    return {**settings, "wordnet": folder}


def running() -> Job | None:
    active = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], routine=False)
    return active.filter(function__startswith="motifs.").last()


def latest_evaluation() -> Job | None:
    function = f"{evaluation.__name__}.{evaluation.evaluate_labels.__name__}"
    return Job.objects.filter(function=function, state=Job.State.DONE).first()


def queue_refit() -> None:
    """Called on every round of the dispatcher. Decisions made during a refit bring about one more."""
    due = Workspace.objects.exclude(refit_due=None).exclude(clock.still_ahead("refit_due", _LONGEST_REST))
    if due.exists() and not queue.is_pending(_REFIT):
        with transaction.atomic():
            if due.update(refit_due=None):
                _start(runs.refit, gettext_noop("Learn from decisions"), key=_REFIT, routine=True)
