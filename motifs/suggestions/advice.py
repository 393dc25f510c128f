"""What an evaluation's figures mean for somebody who has to choose a method."""

import math
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

METHOD_NAMES = {
    "hybrid": _("Hybrid"),
    "bm25": _("BM25"),
    "ovr": _("One-vs-rest"),
    "baseline": _("Commonest labels"),
}
_FEWEST_TALES = 10

Report = dict[str, Any]


def hits(report: Report) -> int:
    """Count the tales that had a right motif among the method's first ten."""
    return round(float(report["motif"].get("hit_at_10", 0) * report["tales"]))


def _clearly_better(one: Report, other: Report) -> bool:
    """Say whether the lead is over 1.645 standard errors, which chance gives one time in twenty."""
    both = hits(one) + hits(other)
    return hits(one) - hits(other) > 1.645 * math.sqrt(both * (1 - both / (2 * one["tales"])))


def advise(reports: Sequence[Report]) -> tuple[str, str]:
    """Return the finding and the recommendation, which is the default unless another method beats it."""
    by_name = {report["method"]: report for report in reports}
    baseline = by_name.pop("baseline")
    best = max(
        by_name.values(), key=lambda report: (hits(report), report["motif"].get("average_precision", 0))
    )
    if "hybrid" in by_name and not _clearly_better(best, by_name["hybrid"]):
        best = by_name["hybrid"] if _clearly_better(by_name["hybrid"], baseline) else best
    name = METHOD_NAMES[best["method"]]
    finding = gettext(
        "With {method}, a right motif was in the top ten for {hits:,} of {tales:,} tales. Always guessing the"
        " commonest labels managed {baseline:,}."
    ).format(method=name, hits=hits(best), tales=best["tales"], baseline=hits(baseline))
    if best["tales"] < _FEWEST_TALES:
        return finding, gettext(
            "That is too few tales to choose a method by. Label more, and evaluate again."
        )
    if not _clearly_better(best, baseline):
        return finding, gettext(
            "No method is clearly better than guessing yet. Search the index as you review, and evaluate"
            " again when more tales are labelled."
        )
    return finding, gettext("Use {method} when you suggest motifs.").format(method=name)
