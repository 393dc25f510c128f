"""What the review desk shows of one tale."""

from collections import defaultdict
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from motifs.catalogue import entries
from motifs.index import codes, tree
from motifs.models import IS_TYPE, Decision, Note, Suggestion, Tale, Verdict
from motifs.review import blinding, decisions

# A motif that a reviewer looked up was never a suggestion, and listing it would give the verdict away.
_LOOKED_UP = Q(verdict=Verdict.ACCEPT, origin__in=[Decision.Origin.MANUAL, Decision.Origin.SWAP])


def _place(item: Any) -> dict[str, Any]:
    return {"start": item.start, "end": item.end, "in_translation": item.in_translation}


def suggestions(tale: Tale, reviewer: str, of_types: bool = False) -> list[dict[str, Any]]:
    """List the latest run's suggestions, best first, with any earlier ones that colleagues decided on."""
    index = tree.current()
    kind = IS_TYPE if of_types else ~IS_TYPE
    theirs = blinding.colleagues_verdicts(tale, reviewer).filter(kind)
    rows = list(
        tale.suggestions.filter(Q(outdated=False) | Q(motif__in=theirs.values("motif")), kind).order_by(
            "rank", "pk"
        )
    )
    # Decisions from a file come without the suggestions that they were about.
    unlisted = set(theirs.exclude(_LOOKED_UP).values_list("motif", flat=True)) - {
        row.motif_id for row in rows
    }
    rows += [Suggestion(motif_id=code, score=0) for code in sorted(unlisted, key=codes.order)]
    # A neighbour has the motif as a label, so one that is being reviewed blind goes unnamed.
    neighbours = {pk for row in rows for pk in row.neighbours} - blinding.hidden_from(reviewer)
    leaned_on = Tale.objects.filter(pk__in=neighbours)
    names = {pk: title or name for pk, title, name in leaned_on.values_list("pk", "title", "identifier")}
    return [
        {
            "motif": index.describe(row.motif_id),
            "rank": rank,
            "score": row.score,
            "confidence": row.confidence,
            **_place(row),
            "neighbours": [{"id": pk, "name": names[pk]} for pk in row.neighbours if pk in names],
        }
        for rank, row in enumerate(rows, 1)
    ]


def types(tale: Tale, reviewer: str) -> list[dict[str, Any]]:
    """List the suggested types, each with its episodes and its checklist of motifs."""
    found = suggestions(tale, reviewer, of_types=True)
    return [each | entries.current().outline(each["motif"]["code"]) for each in found]


def history(tale: Tale, reviewer: str) -> QuerySet[Decision]:
    """List the decisions that the reviewer may see. A settlement of one's own motif is never hidden."""
    if not blinding.hides(tale, reviewer):
        return tale.decisions.all()
    earlier = tale.decisions.filter(
        reviewer=reviewer, current=True, motif=OuterRef("motif"), decided__lt=OuterRef("decided")
    )
    return tale.decisions.filter(Q(reviewer__in=["", reviewer]) | Q(Exists(earlier), settles=True))


def notes(tale: Tale, reviewer: str) -> QuerySet[Note]:
    """List the notes that the reviewer may see. Colleagues' notes are hidden along with their verdicts."""
    return tale.notes.filter(author=reviewer) if blinding.hides(tale, reviewer) else tale.notes.all()


def _label(made: list[Decision], reviewer: str) -> dict[str, Any]:
    """Sum up the current decisions on one motif, which come oldest first."""
    fields = ("id", "reviewer", "verdict", "origin", "settles", "quote", "doubtful", "comment")
    settled = max((at for at, one in enumerate(made) if one.settles), default=0)
    return {
        "state": decisions.states((None, one.verdict, one.settles) for one in made).get(None, ""),
        "decisions": [
            {
                **{name: getattr(one, name) for name in fields},
                **_place(one),
                "mine": one.reviewer == reviewer,
                "overruled": at < settled and one.verdict != made[settled].verdict,
            }
            for at, one in enumerate(made)
        ],
    }


def state(tale: Tale, reviewer: str) -> dict[str, Any]:
    """Return the parts of the desk that a decision can change."""
    index = tree.current()
    by_motif = defaultdict(list)
    for made in history(tale, reviewer).filter(current=True).order_by("decided", "pk"):
        if made.verdict != Verdict.SKIP or made.reviewer == reviewer:
            by_motif[made.motif_id].append(made)
    return {
        "labels": [
            {"motif": index.describe(code), **_label(by_motif[code], reviewer)}
            for code in sorted(by_motif, key=codes.order)
        ],
        "hidden": blinding.hides(tale, reviewer),
        "can_undo": tale.steps.filter(reviewer=reviewer, undone=False).exists(),
        "finished": tale.reviews.filter(reviewer=reviewer).exists(),
    }
