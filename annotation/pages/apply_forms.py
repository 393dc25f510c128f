"""The forms of the Apply pages."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from annotation.anaphora import text_effects
from annotation.anaphora.resolving import problems
from annotation.apply import gaps, wording
from annotation.campaigns.options import OptionsForm
from annotation.language.spellings import language_of
from annotation.models import Release

_LAYOUT = _(
    "A table with text, pronoun, candidate1, candidate2 and answer, or the five-line layout of the "
    "Japanese Winograd Schema Challenge."
)


def _japanese(example: str, rows: int = 0) -> forms.Widget:
    attributes = {"lang": "ja", "placeholder": f"例：{example}"}
    return forms.Textarea({**attributes, "rows": rows}) if rows else forms.TextInput(attributes)


def _language_model() -> forms.Field:
    return forms.BooleanField(
        label=_("Also ask a language model"),
        help_text=_("Slower, and downloads XLM-RoBERTa (1.1 GB) the first time."),
        required=False,
    )


class DictionaryForm(forms.Form):
    release = forms.TypedChoiceField(label=_("Dictionary"), coerce=int, empty_value=None, required=False)
    with_lexicon = forms.BooleanField(
        label=_("Fill a release's gaps from the starter lexicon"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        releases = Release.objects.published().exclude(kind=Release.Kind.LEXICON)
        releases = releases.only("number", "kind", "simulated", "model_labelled")
        self.fields["release"].choices = [  # type: ignore[attr-defined]
            ("", _("Starter lexicon (model-labelled)")),
            *((release.number, release.label) for release in releases),
        ]
        if not releases:
            del self.fields["with_lexicon"]
        self.order_fields([name for name in self.fields if name not in DictionaryForm.base_fields])


class ApplyForm(DictionaryForm):
    text = forms.CharField(
        label=_("Japanese or English text"),
        widget=forms.Textarea(
            {"rows": 5, "placeholder": "母は娘を褒めた。\nThe mother praised her daughter."}
        ),
        max_length=text_effects.MAX_TEXT,
        required=False,
    )
    upload = forms.FileField(label=_("Or a text file"), required=False)
    estimate = forms.BooleanField(label=_("Estimate missing entries from similar predicates"), required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["text"]) == bool(self.cleaned_data["upload"]):
            raise forms.ValidationError(_("Give either a text or a file."))


class ProblemForm(DictionaryForm):
    text = forms.CharField(
        label=_("Japanese text"),
        widget=_japanese("太郎は次郎を殴った。だから彼は泣いた。", 2),
        max_length=problems.MAX_LENGTH,
    )
    pronoun = forms.CharField(label=_("Pronoun"), widget=_japanese("彼"))
    candidate1 = forms.CharField(label=_("One candidate"), widget=_japanese("太郎"))
    candidate2 = forms.CharField(label=_("The other candidate"), widget=_japanese("次郎"))


class ProblemsForm(DictionaryForm):
    upload = forms.FileField(label=_("Problems"), help_text=_LAYOUT)
    train = forms.FileField(
        label=_("Training problems, with answers"),
        help_text=_("Without them the untrained resolver is used. The paper's methods need them."),
        required=False,
    )
    method = forms.ChoiceField(label=_("Method"), choices=list(wording.METHODS.items()))
    language_model = _language_model()


class EvaluationForm(DictionaryForm):
    upload = forms.FileField(label=_("Problems, with answers"), help_text=_LAYOUT)
    language_model = _language_model()


class MissingForm(OptionsForm):
    """A campaign for missing predicates.

    The list travels in the form, since the result of a pasted text is kept nowhere.
    """

    listed = forms.CharField(widget=forms.HiddenInput)
    chosen = forms.TypedMultipleChoiceField(label=_("Predicates"), coerce=int)

    def __init__(self, data: Any = None, missing: Sequence[Any] = (), features: Sequence[str] = ()) -> None:
        self.missing = list(missing[: gaps.MAX_PREDICATES]) if data is None else _unpacked(data)
        places = range(len(self.missing))
        listed = signing.dumps(self.missing, salt=__name__, compress=True)
        initial = {"listed": listed, "chosen": list(map(str, places)), "features": features}
        super().__init__(data, initial=initial, auto_id="campaign_%s")
        self.fields["name"].label = _("Campaign name")
        self.fields["chosen"].choices = [(at, at) for at in places]  # type: ignore[attr-defined]

    def language(self) -> str:
        return language_of("".join(gap["sentence"] for gap in self.missing))

    def most_answers(self) -> int:
        """Return how many answers the campaign could need with the form's first values."""
        participants = sum(len(gap["words"]) for gap in self.missing)
        return int((len(self.missing) + participants * len(self.initial["features"])) * self["quota"].initial)

    def rows(self) -> list[tuple[int, Any, bool]]:
        ticked = set(self["chosen"].value() or ())
        return [(at, gap, str(at) in ticked) for at, gap in enumerate(self.missing)]


def _unpacked(data: Any) -> list[Any]:
    try:
        return list(signing.loads(data.get("listed", ""), salt=__name__))
    except signing.BadSignature:
        return []
