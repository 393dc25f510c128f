"""The recruiting terms and quality rules that an admin sets, on a page or through the API.

The labels, defaults and ranges are those of the model `Terms`.
"""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crowd.campaigns import lifecycle
from crowd.models import Terms
from crowd.models.terms import PROLIFIC_CODES


class TermsForm(forms.ModelForm[Terms]):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # A page sends back what it showed, so a stale one does not undo a colleague's change.
        for name, field in self.fields.items():
            field.show_hidden_initial = not self.is_bound or self.add_initial_prefix(name) in self.data

    def save(self, commit: bool = True) -> Terms:
        """Store only what has changed, so that two changes to different terms both hold."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        lifecycle.set_terms(self.instance.campaign, changed)
        return self.instance


class RecruitingForm(TermsForm):
    class Meta:
        model = Terms
        fields = [
            *("platform", "visit_length", "most_visits", "pay", "fee", "currency", "budget"),
            *("consent_en", "consent_ja", "address_share", "signed_links", "workspace", *PROLIFIC_CODES),
        ]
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


class QualityForm(TermsForm):
    class Meta:
        model = Terms
        fields = [
            *("practice", "gold_rate", "attention_checks", "on_gold", "on_sameness", "on_disagreement"),
            *("on_attention", "on_speed", "least_seconds"),
        ]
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
