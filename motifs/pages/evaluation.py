"""The page that measures the methods on the installation's own labels."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from kataribe.core.web.forms import bound, errors_shown_on
from motifs import jobs
from motifs.models import Tale
from motifs.pages.forms import EvaluationForm
from motifs.ranking.records import LOWER_IS_BETTER, METRICS
from motifs.review import queue
from motifs.suggestions import advice

_LEVELS = {"motif": _("Motifs"), "chapter": _("Chapters")}
_MEANINGS = {
    "average_precision": _("How near the top the right labels stand. It is 1 if they all come first."),
    "hit_at_10": _("The share of tales with a right label among the first ten."),
    "one_error": _("The share of tales whose first suggestion is wrong."),
    "coverage": _("How many places down the list you must go to have seen every right label."),
    "ranking_loss": _("How often a wrong label stands above a right one."),
    "hamming_loss": _("The share of all possible labels that were wrongly chosen or wrongly left out."),
    "subset_accuracy": _("The share of tales whose chosen labels are exactly the right ones."),
    "accuracy": _("The labels that are both chosen and right, as a share of those that are either."),
    "precision": _("The share of the chosen labels that are right."),
    "recall": _("The share of the right labels that were chosen."),
    "f1": _("Precision and recall in one figure, which is high only if both are."),
}


def show(request: HttpRequest) -> HttpResponse:
    form = EvaluationForm(*bound(request))
    if form.is_valid():
        with errors_shown_on(form):
            return redirect(jobs.evaluate(**form.cleaned_data))
    enough = Tale.objects.filter(queue.labelled())[1:].exists()
    context: dict[str, Any] = {"tab": "motifs_evaluation", "form": form, "enough": enough}
    if (job := jobs.latest_evaluation()) and job.result:
        reports = [
            {**report, "name": advice.METHOD_NAMES[report["method"]], "hits": advice.hits(report)}
            for report in job.result["reports"]
        ]
        context["finding"], context["recommendation"] = advice.advise(reports)
        levels = [
            (title, [_row(reports, level, name) for name in METRICS]) for level, title in _LEVELS.items()
        ]
        context |= {"job": job, "reports": reports, "levels": levels}
    return render(request, "motifs/evaluation.html", context)


def _row(reports: list[dict[str, Any]], level: str, metric: str) -> dict[str, Any]:
    cells = [(report["name"], report[level].get(metric)) for report in reports]
    lower = metric in LOWER_IS_BETTER
    best = (min if lower else max)((value for _name, value in cells if value is not None), default=None)
    return {
        "name": gettext(METRICS[metric]),
        "meaning": _MEANINGS[metric],
        "lower": lower,
        "cells": cells,
        "best": best,
    }
