"""Deleting a campaign in which nobody has worked."""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from crowd.leasing import slots
from crowd.models import Assignment, Campaign, Terms, Visit, Worker
from crowd.models.tasks import new_invite
from crowd.recruiting import visits
from kataribe.core import audit
from kataribe.core.db.bulk import chunks
from kataribe.core.db.sql import execute
from kataribe.core.errors import InputError


def check(campaign: Campaign) -> None:
    """Refuse if an answer or somebody's pay would be lost. Practice answers do not count."""
    given = Assignment.objects.filter(enrollment__campaign=campaign, label__isnull=False, borrowed=False)
    if given.filter(Q(task__isnull=False) | Q(visit=None) | Q(visit__answered__gt=0)).exists():
        raise InputError("This campaign has answers, so it cannot be deleted. You can pause it.")
    if campaign.visits.filter(Visit.IN_FULL | Q(share__gt=0), refused=False).exists():
        raise InputError("A visit to this campaign is owed pay, so it cannot be deleted.")
    under_way = campaign.visits.filter(state__in=Visit.UNDER_WAY, active__gt=timezone.now() - visits.IDLE)
    if under_way.filter(Q(pay__gt=0) | Q(submission__gt="")).exists():
        raise InputError("Somebody is in a paid visit. Pause the campaign, and try again in an hour.")


def close(locked: Campaign) -> None:
    """Send everybody away, so that no answer can come while the tasks are deleted."""
    check(locked)
    Campaign.objects.filter(pk=locked.pk).update(paused=True, invite=new_invite())
    slots.lapse(Assignment.objects.filter(campaign=locked, state=Assignment.State.HELD))
    Assignment.objects.filter(enrollment__campaign=locked).delete()
    locked.links.all().delete()
    locked.enrollments.update(visit=None)
    locked.visits.all().delete()
    identified = list(locked.enrollments.filter(worker__platform_id__gt="").values_list("worker", flat=True))
    locked.enrollments.all().delete()
    # Somebody who is in no campaign has no page on which their platform id could be erased.
    Worker.objects.filter(pk__in=identified, enrollments=None).delete()


def delete_tasks(campaign: Campaign) -> None:
    """Delete the tasks in short transactions. One that has been given out or answered meanwhile stays."""
    # The ORM builds an object for each task first, and takes five times as long.
    statement = """
        DELETE FROM crowd_task WHERE campaign_id + 0 = %s AND id BETWEEN %s AND %s
        AND NOT EXISTS (SELECT 1 FROM crowd_assignment WHERE task_id = crowd_task.id)
    """
    for chunk in chunks(campaign.tasks.all()):
        with slots.locked(campaign.pk, bulk=True):
            check(campaign)
            execute(statement, campaign.pk, chunk[0][0], chunk[-1][0])


def finish(locked: Campaign) -> None:
    close(locked)
    locked.tasks.all().delete()
    locked.claims.all().delete()
    locked.snapshots.all().delete()
    Terms.objects.filter(campaign=locked).delete()
    locked.delete()
    audit.record(gettext_noop("Deleted a campaign"), locked.name)
