"""The pages that publish a campaign, show its dashboard and change it."""

from collections.abc import Callable
from contextlib import suppress

from django import forms
from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from annotation.campaigns import additions, membership, pricing, projection, publishing, task_files, updates
from annotation.campaigns.options import (
    AdditionForm,
    CampaignForm,
    FeatureAdditionForm,
    Plan,
    QuotaForm,
    SelectionForm,
)
from annotation.frames import sentences
from annotation.lean import audit
from annotation.models import Case, Member, Release, Sentence, Survey
from annotation.pages import confirming
from crowd.campaigns import lifecycle, reuse, tallies
from crowd.models import Campaign
from crowd.pages import dashboard
from crowd.recruiting import visits
from kataribe.core.models import Job
from kataribe.core.options import with_defaults
from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import download, go_back, page_of, search_words
from kataribe.core.web.sent_forms import repeatable


def _survey(pk: int) -> Survey:
    return get_object_or_404(Survey.objects.select_related("campaign"), pk=pk)


@require_safe
def campaign_list(request: HttpRequest) -> HttpResponse:
    return render(request, "annotation/campaigns.html", {"campaigns": tallies.campaign_rows()})


def create(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(*bound(request), initial=SelectionForm.given_in(request.GET))
    if form.is_valid() and not confirming.goes_back(request):
        with errors_shown_on(form):
            plan = form.plan()
            question = confirming.question(request, plan, publishing.preview(plan))
            return question or redirect(publishing.publish(plan).campaign)
    context = {"form": form, "any_sentence": sentences.select().exists()}
    return render(request, "annotation/campaign_form.html", context)


@require_safe
def estimate(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(request.GET)
    form.fields["name"].required = False
    context: dict[str, object] = {"form": form, "ways": {"paper": None, "lean": None}}
    if form.is_valid():
        with errors_shown_on(form):
            plan = form.plan()
            paper, lean = pricing.both_ways(plan)
            context |= {"estimate": lean if plan.lean else paper, "ways": {"paper": paper, "lean": lean}}
            context["cheaper"] = pricing.cheaper(paper, lean)
    return render(request, "annotation/form_estimate.html", context)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    survey = _survey(pk)
    campaign = survey.campaign
    tally, spending = tallies.tally(campaign), visits.spending(campaign.terms)
    context = {
        "audit": audit.finding(survey),
        "any_passed": survey.members.filter(verdict=Member.Verdict.PASSED, sentence__excluded=False).exists(),
        "survey": survey,
        "campaign": campaign,
        "tally": tally,
        "borrowed": (borrowed := reuse.borrowed(campaign)),
        "may_delete": tally.answers <= borrowed,
        "projection": None if campaign.completed else projection.project(survey, tally, spending),
        "people": campaign.enrollments.filter(absent=False).count(),
        **dashboard.figures(campaign, spending),
        "verdicts": dict(survey.members_in_use().values_list("verdict").annotate(Count("pk"))),
        "features": survey.features.select_related("question"),
        "cases": [Case(case).label for case in survey.cases],
        "job": Job.objects.filter(key=updates.update_campaign.key(campaign_id=pk)).first(),
        "release": _release_of(campaign) if campaign.completed else None,
    }
    return render(request, "annotation/campaign.html", context)


def _release_of(campaign: Campaign) -> Release | None:
    """Find it in Python, since SQLite's JSON lookup misses a key that holds a quotation mark."""
    releases = Release.objects.crowd().only("number", "campaigns")
    return next((release for release in releases if campaign.name in release.campaigns), None)


@repeatable
@require_POST
def pause(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = _survey(pk).campaign
    lifecycle.set_paused(campaign, request.POST.get("paused") == "yes")
    return redirect(campaign)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    survey, form = _survey(pk), forms.Form(*bound(request))
    campaign = survey.campaign
    if form.is_valid():
        with errors_shown_on(form), suppress(ObjectDoesNotExist):  # Another admin may have been quicker.
            publishing.delete(survey)
        if not form.errors:
            messages.success(request, gettext("Deleted the campaign “{name}”.").format(name=campaign.name))
            return redirect("campaigns")
    return render(request, "annotation/delete_campaign.html", {"form": form, "campaign": campaign})


def change_quota(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = _survey(pk).campaign
    form = QuotaForm(*bound(request), initial={"quota": campaign.quota, "minimum": campaign.minimum})
    if form.is_valid():
        with errors_shown_on(form):
            lifecycle.set_quota(campaign, **form.cleaned_data)
            messages.success(request, gettext("The quota is changed."))
            return redirect(campaign)
    return render(request, "annotation/quota_form.html", {"form": form, "campaign": campaign})


def add_sentences(request: HttpRequest, pk: int) -> HttpResponse:
    survey = _survey(pk)
    data = request.POST if request.method == "POST" else request.GET
    form = AdditionForm(data, survey=survey) if data else with_defaults(AdditionForm, {}, survey=survey)
    return _add(request, form, "sentences", additions.add_sentences, gettext("Sentences added: {count:,}"))


def add_features(request: HttpRequest, pk: int) -> HttpResponse:
    data = request.POST if request.method == "POST" else request.GET or None
    form = FeatureAdditionForm(data, survey=_survey(pk))
    return _add(request, form, "features", additions.add_features, gettext("Features added: {count:,}"))


def _add(
    request: HttpRequest,
    form: AdditionForm | FeatureAdditionForm,
    what: str,
    add: Callable[[Survey, Plan], int],
    done: str,
) -> HttpResponse:
    """Show an addition's form with its price, then ask for confirmation, and then make it."""
    campaign = form.survey.campaign
    context: dict[str, object] = {"form": form, "campaign": campaign}
    if form.is_valid():
        with errors_shown_on(form):
            plan = additions.plan_of(form)
            context["estimate"] = found = pricing.estimate(plan)
            if request.method == "POST" and not confirming.goes_back(request):
                if question := confirming.question(request, plan, found, campaign=campaign, adding=what):
                    return question
                messages.success(request, done.format(count=add(form.survey, plan)))
                return redirect(campaign)
    page = "estimate" if "X-Fragment" in request.headers else f"add_{what}"
    return render(request, f"annotation/{page}.html", context)


@require_safe
def members(request: HttpRequest, pk: int) -> HttpResponse:
    survey = _survey(pk)
    found = survey.members.filter(sentence__in=Sentence.objects.matching(search_words(request)))
    if (verdict := request.GET.get("verdict")) in Member.Verdict.values:
        found = found.filter(verdict=verdict)
    found = found.select_related("sentence").prefetch_related("sentence__arguments").order_by("sentence_id")
    context = {
        "campaign": survey.campaign,
        "page": page_of(request, found),
        "verdicts": Member.Verdict.choices,
        "screening": survey.screening,
    }
    return render(request, "annotation/members.html", context)


@repeatable
@require_POST
def override(request: HttpRequest, pk: int, sentence: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    if verdict not in (Member.Verdict.PASSED, Member.Verdict.FAILED):
        return HttpResponseBadRequest()
    membership.override(get_object_or_404(Member, survey=pk, sentence=sentence), verdict)
    return go_back(request, "members", pk)


@require_safe
def export(request: HttpRequest, pk: int, table: str, file_type: str) -> HttpResponseBase:
    if table not in task_files.EXPORTS:
        raise Http404
    return download(task_files.EXPORTS[table](_survey(pk).campaign), file_type)
