"""The pages that import a dictionary and share a release as a bundle."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from annotation.dictionary.exchange import bundle, cards, importing
from annotation.models import Release
from kataribe.core.web.forms import bound, errors_shown_on


class ImportForm(forms.Form):
    upload = forms.FileField(
        label=_("Bundle or table"),
        help_text=_(
            "A bundle (.zip), or a CSV, Excel or JSON Lines file with a row per entry or per sentence."
        ),
    )


class CreditForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200, required=False)
    creators = forms.CharField(
        label=_("Creators"),
        help_text=_("People or organisations, one per line."),
        max_length=cards.MAX_CREDIT,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    licence = forms.ChoiceField(
        label=_("Licence"),
        help_text=_("The sentences come from your corpus, so check that its terms allow your choice."),
        choices=[("", _("None: all rights reserved")), *cards.LICENCES.items()],
        required=False,
    )
    notes = forms.CharField(
        label=_("Notes"),
        help_text=_("Credit for the corpus, who the workers were, a DOI."),
        max_length=cards.MAX_CREDIT,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )


def import_dictionary(request: HttpRequest) -> HttpResponseBase:
    form = ImportForm(*bound(request))
    started = importing.IMPORTER.respond(request, form)
    return started or render(request, "annotation/dictionary/import.html", {"form": form})


def share(request: HttpRequest, number: int) -> HttpResponse:
    release = get_object_or_404(Release, number=number)
    card = cards.describe(release)
    form = CreditForm(*bound(request), initial=cards.credit_in(card))
    if form.is_valid():
        with errors_shown_on(form):
            cards.set_credit(release, **form.cleaned_data)
            messages.success(request, gettext("Saved. The bundle's data card now says this."))
            return redirect("release_share", number)
    context = {"release": release, "form": form, "citation": cards.citation(card)}
    return render(request, "annotation/dictionary/share.html", context)


@require_safe
def download_bundle(request: HttpRequest, number: int) -> HttpResponseBase:
    return bundle.download(get_object_or_404(Release, number=number))
