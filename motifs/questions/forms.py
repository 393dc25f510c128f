"""The questions. Each is a form, which its page, its download and its API route all fill in."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from kataribe.core.errors import InputError
from motifs import reader_access
from motifs.folding import query_words
from motifs.index import tree, type_codes
from motifs.models import Tale
from motifs.questions import counts, typed_codes
from motifs.questions.matching import Matching
from motifs.questions.pairs import Pairs
from motifs.questions.results import Result, Scope
from motifs.questions.story_order import StoryOrder
from motifs.questions.variants import Variants
from motifs.tales import fields

FILTERED = ("place", "narrator", "collector", "date", "genre")


def _filter(label: Any) -> Any:
    widget = forms.TextInput({"dir": "auto"})
    return forms.CharField(label=label, required=False, max_length=500, widget=widget)


class CodesField(forms.CharField):
    def __init__(self, label: Any, example: str = "", most: int = 30, **attributes: str) -> None:
        widget = forms.TextInput({"placeholder": example, **attributes})
        super().__init__(label=label, required=False, max_length=1000, widget=widget)
        self.most = most

    def clean(self, value: Any) -> list[str]:
        typed = super().clean(value)
        try:
            found = typed_codes.read(typed, tree.current()) if typed else []
        except InputError as error:
            raise forms.ValidationError(error.render(gettext)) from error
        if len(found) > self.most:
            raise forms.ValidationError(gettext("Too many codes: the most is {most}.").format(most=self.most))
        return found


class TalesForm(forms.Form):
    """The filters that choose tales by their collection and fields."""

    collection = forms.ChoiceField(label=_("Collection"), required=False)
    place = _filter(fields.TITLES["place"])
    narrator = _filter(fields.TITLES["narrator"])
    collector = _filter(fields.TITLES["collector"])
    date = _filter(fields.TITLES["date"])
    genre = _filter(fields.TITLES["genre"])
    field = forms.ChoiceField(label=_("Another field"), required=False)
    value = _filter(_("Its value"))

    def __init__(self, *args: Any, user: Any = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.user = user
        self.offer("collection", self._collections)
        self.offer(
            "field", lambda: [("", "—"), *(each for each in self.names.items() if each[0] not in FILTERED)]
        )

    def offer(self, name: str, choices: Any) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def _collections(self) -> list[tuple[object, str]]:
        return [
            ("", gettext("All collections")),
            *reader_access.collections(self.user).values_list("pk", "name"),
        ]

    @cached_property
    def names(self) -> dict[str, str]:
        return reader_access.field_names(self.user)

    def clean(self) -> None:
        if self.cleaned_data.get("value") and self.cleaned_data.get("field") == "":
            self.add_error("field", gettext("Choose the field that this value is in."))

    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in TalesForm.base_fields]

    def filters(self) -> list[forms.BoundField]:
        return [self[name] for name in TalesForm.base_fields]

    def chosen(self) -> dict[str, str]:
        """Return the filters that are filled in."""
        return {field.name: field.value() for field in self.filters() if field.value()}

    def tales(self) -> QuerySet[Tale]:
        given = self.cleaned_data
        where = {name: given[name] for name in FILTERED} | {given["field"]: given["value"]}
        return fields.select(given["collection"] or None, where)


class QuestionForm(TalesForm):
    title: ClassVar[Any]
    lead: ClassVar[Any]
    page_size = 50

    doubtful = forms.BooleanField(label=_("Count doubtful (cf.) labels too"), required=False)

    def kept(self) -> dict[str, str]:
        """Return what goes along from this question to another."""
        return self.chosen() | ({"doubtful": "on"} if self.cleaned_data["doubtful"] else {})

    def scope(self) -> Scope:
        return Scope(self.user, self.tales(), self.cleaned_data["doubtful"])

    def result(self) -> Result:
        raise NotImplementedError


class MatchingForm(QuestionForm):
    title = _("Find tales")
    lead = _("Tales with this motif or type and that one, but not a third.")
    result_class = Matching

    all_of = CodesField(_("With all of"), "D672, ATU 313")
    any_of = CodesField(_("With any of"))
    none_of = CodesField(_("But with none of"))
    search = _filter(_("Title, text or metadata"))

    def tales(self) -> QuerySet[Tale]:
        tales = super().tales()
        for word in query_words(self.cleaned_data["search"])[:8]:
            tales = tales.filter(searched__contains=word)
        return tales

    def result(self) -> Result:
        asked = (self.cleaned_data[name] for name in ("all_of", "any_of", "none_of"))
        return self.result_class(self.scope(), *asked)


class StoryOrderForm(MatchingForm):
    title = _("Story order")
    lead = _(
        "Each tale's labels in the order of their passages. A bar shows where in the text a passage lies."
    )
    result_class = StoryOrder
    page_size = 15


class VariantsForm(QuestionForm):
    title = _("Variants")
    lead = _("The tales of one type, by the motifs that each has.")
    page_size = 25

    type = CodesField(_("Tale type"), "510A", most=1, list="types")

    def clean_type(self) -> str:
        code: str = next(iter(self.cleaned_data["type"]), "")
        if code and not type_codes.is_type(code):
            raise forms.ValidationError(
                gettext("{code} is a motif. Give a type, such as 510A.").format(code=code)
            )
        return code

    def result(self) -> Result:
        return Variants(self.scope(), self.cleaned_data["type"])


class CountsForm(QuestionForm):
    title = _("Counts")
    lead = _("How many tales have each motif or type, by place, narrator, date or any other field.")
    page_size = 20

    of = forms.ChoiceField(label=_("What to count"), choices=counts.KINDS, initial="motifs")
    by = forms.ChoiceField(label=_("By field"), initial="collection")
    codes = CodesField(_("Or count these codes"), "D672, K, ATU 313")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offer("by", lambda: list(self.groupings().items()))

    def groupings(self) -> dict[str, Any]:
        return {"collection": gettext("Collection"), **counts.PERIODS, **self.names}

    def result(self) -> Result:
        return counts.Counts(self.scope(), *(self.cleaned_data[name] for name in ("by", "of", "codes")))


class PairsForm(QuestionForm):
    title = _("Motifs together")
    lead = _("The motifs that occur in the same tales, commonest first.")
    page_size = 25

    motif = CodesField(_("Only with this motif or type"), "D672", most=1)

    def result(self) -> Result:
        return Pairs(self.scope(), *self.cleaned_data["motif"])


QUESTIONS: dict[str, type[QuestionForm]] = {
    "tales": MatchingForm,
    "story-order": StoryOrderForm,
    "variants": VariantsForm,
    "counts": CountsForm,
    "pairs": PairsForm,
}
