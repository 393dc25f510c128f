"""Deleting a release. The answers that it was made from stay."""

from django.db import transaction
from django.utils.translation import gettext_noop

from annotation.dictionary.build import publishing
from annotation.models import DeletedRelease, Release
from kataribe.core import audit
from kataribe.core.db import locks
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job
from kataribe.core.messages import message


@transaction.atomic
@locks.hold(locks.Lock.RELEASE_NUMBERS)
def delete(release: Release) -> None:
    """The release is hidden at once. A job clears its rows away, which takes seconds for a large one."""
    unpublished = Release.objects.published().filter(pk=release.pk).update(number=None)
    if unpublished and release.number is not None:
        DeletedRelease(number=release.number).save()
        audit.record(gettext_noop("Deleted a release"), f"#{release.number}")
        clear.start(release_id=release.pk)


@job("delete_release", gettext_noop("Delete a release"), routine=True)
def clear(release_id: int, progress: Progress = SILENT) -> Outcome:
    for release in Release.objects.filter(pk=release_id, number=None):
        publishing.discard(release)
    return Outcome(message("The release is deleted."))
