"""The jobs of motif work. It imports every module that declares one."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction

from kataribe.core.db import clock
from kataribe.core.errors import InputError
from kataribe.core.imports.importer import Importer
from kataribe.core.jobs.registry import periodic
from kataribe.core.models import Job, Role
from motifs import demo, first_step  # noqa: F401
from motifs.catalogue import reading as type_reading
from motifs.catalogue import storing as type_storing
from motifs.index import reading as index_reading
from motifs.index import storing, tree
from motifs.models import Collection, Workspace
from motifs.publishing import printing  # noqa: F401
from motifs.review import label_files, label_reading
from motifs.suggestions import engine, evaluation, runs, translation, word_table  # noqa: F401
from motifs.tales import editing, importing, reading  # noqa: F401

_LONGEST_REST = timedelta(hours=1)

INDEX = Importer(
    storing.import_index,
    index_reading.read,
    index_reading.describe,
    index_reading.template,
    index_reading.SUFFIXES,
)
TYPES = Importer(type_storing.import_types, type_reading.read, type_reading.describe, type_reading.template)
TALES = Importer(
    importing.import_tales, reading.read_upload, reading.describe, reading.template, reading.SUFFIXES
)
LABELS = Importer(
    label_files.import_labels,
    label_reading.read,
    label_reading.describe,
    label_reading.template,
    label_reading.SUFFIXES,
)
WORDS = Importer(word_table.import_words, word_table.read, word_table.describe, word_table.template)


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
    return runs.suggest.start(
        method=method,
        top=top,
        everything=all,
        collection_id=collection and collection.pk,
        tale_ids=list(tales),
        download=download,
        settings=_with_wordnet(settings),
    )


def evaluate(methods: Iterable[str], **settings: Any) -> Job:
    return evaluation.evaluate_labels.start(chosen=list(methods), settings=_with_wordnet(settings))


def _with_wordnet(settings: dict[str, Any]) -> dict[str, Any]:
    """Replace the choice to use WordNet by its folder, which only an admin may name."""
    if not settings.get("wordnet"):
        return settings
    if not (folder := Workspace.get().wordnet):
        raise InputError("WordNet is not set up. An admin can name its folder under Motifs → Languages.")
    return {**settings, "wordnet": folder}


def running() -> Job | None:
    return Job.objects.filter(state__in=Job.ACTIVE, role=Role.FOLKLORIST, routine=False).last()


def latest_evaluation() -> Job | None:
    return evaluation.evaluate_labels.jobs().filter(state=Job.State.DONE).first()


@periodic
def queue_refit() -> None:
    """Start learning when it is due. Decisions made during a refit bring about one more."""
    due = Workspace.objects.exclude(refit_due=None).exclude(clock.still_ahead("refit_due", _LONGEST_REST))
    if due.exists() and not runs.refit.is_pending():
        with transaction.atomic():
            if due.update(refit_due=None):
                runs.refit.start()
