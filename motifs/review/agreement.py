"""How far reviewers agree, and where they do not."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any, NamedTuple

from django.db.models import QuerySet

from kataribe.core.db.sql import fetch, joining
from motifs.index import tree
from motifs.models import Decision, Label
from motifs.review import blinding

# Who said what of each motif in each tale, whether blindly, and how often that same combination occurs.
# Only tales with two reviewers are read.
_VOTES = """
SELECT votes, COUNT(*) FROM (
    SELECT {join}(
        CASE WHEN blind THEN '2' WHEN "current" THEN '1' ELSE '0' END || SUBSTR(verdict, 1, 1) || reviewer, %s
    ) AS votes
    FROM motifs_decision
    WHERE reviewer <> '' AND verdict <> 'skip' AND NOT settles AND (blind OR blind IS NULL) AND tale_id IN (
        SELECT id FROM motifs_tale AS tale
        WHERE (SELECT MIN(reviewer) FROM motifs_decision WHERE tale_id = tale.id AND reviewer > '')
            < (SELECT MAX(reviewer) FROM motifs_decision WHERE tale_id = tale.id)
    )
    GROUP BY tale_id, motif_id
) AS each_motif GROUP BY votes
"""
_BETWEEN = "\x1f"  # No name holds a control character.


class _Vote(NamedTuple):
    blind: bool
    accepts: bool


def _read_vote(text: str) -> tuple[str, _Vote]:
    """Return the reviewer and the vote that `_VOTES` has joined into one text."""
    kind, verdict, reviewer = text[0], text[1], text[2:]
    return reviewer, _Vote(blind=kind == "2", accepts=verdict == "a")


def pairs() -> list[dict[str, Any]]:
    """Measure each two reviewers over the motifs that both accepted or rejected in a tale.

    Verdicts given in view of a colleague's never count. Those of which it is unknown get a row of their own.
    """
    tables: dict[tuple[bool, str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for joined, count in fetch(_VOTES.format(join=joining()), _BETWEEN):
        # Of one reviewer's votes, the last in this order counts.
        votes = dict(map(_read_vote, sorted(joined.split(_BETWEEN))))
        for (first, one), (second, other) in combinations(sorted(votes.items()), 2):
            tables[not (one.blind and other.blind), first, second][one.accepts, other.accepts] += count
    return [
        {"first": first, "second": second, "blind": not unknown, **_agreement(table)}
        for (unknown, first, second), table in sorted(tables.items())
    ]


def _agreement(table: Counter[tuple[bool, bool]]) -> dict[str, Any]:
    total = table.total()
    observed = (table[True, True] + table[False, False]) / total
    first = (table[True, True] + table[True, False]) / total
    second = (table[True, True] + table[False, True]) / total
    chance = first * second + (1 - first) * (1 - second)
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"shared": total, "agreement": observed, "kappa": kappa}


def disputed(reviewer: str) -> QuerySet[Label]:
    """Return the disputed labels, except in tales whose verdicts the reviewer must not see yet."""
    labels = Label.objects.filter(state=Label.State.DISPUTED).select_related("tale")
    labels = labels.exclude(tale__in=blinding.hidden_from(reviewer))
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
