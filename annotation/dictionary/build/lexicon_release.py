"""The starter lexicon as a release of its own."""

from hashlib import sha256
from operator import itemgetter

from django.utils.translation import gettext, gettext_noop

from annotation import language, lexicon
from annotation.changes import CHANGES
from annotation.dictionary.build import external_release, publishing
from annotation.models import Release
from kataribe.core.jobs import queue
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.models import Job


def queue_load() -> Job:
    return queue.enqueue(load, gettext_noop("Load the starter lexicon"), key="lexicon")


def load(progress: Progress = SILENT) -> Outcome:
    """Does nothing when this edition is loaded already."""
    digest = sha256(repr((lexicon.FEATURES, lexicon.senses())).encode()).hexdigest()
    release = publishing.with_digest(digest) or external_release.store(
        _dictionary(), progress, kind=Release.Kind.LEXICON, digest=digest
    )
    summary = gettext("The starter lexicon has {sentences:,} sentences. It is model-labelled.")
    return Outcome(summary.format(sentences=release.sentence_count), release.get_absolute_url())


def _dictionary() -> external_release.ExternalDictionary:
    dictionary, shares = external_release.ExternalDictionary(), itemgetter(*CHANGES)
    for row in lexicon.rows():
        case = row["case"]
        event = dictionary.event(row["sentence"], row["frame"], row["verb"], row["language"])
        if case not in event.arguments:
            event.arguments[case] = language.Argument(case, row["word"], row["start"], row["end"])
        dictionary.entries.append(
            external_release.ExternalEntry(
                event.place, case, row["feature"], shares(row), row["answers"], None, row["source"]
            )
        )
    return dictionary
