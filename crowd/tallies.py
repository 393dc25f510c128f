"""How far each campaign has come."""

import time
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Max, Q, Sum
from django.db.models.functions import Least

from crowd import snapshots
from crowd.models import Campaign, Task

_COUNTED_LIVE = 20_000  # With more tasks than this, pages show the latest snapshot.
_SUMS = ("tasks", "finished", "answers", "filled", "wanted", "saved")


@dataclass
class Tally:
    tasks: int = 0
    finished: int = 0
    answers: int = 0
    filled: int = 0
    wanted: int = 0
    saved: int = 0
    people_missing: int = 0
    answers_an_hour: int | None = None

    @property
    def outstanding(self) -> int:
        return self.wanted - self.filled

    @property
    def hours_left(self) -> float | None:
        return self.outstanding / self.answers_an_hour if self.answers_an_hour and self.outstanding else None


def _by_language(campaign: Campaign) -> list[dict[str, Any]]:
    """In ranges of ids, since on SQLite one long read would hold up every answer."""
    ids = campaign.tasks.order_by("pk").values_list("pk", flat=True)
    totals: dict[str, dict[str, Any]] = {}
    start = ids.first()
    while start is not None:
        for group in _count(campaign, start, start + _COUNTED_LIVE - 1):
            if (total := totals.setdefault(group["language"], group)) is not group:
                total.update({name: total[name] + group[name] for name in _SUMS})
                total.update({name: max(total[name], group[name]) for name in ("deepest", "emptiest")})
        start = ids.filter(pk__gte=start + _COUNTED_LIVE).first()
    return list(totals.values())


def _count(campaign: Campaign, first: int, last: int) -> list[dict[str, Any]]:
    live = Q(status__lt=Task.Status.VOID)
    full = Q(answered__gte=F("quota"))
    stopped_early = full & Q(adaptive=True, status=Task.Status.OPEN, answered__lt=campaign.quota)
    groups = (
        campaign.tasks.filter(pk__range=(first, last))
        .values("language")
        .annotate(
            tasks=Count("pk", filter=live),
            finished=Count("pk", filter=live & full),
            answers=Sum("answered"),
            filled=Sum(Least("answered", "quota")),
            wanted=Sum("quota"),
            saved=Sum(campaign.quota - F("answered"), filter=stopped_early, default=0),
            deepest=Max("quota", filter=~full, default=0),
            emptiest=Max(F("quota") - F("answered"), filter=~full, default=0),
        )
    )
    return [dict(group) for group in groups]


def take(campaign: Campaign) -> dict[str, Any]:
    """A snapshot, with the last hour's (time, answers given online) about once a minute."""
    now = time.time()
    history = [
        point for point in snapshots.latest(campaign, "tally").get("history", []) if point[0] > now - 3600
    ]
    if not history or history[-1][0] < now - 60:
        history.append([now, _given_online(campaign)])
    return {"languages": _by_language(campaign), "history": history}


def _given_online(campaign: Campaign) -> int:
    online = campaign.enrollments.exclude(worker__digest="")
    return int(online.aggregate(total=Sum("answered", default=0))["total"])


def tally(campaign: Campaign, outlook: bool = True) -> Tally:
    stored = snapshots.latest(campaign, "tally")
    groups = stored.get("languages", [])
    if not campaign.tasks.order_by()[_COUNTED_LIVE:].exists():
        groups = _by_language(campaign)
    total = Tally(*(sum(group[name] for group in groups) for name in _SUMS))
    if not outlook:
        return total
    for group in groups:
        people = campaign.enrollments.filter(language__in=["", group["language"]], stopped="")
        # Workers known only from an imported file will answer nothing more.
        online = people.exclude(worker__digest="")
        total.people_missing += max(0, group["deepest"] - people.count(), group["emptiest"] - online.count())
    now = time.time()
    for then, given in [point for point in stored.get("history", []) if now - 3600 < point[0] < now - 30][:1]:
        total.answers_an_hour = max(0, round((_given_online(campaign) - given) * 3600 / (now - then)))
    return total


def campaign_rows() -> list[tuple[Campaign, Tally]]:
    return [(campaign, tally(campaign, outlook=False)) for campaign in Campaign.objects.all()]
