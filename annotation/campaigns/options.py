"""A campaign's options, with their defaults and validation.

The pages, the commands and the API all offer the fields of these forms. To add an option, declare its
field here and give `Plan` an attribute of the same name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.forms.models import model_to_dict
from django.http import QueryDict
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from annotation import features
from annotation.frames import sentences, verbs
from annotation.frames.selection import IdsField, VerbsField
from annotation.language import parse_case
from annotation.models import Case, Corpus, Feature, Member, Method, Sentence, Survey, VerbList
from crowd.campaigns import lifecycle
from crowd.inference import StoppingRule
from crowd.models import Terms
from kataribe.core.errors import InputError
from kataribe.core.web.forms import errors_shown_on

# The command-line flags that are not named after their field. Each command takes the name in its own way.
FLAGS = {"name": "", "quota": "--answers", "minimum": "--min-answers", "screening": "--skip-screening"}

_AUDITED = 200
_TERMS = ("pay", "fee", "currency", "budget")
_BY_NAME = {"verbs", "verb_list", "sentence_ids"}


@dataclass(frozen=True)
class Plan:
    """What is to be published: the sentences, and the valid options."""

    name: str
    sentences: QuerySet[Sentence]
    features: Sequence[Feature]
    cases: Sequence[str]
    screening: bool
    method: str
    trusted: bool
    quota: int
    minimum: int | None
    limit: int | None = None
    earlier_tasks: int = 0
    lean: bool = False
    audit: int = 0
    independent: bool = False
    fit: bool = False
    given_terms: Mapping[str, Any] = field(default_factory=dict)

    @property
    def terms(self) -> Terms:
        return Terms(**self.given_terms)


def _addition(survey: Survey, **added: Any) -> Plan:
    """Return the plan of an addition, whose other options are the campaign's."""
    campaign = survey.campaign
    kept: dict[str, Any] = {"features": list(survey.features.all()), "screening": survey.screening}
    return Plan(
        name=campaign.name,
        cases=survey.cases,
        method=survey.method,
        trusted=campaign.trusted,
        quota=campaign.quota,
        minimum=campaign.minimum,
        earlier_tasks=campaign.tasks.filter(adaptive=True)[: StoppingRule.warm_up].count(),
        lean=campaign.lean,
        independent=not campaign.reuses,
        given_terms=model_to_dict(campaign.terms, exclude=["campaign"]),
        **kept | added,
    )


def _fit_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Fit to my budget"),
        help_text=_("Take a spread sample of as many sentences as the budget pays for."),
        required=False,
    )


def _grouped(offered: Sequence[Feature]) -> list[tuple[str, list[Feature]]]:
    ordered = sorted(offered, key=lambda feature: Feature.Group.values.index(feature.group))
    return [(name, list(group)) for name, group in groupby(ordered, Feature.get_group_display)]


class SelectionForm(forms.Form):
    search = forms.CharField(label=_("Containing"), required=False, widget=forms.SearchInput)
    language = forms.ChoiceField(
        label=_("Language"), choices=[("", _("Any")), *settings.LANGUAGES], required=False
    )
    corpus = forms.ChoiceField(label=pgettext_lazy("corpus", "From"), required=False)
    verbs = VerbsField(label=_("Verbs"), required=False)
    verb_list = forms.ChoiceField(label=_("Verb list"), required=False)
    sentence_ids = IdsField(label=_("The ids of the sentences"), required=False)

    @classmethod
    def given_in(cls, query: QueryDict) -> dict[str, str]:
        """Return the selection in an address, to start another form from."""
        given = {name: ",".join(filter(None, query.getlist(name))) for name in SelectionForm.base_fields}
        return {name: value for name, value in given.items() if value}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["corpus"].choices = [  # type: ignore[attr-defined]
            ("", _("Any")),
            (sentences.OWN, _("All but the starter frames")),
            *((corpus.pk, str(corpus)) for corpus in Corpus.objects.all()),
        ]
        lists = list(VerbList.objects.values_list("pk", "name"))
        self.fields["verb_list"].choices = [("", _("Any")), *lists]  # type: ignore[attr-defined]
        if not lists:
            self.fields["verb_list"].widget = forms.HiddenInput()

    def selected(self) -> QuerySet[Sentence]:
        if self.errors.keys() & _BY_NAME:
            return Sentence.objects.none()
        names = self.cleaned_data.keys() & {*SelectionForm.base_fields, "excluded"}
        given = {name: self.cleaned_data[name] for name in names}
        given["verbs"] = verbs.resolve(given["verbs"])
        return sentences.select(**given)


class SentencesForm(SelectionForm):
    limit = forms.IntegerField(
        label=_("Most sentences"),
        min_value=1,
        max_value=10**9,
        required=False,
        help_text=_("A spread sample. Empty for all."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Nobody should pay for the starter sentences without choosing them, or their verbs.
        if not self.is_bound and not any(map(self.initial.get, _BY_NAME)):
            self.initial.setdefault("corpus", sentences.OWN if sentences.are_mixed() else "")


class AdditionForm(SentencesForm):
    """The sentences to add to a campaign, whose other options stay."""

    fit = _fit_field()

    def __init__(self, *args: Any, survey: Survey, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.survey = survey
        if len(languages := survey.campaign.languages) == 1:
            self.initial.setdefault("language", languages[0])

    def plan(self) -> Plan:
        new = self.selected().exclude(members__survey=self.survey)
        return _addition(
            self.survey, sentences=new, limit=self.cleaned_data["limit"], fit=self.cleaned_data["fit"]
        )


class QuotaForm(forms.Form):
    """The answers per task. Once the form is valid, `minimum` is set only if the campaign is adaptive."""

    quota = forms.IntegerField(label=_("Answers per task"), initial=10)
    adaptive = forms.BooleanField(
        label=_("Adaptive: stop asking a task once its answer is clear"),
        help_text=_("The answers per task are then the most that a doubtful task gets."),
        required=False,
    )
    minimum = forms.IntegerField(
        label=_("Fewest answers per task, if adaptive"),
        help_text=_("Empty for 3, or for the answers per task if that is lower."),
        required=False,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("adaptive", self.initial.get("minimum") is not None)

    def clean(self) -> None:
        given = self.cleaned_data
        if {"quota", "adaptive", "minimum"} <= given.keys():
            if not given.pop("adaptive"):
                given["minimum"] = None
            elif given["minimum"] is None:
                given["minimum"] = lifecycle.default_minimum(given["quota"])
            with errors_shown_on(self):
                lifecycle.check_quota(given["quota"], given["minimum"])


class FeaturesField(forms.MultipleChoiceField):
    """A list of features, given by key, by name in either language, by group, or as `all`."""

    def to_python(self, value: Any) -> list[Any]:
        try:
            return features.named(super().to_python(value) or [])
        except InputError as error:
            raise forms.ValidationError(error.render(gettext)) from error

    def valid_value(self, value: Any) -> bool:
        return True


class FeatureAdditionForm(forms.Form):
    """The features to add to a campaign. Those that it has are passed over."""

    features = FeaturesField(label=_("Features"), help_text=_("Keys, names or groups, or all."))

    def __init__(self, *args: Any, survey: Survey, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.survey, self.present = survey, set(survey.features.all())

    def feature_groups(self) -> list[tuple[str, list[Feature]]]:
        return _grouped([feature for feature in features.every() if feature not in self.present])

    def clean_features(self) -> list[Feature]:
        if new := [feature for feature in self.cleaned_data["features"] if feature not in self.present]:
            return new
        raise forms.ValidationError(gettext("The campaign asks these features already."))

    def plan(self) -> Plan:
        members = self.survey.members.exclude(verdict=Member.Verdict.FAILED)
        kept = Sentence.objects.in_use().filter(pk__in=members.values("sentence"))
        return _addition(self.survey, sentences=kept, features=self.cleaned_data["features"], screening=False)


class CasesField(forms.MultipleChoiceField):
    """A list of cases, each in any spelling, such as ガ."""

    default_error_messages = {"invalid_choice": _("The cases are ga, wo and ni.")}

    def to_python(self, value: Any) -> list[str]:
        return [parse_case(word) or word for word in super().to_python(value) or []]


class OptionsForm(QuotaForm):
    """The options of a campaign whose sentences are chosen elsewhere."""

    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Workers do not see it."))
    features = FeaturesField(label=_("Features"), help_text=_("Keys, names or groups, or all."))
    cases = CasesField(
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
    method = forms.ChoiceField(
        label=_("Model for the release"),
        choices=[("", _("GLAD, or calibrated if adaptive")), *Method.choices],
        required=False,
    )
    trusted = forms.BooleanField(
        label=_("Only our own people will answer"),
        help_text=_(
            "Then there is no pay, consent step, practice, gold question, completion code or quality rule."
        ),
        required=False,
    )
    lean = forms.BooleanField(
        label=_("Lean: several features a screen, and only what is in doubt"), required=False
    )
    audit = forms.IntegerField(
        label=_("Entries to audit, if lean"),
        help_text=_("They are also asked the paper's way, to see how many changes were missed. 0 for none."),
        initial=_AUDITED,
        min_value=0,
        max_value=10_000,
        required=False,
    )
    independent = forms.BooleanField(
        label=_("Ask again what other campaigns have answered"),
        help_text=_("For a replication. Otherwise people's answers in other campaigns count here too."),
        required=False,
    )
    pay = forms.DecimalField(
        label=_("Pay per visit"),
        help_text=_("A visit takes as long as 60 single questions."),
        min_value=0,
        max_digits=10,
        decimal_places=2,
        required=False,
    )
    fee = forms.IntegerField(
        label=_("Fee, in per cent"),
        help_text=_("What the platform adds to the pay."),
        min_value=0,
        max_value=100,
        required=False,
    )
    currency = forms.CharField(
        label=_("Currency"), help_text=_("Such as JPY or USD."), max_length=8, required=False
    )
    budget = forms.DecimalField(
        label=_("Budget"),
        help_text=_("With fees. No visit begins that would exceed it. Empty for no limit."),
        min_value=0,
        max_digits=14,
        decimal_places=2,
        required=False,
    )
    fit = _fit_field()

    def feature_groups(self) -> list[tuple[str, list[Feature]]]:
        return _grouped(list(features.every()))

    def clean_audit(self) -> int:
        return _AUDITED if self.cleaned_data["audit"] is None else int(self.cleaned_data["audit"])

    def clean(self) -> None:
        if self.cleaned_data.get("lean") and "adaptive" in self.cleaned_data:
            self.cleaned_data["adaptive"] = False  # A lean campaign has its own way of stopping.
        super().clean()

    def pay_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _TERMS]

    def other_fields(self) -> list[forms.BoundField]:
        """Return the options that have no place of their own on a page."""
        placed = {"name", "features", "fit", *_TERMS, *QuotaForm.base_fields}
        return [self[name] for name in OptionsForm.base_fields if name not in placed]

    def plan_for(self, chosen: QuerySet[Sentence]) -> Plan:
        given = {name: value for name, value in self.cleaned_data.items() if name in Plan.__annotations__}
        terms = {name: self.cleaned_data[name] for name in _TERMS if self.cleaned_data[name] is not None}
        return Plan(sentences=chosen, given_terms=terms, **given)


class CampaignForm(SentencesForm, OptionsForm):
    def plan(self) -> Plan:
        return self.plan_for(self.selected())
