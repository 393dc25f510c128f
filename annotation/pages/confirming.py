"""The page that shows what a form will ask of workers before anything is published."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.campaigns.options import Plan
from annotation.campaigns.pricing import Estimate

_OWN_FIELDS = ("csrfmiddlewaretoken", "confirmed", "shown", "change")


def goes_back(request: HttpRequest) -> bool:
    """Whether the admin wants the form again, as they had filled it in."""
    return "change" in request.POST


def question(request: HttpRequest, plan: Plan, estimate: Estimate, **context: Any) -> HttpResponse | None:
    """Return the page, or nothing once the admin has agreed. It asks again if the cost has changed since."""
    cost = str(estimate.tasks * plan.quota)  # The price itself falls while another campaign gets answers.
    if "confirmed" in request.POST and request.POST.get("shown", cost) == cost:
        return None
    fields = [
        (name, value) for name, values in request.POST.lists() if name not in _OWN_FIELDS for value in values
    ]
    context |= {"plan": plan, "estimate": estimate, "fields": fields, "changed": "confirmed" in request.POST}
    context["shown"] = cost
    return render(request, "annotation/confirm_publishing.html", context)
