"""The starter lexicon as a release of its own."""

from django.utils.translation import gettext_noop

from annotation import lexicon
from annotation.dictionary.build import external_release, publishing
from annotation.models import Release
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message


def is_current() -> bool:
    """Return whether release 0 holds the edition of the lexicon that came with this version."""
    return publishing.with_digest(lexicon.digest()) is not None


@job("load_lexicon", gettext_noop("Load the starter lexicon"), waits_once=True)
def load(progress: Progress = SILENT) -> Outcome:
    """Store the lexicon as release 0, unless this edition of it is there already."""
    digest = lexicon.digest()
    release = publishing.with_digest(digest) or external_release.store(
        lexicon.load(), progress, kind=Release.Kind.LEXICON, digest=digest
    )
    summary = message(
        "The starter lexicon has {sentences:,} sentences. It is model-labelled.",
        sentences=release.sentence_count,
    )
    return Outcome(summary, release)
