"""The page that imports a table of answers into a campaign."""

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from annotation.campaigns import answer_import
from crowd.models import Campaign
from kataribe.core.web.forms import FilesField, bound


class AnswersForm(forms.Form):
    upload = FilesField(
        label=_("Table of answers"),
        help_text=_("CSV, Excel or JSON Lines with the columns task, worker, label."),
    )
    gold = forms.BooleanField(
        label=_("These are known right answers (gold)"),
        help_text=_("Then the columns are task, label. Every model takes them as certain."),
        required=False,
    )


def import_answers(request: HttpRequest, pk: int) -> HttpResponseBase:
    campaign, form = get_object_or_404(Campaign, survey=pk), AnswersForm(*bound(request))
    return answer_import.IMPORTER.respond(request, form, campaign_id=pk) or render(
        request, "annotation/import_answers.html", {"form": form, "campaign": campaign}
    )
