"""The pages for a campaign's recruiting terms, links and quality rules."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from crowd.campaigns import lifecycle
from crowd.models import Check, Terms
from crowd.pages.dashboard import campaign_or_404, link_figures
from crowd.recruiting import links
from crowd.recruiting.terms_forms import LinksForm, QualityForm, RecruitingForm, TermsForm
from kataribe.core.models import User
from kataribe.core.web.forms import bound
from kataribe.core.web.responses import download


def _saved(request: HttpRequest, form: TermsForm) -> HttpResponse:
    form.save()
    messages.success(request, gettext("Saved. Visits under way keep their length, pay and fee."))
    return redirect(request.path)


def recruiting(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    context = link_figures(campaign)
    form = RecruitingForm(*bound(request), instance=Terms.objects.get(pk=pk))
    if form.is_valid():
        return _saved(request, form)
    admitted = set(campaign.links.filter(user__isnull=False, revoked=False).values_list("user", flat=True))
    people = User.objects.filter(is_active=True).order_by("username")
    context |= {
        "campaign": campaign,
        "form": form,
        "links_form": LinksForm(),
        "single_use": campaign.links.filter(user=None, revoked=False).aggregate(
            used=Count("visit"), unused=Count("pk", filter=Q(visit=None))
        ),
        "people": [
            (user, user.pk in admitted) for user in people if user.pk in admitted or not user.is_reader
        ],
    }
    return render(request, "crowd/recruiting.html", context)


@require_POST
def change_links(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, action = campaign_or_404(pk), request.POST.get("action", "")
    if action == "make" and (form := LinksForm(request.POST)).is_valid():
        links.make_single_use(campaign, form.cleaned_data["count"])
    elif action == "revoke":
        links.revoke_unused(campaign)
    elif action in ("open", "close"):
        links.set_shared(campaign, action == "open")
    elif action in ("admit", "remove"):
        user = get_object_or_404(User, username=request.POST.get("user", "").replace("\0", ""))
        links.set_annotator(campaign, user, action == "admit")
    return redirect("recruiting", pk)


@require_safe
def export_links(request: HttpRequest, pk: int) -> HttpResponseBase:
    return download(links.export_unused(campaign_or_404(pk)), "csv")


def quality(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    form = QualityForm(*bound(request), instance=campaign.terms)
    if form.is_valid():
        return _saved(request, form)
    gold = Check.objects.filter(kind=Check.Kind.GOLD, active=True, language__in=campaign.languages)
    stocked = set(gold.values_list("question", flat=True))
    lacking = [
        question.local["name"] for question in lifecycle.questions(campaign) if question.pk not in stocked
    ]
    return render(
        request, "crowd/quality_terms.html", {"campaign": campaign, "form": form, "lacking": lacking}
    )
