"""The routine job that moves a campaign on after answers or an admin's change."""

import time

from django.db.models import Q
from django.utils.translation import gettext_noop

from annotation.campaigns import membership, screening
from annotation.dictionary.build import automatic
from annotation.lean import asking
from annotation.models import Member, Survey
from crowd.campaigns import adaptive, lifecycle, reuse, snapshots, tallies
from crowd.leasing import slots
from crowd.models import Campaign
from crowd.quality import assessment, exclusion
from kataribe.core.jobs.progress import SILENT, Outcome, Progress
from kataribe.core.jobs.registry import job, periodic
from kataribe.core.messages import message
from kataribe.core.models import Job


@periodic
def queue_updates() -> None:
    for campaign_id in lifecycle.awaiting_update():
        if not update_campaign.is_pending(campaign_id=campaign_id):
            update_campaign.start(campaign_id=campaign_id)


@job("update_campaign", gettext_noop("Update a campaign"), lane=Job.Lane.QUICK, routine=True, waits_once=True)
def update_campaign(campaign_id: int, progress: Progress = SILENT) -> Outcome:
    try:
        return _update_campaign(campaign_id, progress)
    except Exception:  # Any step can fail when its campaign is deleted under it.
        if Campaign.objects.filter(pk=campaign_id).exists():
            raise
        return Outcome(message("The campaign has been deleted."))


def _update_campaign(campaign_id: int, progress: Progress) -> Outcome:
    started = time.monotonic()
    survey = Survey.objects.get(pk=campaign_id)
    campaign = Campaign.objects.get(pk=campaign_id)
    lifecycle.apply_quota(campaign, progress)
    recounted = exclusion.recount(campaign_id, exclusion.BRIEFLY)
    reopened = screening.refit(survey, campaign)
    if not campaign.completed:
        membership.sync_all(survey, progress)
    reuse.update(campaign, progress)
    if campaign.lean and not campaign.completed:
        asking.update(survey, campaign, progress)
    elif not campaign.completed:
        adaptive.reallocate(campaign, progress)
    # Nothing is called complete before the rules have seen its last answers.
    filled = lifecycle.is_filled(campaign)
    snapshots.refresh(campaign, "assessment", assessment.assess, urgent=filled)
    snapshots.refresh(campaign, "tally", tallies.take, urgent=filled or campaign.next_update is None)
    undecided = Q(verdict=Member.Verdict.PENDING, sentence__excluded=False, sentence__superseded=False)
    with slots.locked(campaign_id) as locked:
        screening_goes_on = (locked.expecting or reopened) and survey.members.filter(undecided).exists()
        unpublished = not locked.completed and survey.members.filter(synced=False).exists()
        more_to_come = not recounted or screening_goes_on or unpublished
        if lifecycle.finish_update(locked, campaign.changes, more_to_come, time.monotonic() - started):
            automatic.note_complete(locked)
    return Outcome(
        message(
            "The campaign has {count:,} tasks.",
            count=sum(group["tasks"] for group in snapshots.latest(campaign, "tally")["languages"]),
        )
    )
