"""The routine job that moves a campaign on after answers or an admin's change."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext, gettext_noop

from annotation.campaigns import membership, screening
from annotation.dictionary.build import automatic
from annotation.lean import asking
from annotation.models import Survey
from crowd.campaigns import adaptive, lifecycle, reuse, snapshots, tallies
from crowd.leasing import slots
from crowd.models import Campaign
from crowd.quality import assessment, exclusion
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job, periodic
from kataribe.core.messages import message
from kataribe.core.models import Job

_ROUTINE = {"lane": Job.Lane.QUICK, "routine": True, "waits_once": True}
_SNAPSHOTS = {"assessment": assessment.assess, "tally": tallies.take}


@periodic
def queue_updates() -> None:
    for campaign_id in lifecycle.awaiting_update():
        if not update_campaign.is_pending(campaign_id=campaign_id):
            update_campaign.start(campaign_id=campaign_id)


@job("update_campaign", gettext_noop("Update a campaign"), **_ROUTINE)
def update_campaign(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Take one short turn, so that no other campaign waits. The dispatcher queues the next."""
    with _unless_deleted(campaign_id):
        _update(campaign_id, progress, in_turns=True)
        return _summary(campaign_id)
    return Outcome(message("The campaign has been deleted."))


def catch_up(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Do all of an update here and now, for a command or an import."""
    with _unless_deleted(campaign_id):
        while not _update(campaign_id, progress, in_turns=False):
            progress(gettext("Fitting the model"))
        return _summary(campaign_id)
    return Outcome(message("The campaign has been deleted."))


@job("assess_campaign", gettext_noop("Assess a campaign's answers"), **_ROUTINE, own_process=True)
def assess_campaign(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    """Take a large campaign's snapshots, which would hold up the updates."""
    with _unless_deleted(campaign_id):
        campaign = Campaign.objects.get(pk=campaign_id)
        for name in _snapshots_wanted(campaign, lifecycle.is_filled(campaign)):
            snapshots.take(campaign, name, _SNAPSHOTS[name])
        return _summary(campaign_id)
    return Outcome(message("The campaign has been deleted."))


@contextmanager
def _unless_deleted(campaign_id: int) -> Iterator[None]:
    try:
        yield
    except Exception:  # Any step can fail when its campaign is deleted under it.
        if Campaign.objects.filter(pk=campaign_id).exists():
            raise


def _update(campaign_id: int, progress: Progress, in_turns: bool) -> bool:
    """Return False if work is left for the next update."""
    started = time.monotonic()
    survey = Survey.objects.get(pk=campaign_id)
    campaign = Campaign.objects.get(pk=campaign_id)
    lifecycle.apply_quota(campaign, progress)
    recounted = exclusion.recount(campaign_id, exclusion.BRIEFLY)
    reopened = screening.refit(survey, campaign)
    if not campaign.completed:
        membership.sync_all(survey, progress)
    reuse.update(campaign, progress)
    caught_up = bool(campaign.completed) or (
        asking.update(survey, campaign) if campaign.lean else adaptive.reallocate(campaign, progress)
    )
    # Nothing is called complete before the rules have seen its last answers.
    filled = caught_up and lifecycle.is_filled(campaign)
    assessed = _refresh_snapshots(campaign, filled, in_turns)
    done = caught_up and (assessed or not filled)
    with slots.locked(campaign_id) as locked:
        screening_goes_on = (locked.expecting or reopened) and survey.is_being_screened()
        unpublished = not locked.completed and survey.members.filter(synced=False).exists()
        more_to_come = not recounted or screening_goes_on or unpublished
        seen = campaign.changes if done else campaign.changes - 1  # Being behind calls for the next update.
        if lifecycle.finish_update(locked, seen, more_to_come, (time.monotonic() - started) * caught_up):
            automatic.note_complete(locked)
            asking.forget(locked)
    return done


def _snapshots_wanted(campaign: Campaign, urgent: bool) -> list[str]:
    return [name for name in _SNAPSHOTS if snapshots.is_wanted(campaign, name, urgent)]


def _refresh_snapshots(campaign: Campaign, filled: bool, in_turns: bool) -> bool:
    """Return False if some are left to a job of their own."""
    if snapshots.is_wanted(campaign, "tally", urgent=True) and campaign.next_update is None:
        snapshots.take(campaign, "tally", tallies.take)  # An admin waits to see what their change did.
    wanted = _snapshots_wanted(campaign, filled)
    if wanted and in_turns and tallies.is_large(campaign):
        if not assess_campaign.is_pending(campaign_id=campaign.pk):
            assess_campaign.start(campaign_id=campaign.pk)
        return False
    for name in wanted:
        snapshots.take(campaign, name, _SNAPSHOTS[name])
    return True


def _summary(campaign_id: int) -> Outcome:
    groups = snapshots.latest(Campaign.objects.get(pk=campaign_id), "tally").get("languages", [])
    return Outcome(
        message("The campaign has {count:,} tasks.", count=sum(group["tasks"] for group in groups))
    )
