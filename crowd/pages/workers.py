"""The pages that list a campaign's workers and show one of them."""

from django.contrib import messages
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from crowd.models import Assignment, Check, Enrollment, Reason, Visit
from crowd.pages.dashboard import campaign_or_404
from crowd.privacy import erasing
from crowd.quality import exclusion
from crowd.recruiting import claims, payments
from kataribe.core.web.responses import page_of, search_words

_CODES = 900  # Of one person: enough to find every name that they worked under.


@require_safe
def worker_list(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    # Somebody whose answers were only borrowed is judged in the campaign that they worked in.
    found = campaign.enrollments.filter(absent=False).select_related("worker__user")
    if words := search_words(request):
        claimed = claims.of(campaign).filter(person=words).values_list("code", flat=True)[:_CODES]
        visits = Visit.objects.filter(code__in=[words.upper(), *claimed])
        named = Q(worker__name__icontains=words) | Q(worker__user__username__iexact=words)
        found = found.filter(
            named | Q(worker__platform_id__endswith=f":{words}") | Q(pk__in=visits.values("enrollment"))
        )
    if request.GET.get("flagged"):
        found = found.exclude(flags=[], stopped="")
    page = page_of(request, found.order_by(F("reliability").asc(nulls_last=True), "pk"))
    return render(request, "crowd/workers.html", {"campaign": campaign, "page": page})


def worker(request: HttpRequest, pk: int, enrollment: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    found = get_object_or_404(campaign.enrollments.select_related("worker__user"), pk=enrollment)
    if request.method == "POST":
        _act(request, found)
        return redirect(found)
    answers = Assignment.objects.filter(enrollment=found, label__isnull=False)
    gold = answers.filter(known__isnull=False, known__kind=Check.Kind.GOLD, known__filler=False)
    related = ("task__item", "task__question", "known__item", "known__question")
    context = {
        "campaign": campaign,
        "enrollment": found,
        "visits": found.visits.exclude(started=None).order_by("-pk")[:100],
        "gold": gold.count(),
        "gold_right": gold.filter(label=F("known__label")).count(),
        "unqualified": found.stopped == Reason.PRACTICE,
        "page": page_of(request, answers.select_related(*related).order_by("-pk")),
    }
    return render(request, "crowd/worker.html", context)


def _act(request: HttpRequest, enrollment: Enrollment) -> None:
    action = request.POST.get("action", "")
    if action in ("exclude", "reinstate"):
        exclusion.set_excluded(enrollment, action == "exclude")
    elif action in payments.DECISIONS:
        code = request.POST.get("visit", "").replace("\0", "")
        payments.decide(get_object_or_404(enrollment.visits.exclude(started=None), code=code), action)
    elif action == "erase" and request.POST.get("sure"):
        erasing.erase(enrollment.worker)
        messages.success(request, gettext("The identity is erased. The answers stay, under a new pseudonym."))
