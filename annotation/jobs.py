"""The jobs that pages and the API start."""

from collections.abc import Iterable

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_noop

from annotation import corpora, frames, generation
from annotation.surveys import answer_import
from kataribe.core.jobs import queue
from kataribe.core.models import Job


def import_frames(files: Iterable["UploadedFile[bytes]"]) -> Job:
    return frames.IMPORTER.start(files)


def remove_corpus(corpus_id: int) -> Job:
    title = gettext_noop("Remove an import")
    return queue.enqueue(corpora.remove, title, key=f"remove corpus {corpus_id}", corpus_id=corpus_id)


def load_starter() -> Job:
    return queue.enqueue(generation.load_starter, gettext_noop("Load the starter frames"), key="starter")


def generate(top_verbs: int | None, method: str) -> Job:
    title = gettext_noop("Generate sentences")
    return queue.enqueue(generation.generate, title, top_verbs=top_verbs, method=method)


def import_answers(campaign_id: int, files: Iterable["UploadedFile[bytes]"], gold: bool) -> Job:
    return answer_import.IMPORTER.start(files, campaign_id=campaign_id, gold=gold)
