"""The jobs without an upload that pages and the API start."""

from django.utils.translation import gettext_noop

from annotation.frames import corpora, generation
from kataribe.core.jobs import queue
from kataribe.core.models import Job


def remove_corpus(corpus_id: int) -> Job:
    title = gettext_noop("Remove an import")
    return queue.enqueue(corpora.remove, title, key=f"remove corpus {corpus_id}", corpus_id=corpus_id)


def load_starter() -> Job:
    return queue.enqueue(generation.load_starter, gettext_noop("Load the starter frames"), key="starter")


def generate(top_verbs: int | None, method: str) -> Job:
    title = gettext_noop("Generate sentences")
    return queue.enqueue(generation.generate, title, top_verbs=top_verbs, method=method)
