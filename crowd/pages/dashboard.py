"""The crowd's part of a campaign's dashboard."""

import statistics
from typing import Any

from django.db.models import Count, F
from django.shortcuts import get_object_or_404

from crowd.campaigns import snapshots
from crowd.models import Campaign, Question, Visit
from crowd.quality import settling
from crowd.recruiting import links, networks, visits
from kataribe.core.web import addresses

_CHART_HEIGHT = 100
_RECENT_VISITS = 500


def campaign_or_404(pk: int) -> Campaign:
    return get_object_or_404(Campaign.objects.select_related("terms"), pk=pk)


def link_figures(campaign: Campaign) -> dict[str, Any]:
    return {
        "terms": campaign.terms,
        "on_prolific": links.is_study(campaign),
        "link": links.shared_url(campaign),
        "loopback": addresses.is_loopback(campaign.link),
    }


def figures(campaign: Campaign, spending: visits.Spending) -> dict[str, Any]:
    terms, (owed, held) = campaign.terms, spending
    reports = settling.open_reports(campaign).count()
    alpha = dict(snapshots.latest(campaign, "assessment").get("alpha", []))
    largest_group = networks.largest_group(campaign)
    held_back = terms.address_share < 100 and largest_group > networks.most_answers(campaign, terms)
    return {
        **link_figures(campaign),
        "owed": owed,
        "budget_spent": terms.budget is not None
        and owed + held + visits.with_fee(terms, terms.pay) > terms.budget,
        "hourly_pay": _hourly_pay(campaign),
        "alpha": [
            (question.local["name"], alpha[question.pk]) for question in Question.objects.filter(pk__in=alpha)
        ],
        "bars": _reliability_bars(campaign),
        "stopped": campaign.enrollments.filter(excluded=True).count(),
        "reports": f"{reports}+" if reports == settling.REPORTS_READ else reports,
        "one_address": largest_group if held_back else 0,
    }


def _hourly_pay(campaign: Campaign) -> float | None:
    """Return the median hourly pay of recent full visits."""
    full = campaign.visits.filter(state=Visit.State.FINISHED, answered__gte=F("length"), pay__gt=0)
    recent = full.order_by("-pk").values_list("pay", "started", "active")[:_RECENT_VISITS]
    rates = [
        float(pay) * 3600 / (active - started).total_seconds()
        for pay, started, active in recent
        if started and active and active > started
    ]
    return statistics.median(rates) if rates else None


def _reliability_bars(campaign: Campaign) -> list[dict[str, int]]:
    counts, people = [0] * 10, campaign.enrollments.filter(absent=False)
    for per_cent, count in people.values_list("reliability").annotate(Count("pk")):
        if per_cent is not None:
            counts[min(per_cent // 10, 9)] += count
    if not any(counts):
        return []
    heights = [round(_CHART_HEIGHT * count / max(counts)) for count in counts]
    return [
        {"x": 30 * at + 10, "y": 115 - height, "height": height, "count": count, "start": 10 * at}
        for at, (count, height) in enumerate(zip(counts, heights, strict=True))
    ]
