from itertools import groupby
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation import features
from annotation.campaigns.publishing import Plan
from annotation.models import Case, Feature, Method
from annotation.pages.sentences import SelectionForm
from crowd.campaigns import lifecycle
from crowd.models import MAX_QUOTA
from kataribe.core.web.forms import errors_shown_on


class SentencesForm(SelectionForm):
    limit = forms.IntegerField(
        label=_("Most sentences"),
        min_value=1,
        max_value=10**9,
        required=False,
        help_text=_("A spread sample. Empty for all."),
    )


class QuotaForm(forms.Form):
    quota = forms.IntegerField(label=_("Answers per task"), initial=10, min_value=1, max_value=MAX_QUOTA)
    adaptive = forms.BooleanField(
        label=_("Adaptive: stop asking a task once its answer is clear"),
        help_text=_("The number above is then the most that a doubtful task gets."),
        required=False,
    )
    minimum = forms.IntegerField(
        label=_("Fewest answers per task, if adaptive"),
        help_text=_("Empty for 3, or for the number above if that is lower."),
        min_value=1,
        max_value=MAX_QUOTA,
        required=False,
    )

    def clean(self) -> None:
        if {"quota", "adaptive", "minimum"} <= self.cleaned_data.keys():
            with errors_shown_on(self):
                lifecycle.check_quota(self.cleaned_data["quota"], self.least())

    def least(self) -> int | None:
        given = self.cleaned_data
        return (given["minimum"] or lifecycle.default_minimum(given["quota"])) if given["adaptive"] else None


class PlanForm(SentencesForm, QuotaForm):
    features = forms.MultipleChoiceField(label=_("Features"), widget=forms.CheckboxSelectMultiple)
    cases = forms.MultipleChoiceField(
        label=_("Participants"),
        choices=Case.choices,
        initial=Case.values,
        widget=forms.CheckboxSelectMultiple,
    )
    screening = forms.BooleanField(
        label=_("First ask whether each sentence makes sense"),
        help_text=_("Only sentences that pass go on to the feature questions."),
        initial=True,
        required=False,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        ordered = sorted(features.every(), key=lambda feature: Feature.Group.values.index(feature.group))
        self.fields["features"].choices = [  # type: ignore[attr-defined]
            (name, [(feature.question.key, str(feature)) for feature in group])
            for name, group in groupby(ordered, key=lambda feature: feature.get_group_display())
        ]

    def plan(self) -> Plan:
        given = self.cleaned_data
        return Plan(
            sentences=self.selected(),
            features=features.named(given["features"]),
            cases=given["cases"],
            quota=given["quota"],
            screening=given["screening"],
            minimum=self.least(),
            limit=given["limit"],
        )


class CampaignForm(PlanForm):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Workers do not see it."))
    method = forms.ChoiceField(
        label=_("Model for the release"),
        choices=[("", _("GLAD, or calibrated if adaptive")), *Method.choices],
        required=False,
    )

    trusted = forms.BooleanField(
        label=_("Only our own people will answer"),
        help_text=_(
            "Then there is no consent step, practice, gold question, completion code or quality rule."
        ),
        required=False,
    )
