"""What the review desk shows of one tale."""

from collections import defaultdict
from typing import Any

from motifs.index import codes, tree
from motifs.models import Decision, Tale, Verdict


def _place(item: Any) -> dict[str, Any]:
    return {"start": item.start, "end": item.end, "in_translation": item.in_translation}


def suggestions(tale: Tale, reviewer: str = "") -> list[dict[str, Any]]:
    """Best first. A reviewer's own rejections stay in view until the next run; those of others do not."""
    index = tree.current()
    own = tale.decisions.filter(reviewer=reviewer, current=True).values("motif")
    rejected = tale.labels.filter(state="rejected").exclude(motif__in=own).values("motif")
    rows = list(tale.suggestions.exclude(motif__in=rejected).order_by("rank"))
    leaned_on = Tale.objects.filter(pk__in={pk for row in rows for pk in row.neighbours})
    names = {pk: title or name for pk, title, name in leaned_on.values_list("pk", "title", "identifier")}
    return [
        {
            "motif": index.describe(row.motif_id),
            "rank": row.rank,
            "score": row.score,
            **_place(row),
            "neighbours": [{"id": pk, "name": names[pk]} for pk in row.neighbours if pk in names],
        }
        for row in rows
    ]


def _decision(made: Decision, reviewer: str) -> dict[str, Any]:
    fields = ("id", "reviewer", "verdict", "origin", "settles", "quote")
    return {
        **{name: getattr(made, name) for name in fields},
        **_place(made),
        "mine": made.reviewer == reviewer,
    }


def state(tale: Tale, reviewer: str) -> dict[str, Any]:
    """Everything that a decision can change."""
    index = tree.current()
    states = dict(tale.labels.values_list("motif", "state"))
    by_motif = defaultdict(list)
    for made in tale.decisions.filter(current=True):
        if made.verdict != Verdict.SKIP or made.reviewer == reviewer:
            by_motif[made.motif_id].append(_decision(made, reviewer))
    return {
        "labels": [
            {"motif": index.describe(code), "state": states.get(code, ""), "decisions": by_motif[code]}
            for code in sorted(by_motif, key=codes.order)
        ],
        "can_undo": tale.steps.filter(reviewer=reviewer, undone=False).exists(),
        "finished": tale.reviews.filter(reviewer=reviewer).exists(),
    }
