"""How far reviewers agree, and where they do not."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from kataribe.core.statements import joining
from motifs.index import tree
from motifs.models import Decision, Label

# Who said what of each motif in each tale, and how often that same combination occurs. A reviewer's own
# opinion still counts once a settlement of theirs has replaced it.
_VOTES = """
SELECT votes, COUNT(*) FROM (
    SELECT {join}(CASE WHEN "current" THEN '1' ELSE '0' END || SUBSTR(verdict, 1, 1) || reviewer, %s) AS votes
    FROM motifs_decision
    WHERE reviewer <> '' AND verdict <> 'skip' AND NOT settles
        AND ("current" OR ended_by_id IN (SELECT step_id FROM motifs_decision WHERE settles))
    GROUP BY tale_id, motif_id
) AS each_motif GROUP BY votes
"""
_BETWEEN = "\x1f"  # No name holds a control character.


def pairs() -> list[dict[str, Any]]:
    """For each two reviewers, over the motifs that both accepted or rejected in a tale."""
    tables: dict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    with connection.cursor() as cursor:
        cursor.execute(_VOTES.format(join=joining()), [_BETWEEN])
        for votes, count in cursor.fetchall():
            accepts = {
                vote[2:]: vote[1] == "a" for vote in sorted(votes.split(_BETWEEN))
            }  # The current last.
            for first, second in combinations(sorted(accepts), 2):
                tables[first, second][accepts[first], accepts[second]] += count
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
    return labels.defer("tale__text", "tale__translation", "tale__searched").order_by("tale", "motif")


def sides(labels: list[Label]) -> list[dict[str, Any]]:
    index = tree.current()
    made = defaultdict(list)
    tales, motifs = {label.tale_id for label in labels}, {label.motif_id for label in labels}
    for decision in Decision.objects.filter(tale__in=tales, motif__in=motifs, current=True):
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
