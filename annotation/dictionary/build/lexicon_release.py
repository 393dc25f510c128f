"""The starter lexicon as a release of its own."""

from hashlib import sha256
from operator import itemgetter

from django.utils.translation import gettext_noop

from annotation import language, lexicon
from annotation.changes import CHANGES
from annotation.dictionary.build import external_release, publishing
from annotation.models import Release
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message


@job("load_lexicon", gettext_noop("Load the starter lexicon"), waits_once=True)
def load(progress: Progress = SILENT) -> Outcome:
    """Does nothing when this edition is loaded already."""
    digest = sha256(repr((lexicon.FEATURES, lexicon.senses())).encode()).hexdigest()
    release = publishing.with_digest(digest) or external_release.store(
        _dictionary(), progress, kind=Release.Kind.LEXICON, digest=digest
    )
    summary = message(
        "The starter lexicon has {sentences:,} sentences. It is model-labelled.",
        sentences=release.sentence_count,
    )
    return Outcome(summary, release.get_absolute_url())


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
