"""How far reviewers agree, and where they do not."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from kataribe.core.database import scan
from motifs.index import tree
from motifs.models import Decision, Label, Verdict


def pairs() -> list[dict[str, Any]]:
    """For each two reviewers, over the motifs that both accepted or rejected in a tale."""
    counted = Decision.objects.filter(current=True, settles=False).exclude(verdict=Verdict.SKIP)
    # A settlement replaces its author's own opinion, which still belongs in the count.
    overruled = Decision.objects.filter(ended_by__made__settles=True, settles=False).exclude(verdict="skip")
    others = Decision.objects.filter(tale=OuterRef("tale"), motif=OuterRef("motif"))
    shared = Exists(others.exclude(reviewer=OuterRef("reviewer")))
    votes: dict[tuple[int, str], dict[str, bool]] = defaultdict(dict)
    for rows in (overruled, counted):
        people = rows.exclude(reviewer="").filter(shared)
        for _, tale, motif, reviewer, verdict in scan(people, "tale", "motif", "reviewer", "verdict"):
            votes[tale, motif][reviewer] = verdict == Verdict.ACCEPT
    tables: dict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for given in votes.values():
        for first, second in combinations(sorted(given), 2):
            tables[first, second][given[first], given[second]] += 1
    return [{"first": a, "second": b, **_agreement(table)} for (a, b), table in sorted(tables.items())]


def _agreement(table: Counter[tuple[bool, bool]]) -> dict[str, Any]:
    total = table.total()
    observed = (table[True, True] + table[False, False]) / total
    first = (table[True, True] + table[True, False]) / total
    second = (table[True, True] + table[False, True]) / total
    chance = first * second + (1 - first) * (1 - second)
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"shared": total, "agreement": observed, "kappa": kappa}


def disputed() -> QuerySet[Label]:
    labels = Label.objects.filter(state=Label.State.DISPUTED).select_related("tale")
    return labels.defer("tale__text", "tale__translation").order_by("tale", "motif")


def sides(labels: list[Label]) -> list[dict[str, Any]]:
    index = tree.current()
    made = defaultdict(list)
    for decision in Decision.objects.filter(tale__in={label.tale_id for label in labels}, current=True):
        made[decision.tale_id, decision.motif_id, decision.verdict].append(decision)
    return [
        {
            "tale": label.tale_id,
            "name": label.tale.name,
            "motif": index.describe(label.motif_id),
            "accepted_by": sorted({one.reviewer for one in made[label.tale_id, label.motif_id, "accept"]}),
            "rejected_by": sorted({one.reviewer for one in made[label.tale_id, label.motif_id, "reject"]}),
            "passages": [one.quote for one in made[label.tale_id, label.motif_id, "accept"] if one.quote],
        }
        for label in labels
    ]
