"""A campaign's terms and links."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from crowd.campaigns import lifecycle
from crowd.models import Campaign, Check, Terms
from crowd.models.terms import PROLIFIC_CODES
from crowd.pages.dashboard import campaign_or_404, link_figures
from crowd.recruiting import links
from kataribe.core.models import User
from kataribe.core.web.forms import bound
from kataribe.core.web.responses import download


class RecruitingForm(forms.ModelForm[Terms]):
    class Meta:
        model = Terms
        fields = [
            *("platform", "visit_length", "most_visits", "pay", "fee", "currency", "budget"),
            *("consent_en", "consent_ja", "address_share", "signed_links", "workspace", *PROLIFIC_CODES),
        ]
        labels = {
            "visit_length": _("Questions per visit"),
            "most_visits": _("Visit limit per worker"),
            "pay": _("Pay per visit"),
            "fee": _("Fee, in per cent"),
            "address_share": _("Share of a task's answers allowed from one network address, in per cent"),
        }
        widgets = {name: forms.Textarea({"rows": 4}) for name in ("consent_en", "consent_ja")}
        help_texts = {
            "most_visits": _("Empty for no limit."),
            "currency": _("Such as JPY or USD."),
            "workspace": _(
                "Links signed for another one are refused. If empty, the first signed link sets it."
            ),
            "budget": _("With fees. No visit begins that would exceed it. Empty for no limit."),
            "consent_en": _("Leave it empty for a short general text. Your ethics board may want more."),
            "address_share": _("For the shared link. Set 100 if the workers are one class on one network."),
        }

    @property
    def codes(self) -> list[forms.BoundField]:
        return [self[name] for name in PROLIFIC_CODES]

    def clean_currency(self) -> str:
        """Amounts are stored without their currency, so another one would relabel them."""
        given, stored = str(self.cleaned_data["currency"]), self.instance.currency
        promised = self.instance.campaign.visits.filter(pay__gt=0)
        if stored and given.casefold() != stored.casefold() and promised.exists():
            message = gettext("Pay has been promised in {currency}. Use a new campaign for another currency.")
            raise forms.ValidationError(message.format(currency=stored))
        return given


class QualityForm(forms.ModelForm[Terms]):
    class Meta:
        model = Terms
        fields = [
            *("practice", "gold_rate", "attention_checks", "on_gold", "on_sameness", "on_disagreement"),
            *("on_attention", "on_speed", "least_seconds"),
        ]
        labels = {
            "attention_checks": _("Attention checks per visit"),
            "least_seconds": _("Too fast: fewer seconds per answer than"),
        }
        help_texts = {
            "practice": _(
                "Five questions with feedback. A worker needs most of them right, and has two tries."
            ),
            "gold_rate": _("Questions with known answers, which look like any other."),
            "attention_checks": _(
                "Explicit instructions. Prolific accepts only these as grounds for rejection."
            ),
        }


class LinksForm(forms.Form):
    count = forms.IntegerField(label=_("Number of links"), min_value=1, max_value=20_000, initial=100)


def _saved(request: HttpRequest, campaign: Campaign, form: forms.ModelForm[Terms]) -> HttpResponse:
    lifecycle.set_terms(campaign, form.cleaned_data)
    messages.success(request, gettext("Saved. Visits under way keep their length, pay and fee."))
    return redirect(request.path)


def recruiting(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaign_or_404(pk)
    context = link_figures(campaign)
    form = RecruitingForm(*bound(request), instance=Terms.objects.get(pk=pk))
    if form.is_valid():
        return _saved(request, campaign, form)
    admitted = set(campaign.links.filter(user__isnull=False, revoked=False).values_list("user", flat=True))
    context |= {
        "campaign": campaign,
        "form": form,
        "links_form": LinksForm(),
        "single_use": campaign.links.filter(user=None, revoked=False).aggregate(
            used=Count("visit"), unused=Count("pk", filter=Q(visit=None))
        ),
        "people": [
            (user, user.pk in admitted) for user in User.objects.filter(is_active=True).order_by("username")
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
        return _saved(request, campaign, form)
    gold = Check.objects.filter(kind=Check.Kind.GOLD, active=True, language__in=campaign.languages)
    stocked = set(gold.values_list("question", flat=True))
    lacking = [
        question.local["name"] for question in lifecycle.questions(campaign) if question.pk not in stocked
    ]
    return render(
        request, "crowd/quality_terms.html", {"campaign": campaign, "form": form, "lacking": lacking}
    )
