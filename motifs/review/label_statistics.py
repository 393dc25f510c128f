"""What the labels show: similar tales, common motifs, and collections side by side."""

import math
from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import Substr

from motifs import reader_access
from motifs.index import codes, tree
from motifs.models import IS_TYPE, Collection, Decision, Label, Suggestion, Tale, Verdict
from motifs.questions.label_matrix import Standing
from motifs.questions.results import Scope
from motifs.review import queue

_SUGGESTED_RANKS = 10
_SUGGESTED_WEIGHT = 0.3
_SIMILAR_TALES = 8
_COMMONEST_MOTIFS = 8
_USES = 20


def _accepted(user: Any) -> QuerySet[Label]:
    return reader_access.labels(user, Label.objects.filter(state=Label.State.ACCEPTED))


def similar(tale: Tale, user: Any) -> list[dict[str, Any]]:
    """Find tales in any language that share motifs with this one. Rare motifs and real labels count most."""
    likely = Suggestion.objects.filter(rank__lte=_SUGGESTED_RANKS, outdated=False)
    labels = reader_access.labels(user, Label.objects.all())
    states = dict(labels.filter(tale=tale).values_list("motif", "state"))
    own = dict.fromkeys(likely.filter(tale=tale).values_list("motif", flat=True), _SUGGESTED_WEIGHT)
    own = {code: weight for code, weight in own.items() if code not in states}
    own.update({code: 1.0 for code, state in states.items() if state == Label.State.ACCEPTED})
    holders: dict[str, dict[int, float]] = defaultdict(dict)
    for code, other in likely.filter(motif__in=own).values_list("motif", "tale"):
        holders[code][other] = _SUGGESTED_WEIGHT
    for code, other, state in labels.filter(motif__in=own).values_list("motif", "tale", "state"):
        holders[code][other] = float(state == Label.State.ACCEPTED)
    total = Tale.objects.count()
    scores: dict[int, float] = defaultdict(float)
    for code, tales in holders.items():
        for other, weight in tales.items():
            if weight and other != tale.pk:
                scores[other] += own[code] * weight * math.log(1 + total / len(tales))
    best = sorted(scores, key=lambda pk: (-scores[pk], pk))[:_SIMILAR_TALES]
    found = Tale.objects.only("title", "identifier").in_bulk(best)

    def shared(pk: int, as_labels: bool) -> list[str]:
        weights = {code: own[code] * holders[code].get(pk, 0) for code in own}
        return sorted((code for code, w in weights.items() if w and (w == 1) == as_labels), key=codes.order)

    return [
        {"id": pk, "name": found[pk].name, "labels": shared(pk, True), "suggested": shared(pk, False)}
        for pk in best
    ]


def commonest(user: Any) -> list[dict[str, Any]]:
    index = tree.current()
    counts = (
        _accepted(user)
        .exclude(IS_TYPE)
        .values_list("motif")
        .annotate(tales=Count("pk"))
        .order_by("-tales", "motif")
    )
    return [{**index.brief(code), "tales": tales} for code, tales in counts[:_COMMONEST_MOTIFS]]


def uses(top: str, user: Any) -> list[Decision]:
    """List the tales with a label at or below a motif, each with a passage if it has one."""
    under = reader_access.labels(user, queue.labels_under(top))
    labels = list(under.order_by("tale", "motif").values_list("tale", "motif")[:_USES])
    made = Decision.objects.filter(tale__in={pk for pk, _ in labels}, current=True, verdict=Verdict.ACCEPT)
    made = (
        made.select_related("tale").defer("tale__text", "tale__translation", "tale__searched").order_by("end")
    )
    found = {(decision.tale_id, decision.motif_id): decision for decision in made}
    return [found[label] for label in labels if label in found]


def tales_per_label(wanted: list[str], user: Any) -> dict[str, int]:
    return dict(_accepted(user).filter(motif__in=wanted).values_list("motif").annotate(Count("pk")))


def tales_per_branch(branches: list[str], user: Any) -> Counter[str]:
    """Count the tales that have a label at or below each of these codes."""
    held = Scope(user, Tale.objects.all())
    known = [code for code in branches if code in held.index]
    counts = held.having(held.columns(known), Standing.DOUBTFUL).sum(axis=0)
    return Counter(dict(zip(known, counts.tolist(), strict=True)))


def compare(first: Collection, second: Collection, user: Any) -> dict[str, Any]:
    """Return for each chapter the share of each collection's labelled tales that have a motif from it.

    A collection with no labels has no shares.
    """
    sides = []
    for collection in (first, second):
        labels = _accepted(user).exclude(IS_TYPE).filter(tale__in=collection.tales.values("pk"))
        by_chapter = labels.values_list(Substr("motif", 1, 1)).annotate(Count("tale", distinct=True))
        sides.append((labels.values("tale").distinct().count(), dict(by_chapter)))
    return {
        "labelled": [total for total, _ in sides],
        "chapters": [
            {
                "code": code,
                "caption": str(caption),
                "tales": [counts.get(code, 0) for _, counts in sides],
                "shares": [counts.get(code, 0) / total if total else None for total, counts in sides],
            }
            for code, caption in codes.CHAPTERS.items()
        ],
    }
