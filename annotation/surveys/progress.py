"""How far each campaign has come."""

from dataclasses import dataclass

from django.db.models import Count, F, Max, Q, Sum
from django.db.models.functions import Least

from annotation.models import Survey
from crowd.models import Campaign, Task


@dataclass
class Tally:
    tasks: int = 0
    finished: int = 0
    answers: int = 0
    filled: int = 0
    wanted: int = 0
    saved: int = 0
    people_missing: int = 0

    @property
    def outstanding(self) -> int:
        return self.wanted - self.filled


def tally(campaign: Campaign) -> Tally:
    live = ~Q(status=Task.Status.VOID)
    full = Q(answered__gte=F("quota"))
    stopped_early = full & Q(adaptive=True, status=Task.Status.OPEN, answered__lt=campaign.quota)
    groups = campaign.tasks.values("language").annotate(
        tasks=Count("pk", filter=live),
        finished=Count("pk", filter=live & full),
        answers=Sum("answered"),
        filled=Sum(Least("answered", "quota")),
        wanted=Sum("quota"),
        saved=Sum(campaign.quota - F("answered"), filter=stopped_early, default=0),
        deepest=Max("quota", filter=~full, default=0),
        emptiest=Max(F("quota") - F("answered"), filter=~full, default=0),
    )
    total = Tally()
    for group in groups:
        for name in ("tasks", "finished", "answers", "filled", "wanted", "saved"):
            setattr(total, name, getattr(total, name) + group[name])
        people = campaign.enrollments.filter(language__in=["", group["language"]])
        # Workers known only from an imported file will answer nothing more.
        online = people.exclude(worker__digest="")
        total.people_missing += max(0, group["deepest"] - people.count(), group["emptiest"] - online.count())
    return total


def campaign_rows() -> list[tuple[Campaign, Tally]]:
    return [(survey.campaign, tally(survey.campaign)) for survey in Survey.objects.select_related("campaign")]
