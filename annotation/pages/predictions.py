"""The page that takes a model's predictions for a campaign, and shows how well the crowd agrees."""

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from annotation.predictions import agreement, from_chat, from_lexicon, importing
from crowd.models import Campaign
from kataribe.core import chat
from kataribe.core.web.forms import FilesField, bound


class PredictionsForm(forms.Form):
    upload = FilesField(
        label=_("Table of predictions"),
        help_text=_("The table of tasks, with the columns label and confidence or with one for each answer."),
    )


def predictions(request: HttpRequest, pk: int) -> HttpResponseBase:
    campaign, form = get_object_or_404(Campaign, survey=pk), PredictionsForm(*bound(request))
    if "lexicon" in request.POST:
        return redirect(from_lexicon.predict.start(campaign_id=pk))
    if "chat" in request.POST:
        return redirect(from_chat.predict.start(campaign_id=pk))
    return importing.IMPORTER.respond(request, form, campaign_id=pk) or render(
        request,
        "annotation/predictions.html",
        {
            "form": form,
            "campaign": campaign,
            "features": agreement.by_feature(campaign),
            "chat": chat.model(),
        },
    )
