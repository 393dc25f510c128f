"""A lean campaign as the crowd sees it, with quotas that the test sets and no update that changes them."""

from itertools import groupby

from annotation import features
from annotation.models import Argument
from crowd.campaigns import lifecycle
from crowd.leasing import slots
from crowd.models import Campaign, Task


def lean_campaign(keys=("all",), trusted=True, quota=1):
    """Ask about every stored participant, and return the invitation."""
    campaign = lifecycle.create("c", quota, trusted=trusted)
    arguments = list(Argument.objects.order_by("pk").values_list("pk", "sentence__language"))
    languages = sorted({language for _, language in arguments})
    Campaign.objects.filter(pk=campaign.pk).update(lean=True, languages=languages, changes_seen=1)
    asked = features.named(keys)
    Task.objects.bulk_create(
        Task(
            campaign=campaign,
            question_id=each.pk,
            item_id=item,
            language=language,
            adaptive=True,
            quota=quota,
        )
        for item, language in arguments
        for each in asked
    )
    return campaign.invite


def set_quota(tasks, quota):
    with slots.locked(Campaign.objects.get().pk) as campaign:
        slots.resize(campaign, list(tasks.values_list("pk", flat=True)), quota)


def screens_of(lease):
    return [list(rows) for _, rows in groupby(lease["questions"], lambda question: question["screen"])]
