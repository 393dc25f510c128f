"""The pages that take a list of verbs and show the sentences of each."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.frames import editing, generation, sentences, verbs
from annotation.frames.selection import ListArea, VerbsField
from annotation.models import Case, VerbList
from kataribe.core.web.forms import bound, errors_shown_on
from kataribe.core.web.responses import page_of

_VERBS_A_PAGE = 200


class VerbsForm(forms.Form):
    verbs = VerbsField(
        label=_("Verbs"),
        help_text=_("One on each line, in Japanese or English: 褒める, steal, cheer up."),
        required=False,
        widget=ListArea({"rows": 4}),
    )
    upload = forms.FileField(label=_("Or a file of verbs"), required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["verbs"]) == bool(self.cleaned_data["upload"]):
            raise forms.ValidationError(gettext("Either paste some verbs or choose a file."))
        if self.cleaned_data.get("upload"):
            self.cleaned_data.pop("verbs", None)


class NounsForm(forms.Form):
    """The participants of a sentence that Kataribe puts together."""

    verb = forms.ChoiceField()
    ga = forms.CharField(label=Case.GA.label, max_length=80)
    wo = forms.CharField(label=Case.WO.label, max_length=80, required=False)
    ni = forms.CharField(label=Case.NI.label, max_length=80, required=False)

    def __init__(self, *args: Any, verbs: list[str]) -> None:
        super().__init__(*args)
        self.fields["verb"].choices = [(verb, verb) for verb in verbs]  # type: ignore[attr-defined]


def start(request: HttpRequest) -> HttpResponseBase:
    form = VerbsForm(*bound(request))
    if form.is_valid() and not form.cleaned_data["upload"]:
        return redirect(generation.generate.start(verbs=form.cleaned_data["verbs"]))
    if started := generation.IMPORTER.respond(request, form):
        return started
    return render(
        request, "annotation/verbs.html", {"verbs_form": form, "lists": VerbList.objects.all()[:20]}
    )


def verb_list(request: HttpRequest, pk: int) -> HttpResponse:
    listed = get_object_or_404(VerbList, pk=pk)
    form = NounsForm(*bound(request), verbs=listed.verbs)
    if form.is_valid():
        with errors_shown_on(form):
            new = editing.compose(form.cleaned_data["verb"], form.cleaned_data)
            messages.success(request, gettext("Saved: {sentence}").format(sentence=new.text))
            return redirect(request.get_full_path())
    missing = dict.fromkeys(verbs.without_sentence(listed.verbs))
    page = page_of(request, sorted(listed.verbs, key=lambda verb: verb not in missing), _VERBS_A_PAGE)
    by_verb = defaultdict(list)
    for sentence in sentences.select(verbs=list(page)).select_related("corpus").prefetch_related("arguments"):
        by_verb[sentence.verb].append(sentence)
    context = {
        "list": listed,
        "form": form,
        "page": page,
        "total": sentences.select(verb_list=pk).count(),
        "missing_count": len(missing),
        "missing": [verb for verb in page if verb in missing],
        "served": [(verb, by_verb[verb]) for verb in page if verb not in missing],
        "cases": Case.choices,
    }
    return render(request, "annotation/verb_list.html", context)
