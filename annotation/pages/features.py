"""The pages that list, add and reword features."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from annotation import features
from annotation.models import Feature
from kataribe.core.web.forms import bound, errors_shown_on


class FeatureForm(forms.Form):
    key = forms.CharField(label=_("Key"), max_length=50, help_text=_("Its name in files, such as hunger."))
    group = forms.ChoiceField(label=_("Group"), choices=Feature.Group.choices, initial=Feature.Group.OTHER)


class WordingForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=50)
    question = forms.CharField(
        label=_("Question"), max_length=200, help_text=_("Write {word} where the highlighted word goes.")
    )
    explanation = forms.CharField(label=_("Explanation"), max_length=500, widget=forms.Textarea({"rows": 2}))
    increase = forms.CharField(label=_("The choice for an increase"), max_length=50)
    decrease = forms.CharField(label=_("The choice for a decrease"), max_length=50)


@require_safe
def feature_list(request: HttpRequest) -> HttpResponse:
    rows = [(feature, feature.question.local["question"].split("{word}")) for feature in features.every()]
    return render(request, "annotation/features.html", {"features": rows, "fixed": features.fixed_keys()})


def edit(request: HttpRequest, key: str = "") -> HttpResponse:
    feature = get_object_or_404(features.every(), question__key=key) if key else None
    form = FeatureForm(*bound(request), initial={"key": key, "group": feature.group} if feature else None)
    form.fields["key"].disabled = feature is not None
    wordings = {
        code: WordingForm(*bound(request), prefix=code, initial=_initial(feature, code))
        for code, _name in settings.LANGUAGES
    }
    if all([form.is_valid(), *(wording.is_valid() for wording in wordings.values())]):
        with errors_shown_on(form):
            given = {code: wording.cleaned_data for code, wording in wordings.items()}
            features.save(form.cleaned_data["key"], form.cleaned_data["group"], given, feature)
            messages.success(request, gettext("The feature is saved."))
            return redirect("features")
    sections = [(name, wordings[code]) for code, name in settings.LANGUAGES]
    return render(
        request, "annotation/feature_form.html", {"form": form, "sections": sections, "feature": feature}
    )


def _initial(feature: Feature | None, language: str) -> dict[str, Any]:
    wording = feature.question.wording[language] if feature else features.built_in()["joy"][language]
    choices = {"increase": wording["choices"][0], "decrease": wording["choices"][1]}
    return {**wording, **choices} if feature else choices
