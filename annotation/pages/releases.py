"""The pages that list, make, show, export and delete releases."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation import features
from annotation.dictionary.build import aggregation, automatic, deleting, lexicon_release
from annotation.dictionary.exchange import exporting
from annotation.dictionary.query import lexicon_agreement, lookup
from annotation.models import CHANGE_NAMES, Case, Method, Release
from crowd.models import Assignment, Campaign, Task
from kataribe.core.web.forms import bound
from kataribe.core.web.responses import download, page_of

_ANY = ("", _("Any"))


def feature_choices(*releases: Release) -> list[tuple[str, Any]]:
    asked = features.every().filter(
        question__key__in=[key for release in releases for key in release.features]
    )
    return [_ANY, *((feature.question.key, str(feature)) for feature in asked)]


class CampaignField(forms.ModelChoiceField[Campaign]):
    def label_from_instance(self, obj: Campaign) -> str:
        return obj.name


class AggregateForm(forms.Form):
    campaign = CampaignField(
        Campaign.objects.all(), label=_("Answers from"), empty_label=_("Every campaign"), required=False
    )
    method = forms.ChoiceField(
        label=_("Model"), choices=[("", _("As chosen for the campaigns")), *Method.choices], required=False
    )


class SearchForm(forms.Form):
    search = forms.CharField(label=_("Containing"), required=False, widget=forms.SearchInput)
    feature = forms.ChoiceField(label=_("Feature"), required=False)
    case = forms.ChoiceField(label=_("Participant"), choices=[_ANY, *Case.choices], required=False)
    change = forms.ChoiceField(
        label=_("Likeliest answer"), choices=[_ANY, *CHANGE_NAMES.items()], required=False
    )
    order = forms.ChoiceField(
        label=_("Order"),
        choices=[
            ("", _("By sentence")),
            ("strongest", _("Surest first")),
            ("least-certain", _("Least sure first")),
        ],
        required=False,
    )

    def __init__(self, release: Release, data: Any) -> None:
        super().__init__(data)
        self.fields["feature"].choices = feature_choices(release)  # type: ignore[attr-defined]


def release_list(request: HttpRequest) -> HttpResponse:
    form = AggregateForm(*bound(request))
    if form.is_valid():
        campaign, method = form.cleaned_data["campaign"], form.cleaned_data["method"]
        return redirect(aggregation.aggregate.start(campaign_id=campaign and campaign.pk, method=method))
    job = (aggregation.aggregate.jobs() | aggregation.release_completed.jobs()).first()
    context = {
        "form": form,
        "page": page_of(request, Release.objects.published()),
        # Whoever started one has seen it fail on its own page.
        "job": job if job and (job.active or (job.routine and job.error)) else None,
        "awaited": automatic.awaited().filter(due__gt=timezone.now()).exists(),
        "any_answer": Assignment.objects.filter(state=Assignment.State.COUNTED).exists()
        or Task.objects.filter(gold__isnull=False).exists(),
        "has_lexicon": Release.objects.published().filter(kind=Release.Kind.LEXICON).exists(),
        "lexicon_is_current": lexicon_release.is_current(),
    }
    return render(request, "annotation/releases.html", context)


@require_POST
def load_lexicon(request: HttpRequest) -> HttpResponse:
    return redirect(lexicon_release.load.start())


@require_safe
def release(request: HttpRequest, number: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    form = SearchForm(release, request.GET)
    page = page_of(request, lookup.listed(release, **form.cleaned_data) if form.is_valid() else [])
    context = {"release": release, "form": form, "page": page, "changes": CHANGE_NAMES}
    return render(request, "annotation/release.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, number: int) -> HttpResponse:
    if request.method != "POST":
        release = get_object_or_404(Release, number=number)
        return render(request, "annotation/release_delete.html", {"release": release})
    for release in Release.objects.filter(number=number):  # None, if the form was sent twice.
        deleting.delete(release)
    messages.success(request, gettext("The release is deleted."))
    return redirect("dictionary")


@require_safe
def quality(request: HttpRequest, number: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    context = {
        "release": release,
        "card": release.card,
        "lexicon_agreement": lexicon_agreement.of(release),
        "workers": release.card["workers"] if release.card else release.worker_count,
        "page": page_of(
            request, release.reliabilities.select_related("worker").order_by("reliability", "pk")
        ),
    }
    return render(request, "annotation/release_quality.html", context)


@require_safe
def export(request: HttpRequest, number: int, layout: str, file_type: str) -> HttpResponseBase:
    release = get_object_or_404(Release, number=number)
    form = SearchForm(release, request.GET)
    if layout not in exporting.LAYOUTS or not form.is_valid():
        raise Http404
    del form.cleaned_data["order"]
    return download(exporting.export(release, layout, **form.cleaned_data), file_type)
