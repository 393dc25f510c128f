"""The pages that list, write, import and retire gold and practice questions."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from annotation import checks
from annotation.models.releases import CHANGE_NAMES
from crowd.models import Check, Question
from crowd.pages.dashboard import campaign_or_404
from kataribe.core.errors import InputError
from kataribe.core.web.forms import FilesField, bound, errors_shown_on
from kataribe.core.web.responses import download, go_back, page_of

_ANY = ("", _("Any"))


class QuestionField(forms.ModelChoiceField[Question]):
    def label_from_instance(self, obj: Question) -> str:
        return str(obj.local["name"])


class FilterForm(forms.Form):
    question = QuestionField(
        Question.objects.order_by("pk"), label=_("Feature"), empty_label=_("Any"), required=False
    )
    language = forms.ChoiceField(label=_("Language"), choices=[_ANY, *settings.LANGUAGES], required=False)
    kind = forms.ChoiceField(label=_("Kind"), choices=[_ANY, *Check.Kind.choices], required=False)
    origin = forms.ChoiceField(label=_("From"), choices=[_ANY, *Check.Origin.choices], required=False)

    def checks(self) -> QuerySet[Check]:
        self.is_valid()
        return Check.objects.filter(**{name: value for name, value in self.cleaned_data.items() if value})


class ImportForm(forms.Form):
    upload = FilesField(label=_("Table of questions"), help_text=_("The columns are those of the download."))


class CheckForm(forms.Form):
    question = QuestionField(
        Question.objects.exclude(key=checks.ATTENTION).order_by("pk"), label=_("Feature")
    )
    marked = forms.CharField(
        label=_("Sentence"), help_text=_("Put 【】 around the word that is asked about.")
    )
    answer = forms.ChoiceField(
        label=_("The right answer"),
        choices=[
            *CHANGE_NAMES.items(),
            ("yes", _("Makes sense")),
            ("no", _("Makes no sense")),
        ],
    )
    kind = forms.ChoiceField(label=_("Kind"), choices=Check.Kind.choices[:2])
    feedback = forms.CharField(label=_("Why, for a practice question"), required=False, max_length=500)

    def clean(self) -> None:
        given = self.cleaned_data
        if {"question", "answer"} <= set(given) and given["answer"] not in given["question"].choices:
            self.add_error("answer", _("This feature has no such answer."))


def check_list(request: HttpRequest) -> HttpResponseBase:
    upload, form = ImportForm(*bound(request)), FilterForm(request.GET)
    if response := checks.IMPORTER.respond(request, upload):
        return response
    page = page_of(
        request, form.checks().select_related("item", "question").order_by("question", "language", "-pk")
    )
    context = {
        "form": form,
        "upload": upload,
        "page": page,
        "rows": list(zip(page, checks.scores(list(page)), strict=True)),
    }
    return render(request, "annotation/checks.html", context)


def add(request: HttpRequest) -> HttpResponse:
    form = CheckForm(*bound(request))
    if form.is_valid():
        given = form.cleaned_data
        with errors_shown_on(form):
            label = given["question"].choices.index(given.pop("answer"))
            checks.add(checks.draft(label=label, **given))
            messages.success(request, gettext("Saved."))
            return redirect(f"{reverse('checks')}?question={given['question'].pk}")
    return render(request, "annotation/check_form.html", {"form": form})


@require_POST
def set_active(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        checks.set_active(get_object_or_404(Check.objects, pk=pk), request.POST.get("active") == "yes")
    except InputError as error:
        messages.error(request, error.render(gettext))
    return go_back(request, "checks")


@require_safe
def export(request: HttpRequest) -> HttpResponseBase:
    return download(checks.export(FilterForm(request.GET).checks()), "csv")


@require_POST
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(checks.promote.start(campaign_id=campaign_or_404(pk).pk))
