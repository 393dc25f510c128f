"""The pages that list, generate and edit sentences."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from annotation.campaigns.options import SelectionForm
from annotation.frames import editing, generation, sentence_import, sentences
from annotation.frames.selection import ListArea, VerbsField
from annotation.language.spellings import language_of
from annotation.models import Case, Sentence, Verb
from kataribe.core.web.forms import FilesField, bound, errors_shown_on
from kataribe.core.web.responses import download, go_back, page_of
from kataribe.core.web.sent_forms import repeatable


class FilterForm(SelectionForm):
    excluded = forms.BooleanField(label=_("Only the excluded"), required=False)


class GenerateForm(forms.Form):
    method = forms.ChoiceField(
        label=_("Method"),
        initial="joint",
        widget=forms.RadioSelect,
        choices=[
            ("joint", _("Nouns seen together (best for a small corpus)")),
            (
                "corpus",
                _("The same, but keep a verb's own poor use and take nothing from the lexicon for it"),
            ),
            ("paper", _("The commonest noun of each case, as in the paper")),
        ],
    )
    top_verbs = forms.IntegerField(
        label=_("Number of verbs per language"),
        help_text=_("The commonest are taken. Leave it empty for every verb."),
        min_value=1,
        max_value=10**7,
        required=False,
    )
    verbs = VerbsField(
        label=_("Or only these verbs"),
        help_text=_("One on each line. The lexicon serves those that no corpus does."),
        required=False,
        widget=ListArea({"rows": 3}),
    )

    def clean(self) -> None:
        if self.cleaned_data.get("verbs") and self.cleaned_data.get("top_verbs"):
            raise forms.ValidationError(gettext("Give either a list of verbs or a number of verbs."))


class ImportForm(forms.Form):
    upload = FilesField(label=_("Tables of sentences"))


class SentenceForm(forms.Form):
    text = forms.CharField(label=_("Sentence"), max_length=sentences.MAX_LENGTH)
    language = forms.ChoiceField(
        label=_("Language"), choices=[("", _("Tell it from the text")), *settings.LANGUAGES], required=False
    )
    verb = forms.CharField(
        label=_("Verb"), max_length=sentences.MAX_VERB_LENGTH, help_text=_("In its dictionary form.")
    )
    ga = forms.CharField(
        label=Case.GA.label, required=False, help_text=_("Just as it stands in the sentence.")
    )
    wo = forms.CharField(label=Case.WO.label, required=False)
    ni = forms.CharField(label=Case.NI.label, required=False)


@require_safe
def sentence_list(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    found = sentences.verb_first(form.selected(), request.GET.get("search", ""))
    page = page_of(request, found.select_related("corpus").prefetch_related("arguments"))
    context = {
        "form": form,
        "page": page,
        "any_sentence": Sentence.objects.exists(),
        "any_frame": Verb.objects.exists(),
    }
    return render(request, "annotation/sentences.html", context)


def generate(request: HttpRequest) -> HttpResponse:
    form = GenerateForm(*bound(request))
    if form.is_valid():
        return redirect(generation.generate.start(**form.cleaned_data))
    return render(request, "annotation/generate.html", {"form": form, "any_frame": Verb.objects.exists()})


def import_table(request: HttpRequest) -> HttpResponseBase:
    form = ImportForm(*bound(request))
    started = sentence_import.IMPORTER.respond(request, form)
    return started or render(request, "annotation/import_sentences.html", {"form": form})


@require_safe
def export(request: HttpRequest, file_type: str) -> HttpResponseBase:
    return download(sentences.export(FilterForm(request.GET).selected()), file_type)


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    old = None if pk is None else get_object_or_404(Sentence, pk=pk)
    initial = {**vars(old), **{a.case: a.word for a in old.arguments.all()}} if old else {}
    form = SentenceForm(*bound(request), initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        with errors_shown_on(form):
            code = given["language"] or language_of(given["text"])
            new = editing.write(given["text"], given["verb"], code, given, old)
            messages.success(request, gettext("Saved: {sentence}").format(sentence=new.text))
            return go_back(request, "sentences")
    context = {"form": form, "old": old, "asked": old and old.members.exists()}
    return render(request, "annotation/sentence_form.html", context)


@repeatable
@require_POST
def exclude(request: HttpRequest, pk: int) -> HttpResponse:
    sentence = get_object_or_404(Sentence, pk=pk)
    editing.set_excluded(sentence, request.POST.get("excluded") == "yes")
    message = gettext("Excluded: {sentence}") if sentence.excluded else gettext("Back in use: {sentence}")
    messages.success(request, message.format(sentence=sentence.text))
    return go_back(request, "sentences")
