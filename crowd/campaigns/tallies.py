"""How far each campaign has come."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, F, Max, Q, Sum
from django.db.models.functions import Least

from crowd.campaigns import snapshots
from crowd.models import Campaign, Enrollment, Snapshot, Task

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
    languages_missing: list[str] = field(default_factory=list, init=False)  # Where people are missing.

    @property
    def outstanding(self) -> int:
        return self.wanted - self.filled

    @property
    def hours_left(self) -> float | None:
        return self.outstanding / self.answers_an_hour if self.answers_an_hour and self.outstanding else None


def is_large(campaign: Campaign) -> bool:
    return campaign.tasks.order_by()[_COUNTED_LIVE:].exists()


def _by_language(campaign: Campaign) -> list[dict[str, Any]]:
    """Count the tasks in ranges of ids, since on SQLite one long read would hold up every answer."""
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
    """Take a snapshot. Its history has the time and the answers given online, each minute for an hour."""
    now = time.time()
    points = snapshots.latest(campaign, "tally").get("history", [])
    history = [point for point in points if now - 3600 < point[0] <= now]
    if not history or history[-1][0] < now - 60:
        history.append([now, sum(row["given"] for row in _people([campaign])[campaign.pk])])
    return {"languages": _by_language(campaign), "history": history}


def _people(campaigns: Sequence[Campaign]) -> dict[int, list[dict[str, Any]]]:
    """Count, by campaign and chosen language, who may still answer and the answers given online."""
    # Workers known only from an imported file will answer nothing more.
    online, working = ~Q(worker__digest="") & Q(absent=False), Q(stopped="")
    groups = Enrollment.objects.filter(campaign__in=campaigns).values("campaign", "language")
    found = defaultdict(list)
    for group in groups.annotate(
        people=Count("pk", filter=working),
        online=Count("pk", filter=working & online),
        given=Sum("answered", filter=online, default=0),
    ):
        found[group["campaign"]].append(dict(group))
    return found


def of_all(campaigns: Sequence[Campaign]) -> dict[int, Tally]:
    """Return each campaign's tally. Only a small campaign that has changed is counted afresh."""
    people = _people(campaigns)
    stored = {row.campaign_id: row for row in Snapshot.objects.filter(campaign__in=campaigns, name="tally")}
    return {c.pk: _tally(c, stored.get(c.pk), people[c.pk]) for c in campaigns}


def _tally(campaign: Campaign, snapshot: Snapshot | None, people: list[dict[str, Any]]) -> Tally:
    stored = snapshot.data if snapshot else {}
    groups = stored.get("languages", [])
    is_fresh = snapshot and snapshot.seen >= campaign.changes
    if not (is_fresh or is_large(campaign)):
        groups = _by_language(campaign)
    total = Tally(*(sum(group[name] for group in groups) for name in _SUMS))
    for group in groups:
        readers = [row for row in people if row["language"] in ("", group["language"])]
        everyone, online = (sum(row[name] for row in readers) for name in ("people", "online"))
        if missing := max(0, group["deepest"] - everyone, group["emptiest"] - online):
            total.people_missing += missing
            total.languages_missing.append(group["language"])
    now, given = time.time(), sum(row["given"] for row in people)
    if recent := [point for point in stored.get("history", []) if now - 3600 < point[0] < now - 30]:
        then, before = recent[0]
        total.answers_an_hour = max(0, round((given - before) * 3600 / (now - then)))
    return total


def tally(campaign: Campaign) -> Tally:
    return of_all([campaign])[campaign.pk]


def campaign_rows() -> list[tuple[Campaign, Tally]]:
    campaigns = list(Campaign.objects.all())
    return list(zip(campaigns, of_all(campaigns).values(), strict=True))
